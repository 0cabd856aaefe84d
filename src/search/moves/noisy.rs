//! Captures and queen promotions, generated apart because most nodes need nothing else.

use shakmaty::{Bitboard, Chess, Move, Position, Role, Square, attacks};

/// Underpromotions count as quiet even when they capture: they are hardly ever best.
pub(in crate::search) fn is_noisy(mv: Move) -> bool {
    mv.promotion().map_or(mv.is_capture(), |role| role == Role::Queen)
}

/// Calls `visit` with each legal noisy move.
#[inline]
pub(in crate::search) fn for_each_noisy(chess: &Chess, mut visit: impl FnMut(Move)) {
    let (board, us) = (chess.board(), chess.turn());
    let (occupied, theirs) = (board.occupied(), chess.them());
    let mut offer = |role, from, to: Square| {
        if keeps_king_safe(chess, role, from, to) {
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

/// For any move but castling and en passant.
#[inline]
pub(super) fn keeps_king_safe(chess: &Chess, role: Role, from: Square, to: Square) -> bool {
    let board = chess.board();
    let king = if role == Role::King { Some(to) } else { board.king_of(chess.turn()) };
    let occupied = board.occupied().without(from).with(to);
    king.is_some_and(|king| board.attacks_to(king, !chess.turn(), occupied).without(to).is_empty())
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::rules::random_positions;

    #[test]
    fn they_are_exactly_the_noisy_legal_moves() {
        for position in random_positions(1).take(30_000) {
            let Some(chess) = position.chess() else { continue };
            let mut generated = HashSet::new();
            for_each_noisy(chess, |mv| assert!(generated.insert(mv)));
            assert_eq!(
                generated,
                chess.legal_moves().into_iter().filter(|&mv| is_noisy(mv)).collect()
            );
        }
    }
}
