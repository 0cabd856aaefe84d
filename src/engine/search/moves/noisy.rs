//! Captures and queen promotions, generated apart because most nodes need nothing else.

use shakmaty::{Bitboard, Chess, Position, Role, Square, attacks};
use tabiya_rules::FlatMove;

use super::for_each_piece;
use super::pins::{Pins, keeps_king_safe};

/// Calls `visit` with each legal noisy move.
#[inline]
pub(crate) fn for_each_noisy(chess: &Chess, is_check: bool, mut visit: impl FnMut(FlatMove)) {
    let (board, us, theirs) = (chess.board(), chess.turn(), chess.them());
    let mut pins = None;
    let mut offer = |role, from, to: Square| {
        let is_legal = if is_check || role == Role::King {
            keeps_king_safe(chess, role, from, to)
        } else {
            pins.get_or_insert_with(|| Pins::of(chess)).leeway(from).contains(to)
        };
        if is_legal {
            let promotes = role == Role::Pawn && Bitboard::BACKRANKS.contains(to);
            visit(FlatMove::onto(board, role, from, to).promoting(promotes.then_some(Role::Queen)));
        }
    };
    let (pawns, forward) = (chess.our(Role::Pawn), us.fold_wb(8, -8));
    let beside_enemies = theirs.shift(-forward - 1) | theirs.shift(-forward + 1);
    for from in pawns & beside_enemies {
        (attacks::pawn_attacks(us, from) & theirs).for_each(|to| offer(Role::Pawn, from, to));
    }
    let promoting = pawns.shift(forward) & Bitboard::BACKRANKS & !board.occupied();
    for (from, to) in promoting.shift(-forward).into_iter().zip(promoting) {
        offer(Role::Pawn, from, to);
    }
    for_each_piece!(chess, |role, from, reach| {
        (reach & theirs).for_each(|to| offer(role, from, to));
    });
    if chess.maybe_ep_square().is_some() {
        chess.en_passant_moves().into_iter().map(FlatMove::from).for_each(visit);
    }
}
