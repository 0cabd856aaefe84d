//! Counting the legal lines, to test move generation.

use shakmaty::Role;

use super::Position;

/// The number of legal sequences of `depth` drops and moves.
///
/// ```
/// use tabiya_rules::{Position, Variant, perft};
///
/// assert_eq!(perft(&Position::start(Variant::RandomOpening), 2), 109_496);
/// ```
pub fn perft(position: &Position, depth: u32) -> u64 {
    match (position, depth) {
        (_, 0) => 1,
        (Position::Play(chess), _) => shakmaty::perft(chess, depth),
        (Position::Drops(setup), 1) => {
            Role::ALL.into_iter().map(|role| setup.targets(role).count() as u64).sum()
        }
        (Position::Drops(_), _) => {
            position.legal_moves().iter().map(|&mv| perft(&position.after(mv), depth - 1)).sum()
        }
    }
}
