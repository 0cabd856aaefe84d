//! A line of drops and moves as it is shown.

use shakmaty::Move;

use super::san;
use crate::Position;

/// As in `2... N@f6 3. P@c4`, for as far as the line is legal.
pub fn spell_line(start: &Position, line: &[Move]) -> String {
    let spell = |(ply, (position, mv))| numbered(&position, mv, opens_a_phase(line, ply));
    legal_plies(start, line).enumerate().map(spell).collect::<Vec<_>>().join(" ")
}

/// Each drop or move as PGN writes it, for as far as the line is legal.
pub fn spell_moves(start: &Position, line: &[Move]) -> Vec<String> {
    legal_plies(start, line).map(|(position, mv)| san(&position, mv)).collect()
}

/// The number that goes before the next move: `6.` for White, `6...` for Black.
pub fn move_label(position: &Position) -> String {
    format!("{}{}", position.move_number(), position.turn().fold_wb(".", "..."))
}

/// Whether this ply is the line's first, or the first after the drops, which may be Black's.
pub(super) fn opens_a_phase(line: &[Move], ply: usize) -> bool {
    ply == 0 || line[ply - 1].is_put() != line[ply].is_put()
}

/// Black's move needs its number only if it does not follow White's directly.
pub(super) fn numbered(position: &Position, mv: Move, stands_apart: bool) -> String {
    if stands_apart || position.turn().is_white() {
        format!("{} {}", move_label(position), san(position, mv))
    } else {
        san(position, mv)
    }
}

pub(super) fn legal_plies(
    start: &Position,
    line: &[Move],
) -> impl Iterator<Item = (Position, Move)> {
    line.iter().scan(start.clone(), |position, &mv| {
        let next = position.play(mv)?;
        Some((std::mem::replace(position, next), mv))
    })
}
