//! Captures and queen promotions, generated apart because most nodes need nothing else.

use shakmaty::{Bitboard, Chess, Move, Position, Role, Square, attacks};

use super::pins::{Pins, keeps_king_safe};

/// Underpromotions count as quiet even when they capture: they are hardly ever best.
pub(crate) fn is_noisy(mv: Move) -> bool {
    mv.promotion().map_or(mv.is_capture(), |role| role == Role::Queen)
}

/// Calls `visit` with each legal noisy move.
#[inline]
pub(crate) fn for_each_noisy(chess: &Chess, is_check: bool, mut visit: impl FnMut(Move)) {
    let (board, us) = (chess.board(), chess.turn());
    let (occupied, theirs) = (board.occupied(), chess.them());
    let pins = Pins::of(chess);
    let mut offer = |role, from, to: Square| {
        let is_legal = if is_check || role == Role::King {
            keeps_king_safe(chess, role, from, to)
        } else {
            pins.leeway(from).contains(to)
        };
        if is_legal {
            let promotes = role == Role::Pawn && Bitboard::BACKRANKS.contains(to);
            let promotion = promotes.then_some(Role::Queen);
            visit(Move::Normal { role, from, capture: board.role_at(to), to, promotion });
        }
    };
    let (pawns, forward) = (chess.our(Role::Pawn), us.fold_wb(8, -8));
    let beside_enemies = theirs.shift(-forward - 1) | theirs.shift(-forward + 1);
    for from in pawns & beside_enemies {
        (attacks::pawn_attacks(us, from) & theirs).for_each(|to| offer(Role::Pawn, from, to));
    }
    let promoting = pawns.shift(forward) & Bitboard::BACKRANKS & !occupied;
    for (from, to) in promoting.shift(-forward).into_iter().zip(promoting) {
        offer(Role::Pawn, from, to);
    }
    for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King] {
        for from in chess.our(role) {
            (attacks::attacks(from, role.of(us), occupied) & theirs)
                .for_each(|to| offer(role, from, to));
        }
    }
    if chess.maybe_ep_square().is_some() {
        chess.en_passant_moves().into_iter().for_each(visit);
    }
}
