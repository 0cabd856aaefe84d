//! Labelled positions, and the games that they come from.

mod armies;
pub mod chunks;
pub(super) mod games;
pub(super) mod openings;
#[cfg(feature = "teacher")]
pub(super) mod play;
pub(super) mod self_play;
#[cfg(feature = "teacher")]
pub(super) mod teacher;

use bytemuck::{Pod, Zeroable};
use fastrand::Rng;
use shakmaty::{Bitboard, Board, ByColor, ByRole, Color, Move, Role, Square};
use tabiya_engine::eval::Evaluator;
use tabiya_engine::eval::network::OUTPUT_SCALE;
use tabiya_engine::eval::play::planes;
use tabiya_rules::{MAX_MOVES, Position, Setup};

/// A board, the side to move, and what a search made of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Sample {
    occupied: [u8; 8],
    /// Four bits for each man, in the order of the squares: its role, plus 8 for White.
    men: [u8; 16],
    score: [u8; 2],
    white_to_move: u8,
    /// The best drop's role, or 0 if the drops were not all compared, and its square.
    best_drop: [u8; 2],
    /// The number of its game, for the general network.
    rules: [u8; 2],
    reserved: u8,
}

impl Sample {
    /// `score` is for the side to move, in the evaluation's own units.
    pub(crate) fn new(position: &Position, score: i32, best_drop: Option<Move>) -> Self {
        let (board, mut men) = (position.board(), [0; 16]);
        let planes = planes(board);
        for (index, square) in board.occupied().into_iter().enumerate() {
            let [a, b, c, white] = planes.map(|plane| u8::from(plane.contains(square)));
            men[index / 2] |= (a | b << 1 | c << 2 | white << 3) << (index % 2 * 4);
        }
        Self {
            occupied: position.board().occupied().0.to_le_bytes(),
            men,
            score: [0; 2],
            white_to_move: position.turn().is_white().into(),
            best_drop: best_drop.map_or([0; 2], |drop| [drop.role() as u8, drop.to() as u8]),
            rules: [0; 2],
            reserved: 0,
        }
        .with_score(score)
    }

    fn with_score(self, score: i32) -> Self {
        Self { score: (score.clamp(i16::MIN.into(), i16::MAX.into()) as i16).to_le_bytes(), ..self }
    }

    pub(crate) fn board(&self) -> Board {
        let mut by_code = [Bitboard::EMPTY; 16];
        for (index, square) in Bitboard(u64::from_le_bytes(self.occupied)).into_iter().enumerate() {
            by_code[usize::from(self.men[index / 2] >> (index % 2 * 4) & 15)].add(square);
        }
        let by_role = ByRole::new_with(|role| by_code[role as usize] | by_code[role as usize + 8]);
        let by_color = ByColor::new_with(|color| {
            by_code[color.fold_wb(8, 0)..][..8]
                .iter()
                .copied()
                .fold(Bitboard::EMPTY, Bitboard::with)
        });
        Board::try_from_bitboards(by_role, by_color)
            .expect("a chunk's checksum vouches for its men")
    }

    pub(crate) fn turn(&self) -> Color {
        Color::from_white(self.white_to_move != 0)
    }

    pub(crate) fn score(&self) -> i32 {
        i16::from_le_bytes(self.score).into()
    }

    pub(crate) fn rules(&self) -> u16 {
        u16::from_le_bytes(self.rules)
    }

    pub(crate) fn best_drop(&self) -> Option<(Role, Square)> {
        let [role, square] = self.best_drop;
        Role::try_from(role).ok().zip(Square::try_from(square).ok())
    }
}

/// So many different drops, drawn by the prior. A temperature above 1 favours the unlikely ones.
fn draw_drops(
    evaluator: &mut Evaluator,
    setup: &Setup,
    temperature: f32,
    count: usize,
    rng: &mut Rng,
) -> Vec<Move> {
    let (scale, mut drops) = (OUTPUT_SCALE as f32 * temperature, Vec::with_capacity(MAX_MOVES));
    evaluator
        .rate_drops(setup, |drop, prior| drops.push((drop, -gumbel(rng) - prior as f32 / scale)));
    if drops.len() > count {
        drops.select_nth_unstable_by(count, |a, b| a.1.total_cmp(&b.1));
    }
    drops.iter().take(count).map(|&(drop, _)| drop).collect()
}

/// Adding this noise to log-odds and taking the highest draws without replacement.
fn gumbel(rng: &mut Rng) -> f32 {
    -(-rng.f32().max(1e-9).ln()).ln()
}
