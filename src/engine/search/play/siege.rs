//! Kings that are nearly mated.
//!
//! Around such a king material says little, and a sacrifice may be the best move. So the shortcuts
//! that trust the static value or an exchange count are not taken there.

use shakmaty::{Chess, Color, Position as _, attacks};
use tabiya_rules::attacked_by;

use crate::search::tunables as tuned;

#[inline]
pub(crate) fn is_besieged(chess: &Chess, side: Color) -> bool {
    let board = chess.board();
    let ring = board.king_of(side).map(attacks::king_attacks).unwrap_or_default();
    let attacked = ring & attacked_by(board, !side);
    let flights = ring & !attacked & !board.by_color(side);
    attacked.count() as i32 >= tuned::siege_attacks()
        && flights.count() as i32 <= tuned::siege_flights()
}
