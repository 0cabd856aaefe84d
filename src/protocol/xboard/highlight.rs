//! Marks where a lifted piece may go, since XBoard does not know these rules.

use shakmaty::{File, Move, Rank, Role, Square};
use tabiya_rules::Position;

/// What the mouse has picked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lifted {
    Held(Role),
    From(Square),
}

impl Lifted {
    /// XBoard names a hand's places as if they were squares two files off the board: White's from
    /// `j1` (pawn) up, and Black's from `_8` down.
    pub(super) fn parse(place: &str) -> Option<Self> {
        let held = |index: Option<u8>| Role::ALL.get(usize::from(index?)).copied().map(Self::Held);
        match *place.as_bytes() {
            [b'j', rank] => held(rank.checked_sub(b'1')),
            [b'_', rank] => held(b'8'.checked_sub(rank)),
            _ => place.parse().ok().map(Self::From),
        }
    }

    fn starts(self, mv: Move) -> bool {
        self == mv.from().map_or(Self::Held(mv.role()), Self::From)
    }

    /// Colours each square that it may go to: magenta asks what to promote to, red is a capture,
    /// and yellow anything else.
    pub(super) fn highlight(self, position: &Position) -> String {
        // XBoard refuses a move to an unmarked square by itself, and gives no reason. A transparent
        // mark lets the move through, for the engine to explain.
        let own = position.board().by_color(position.turn());
        let mut marks = Square::ALL.map(|square| (!own.contains(square)).then_some('T'));
        for mv in position.legal_moves().into_iter().filter(|&mv| self.starts(mv)) {
            let plain = if mv.is_capture() { 'R' } else { 'Y' };
            marks[mv.to().to_usize()] = Some(if mv.is_promotion() { 'M' } else { plain });
            if let Some(wing) = mv.castling_side() {
                marks[wing.king_to(position.turn()).to_usize()] = Some('Y');
            }
        }
        colour_fen(&marks)
    }
}

/// The marks in the form of a FEN's board.
fn colour_fen(marks: &[Option<char>; 64]) -> String {
    let row = |rank: Rank| -> String {
        let marks = File::ALL.map(|file| marks[Square::from_coords(file, rank).to_usize()]);
        let runs = marks.chunk_by(|one, next| one.is_none() && next.is_none());
        runs.map(|run| run[0].map_or_else(|| run.len().to_string(), String::from)).collect()
    };
    Rank::ALL.into_iter().rev().map(row).collect::<Vec<_>>().join("/")
}
