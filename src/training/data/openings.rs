//! Seeded starting points for games of the play phase.

use std::path::PathBuf;

use fastrand::Rng;
use shakmaty::{Board, CastlingMode};
use tabiya_engine::eval::Evaluator;
use tabiya_rules::{Position, Setup, Variant};

use super::{Sample, chunks, draw_drops};
use crate::Result;

/// Quick setups of every variant, Chess960 and ordinary chess, or else setups from self-play.
pub struct Openings {
    /// Each is one drop short of finished.
    setups: Vec<Sample>,
}

impl Openings {
    pub fn new(setup_data: &[PathBuf]) -> Result<Self> {
        let mut setups = chunks::load(setup_data)?.concat();
        setups.retain(|sample| {
            sample.board().occupied().count() == 31 && sample.best_drop().is_some()
        });
        if setups.is_empty() && !setup_data.is_empty() {
            return Err(crate::Error::NoSetups);
        }
        setups.shrink_to_fit();
        Ok(Self { setups })
    }

    pub(super) fn draw(&self, evaluator: &mut Evaluator, rng: &mut Rng) -> Position {
        let given = rng.choice(&self.setups).and_then(finish);
        let (start, random_plies) = match (given, rng.u8(..20)) {
            (Some(position), _) => (position, 0),
            (None, 0..6) => (quick_setup(Variant::RandomOpening, evaluator, rng), 0),
            (None, 6..16) => (quick_setup(Variant::Equinox, evaluator, rng), 0),
            (None, 16) => (quick_setup(Variant::Placement, evaluator, rng), 2),
            (None, 17) => (chess960(rng), 4),
            (None, _) => (Position::start(Variant::Chess), rng.u8(2..8)),
        };
        (0..random_plies).fold(start, |position, _| {
            rng.choice(position.legal_moves()).map_or(position.clone(), |mv| position.after(mv))
        })
    }
}

fn finish(sample: &Sample) -> Option<Position> {
    let (role, square) = sample.best_drop()?;
    // The drop is known to be legal, and the variants that are trained all castle alike.
    let setup = Setup::with_board(Variant::Equinox.into(), &sample.board());
    Some(Position::Drops(setup).after(shakmaty::Move::Put { role, to: square }))
}

fn chess960(rng: &mut Rng) -> Position {
    let board = Board::chess960(rng.u32(..960));
    let setup = shakmaty::Setup { castling_rights: board.rooks(), board, ..Default::default() };
    Position::Play(setup.position(CastlingMode::Chess960).expect("a Chess960 start is legal"))
}

/// Most setups follow the prior, more or less closely. Some are wholly random.
fn quick_setup(variant: Variant, evaluator: &mut Evaluator, rng: &mut Rng) -> Position {
    const TEMPERATURES: [f32; 8] = [0.5, 0.5, 0.7, 0.7, 1.0, 1.0, 1.5, 20.0];
    let temperature = TEMPERATURES[rng.usize(..TEMPERATURES.len())];
    let mut position = Position::start(variant);
    while let Some(setup) = position.setup() {
        let drawn = draw_drops(evaluator, setup, temperature, 2, rng);
        let children = drawn.into_iter().map(|drop| position.after(drop));
        let best = children.min_by_key(|child| evaluator.evaluate_afresh(child));
        position = best.unwrap_or_else(|| Position::start(variant));
    }
    position
}
