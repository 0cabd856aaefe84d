//! The moves that are not noisy.

use shakmaty::{Bitboard, CastlingSide, Chess, Move, Position, Rank, Role, attacks};

use super::is_noisy;
use super::pins::Pins;
use crate::rules::pawn_pushes;

/// Calls `visit` with each legal quiet move. `attacked` is all that the opponent attacks.
///
/// Unlike shakmaty's generator it fills no list, and the caller's work for each man is done once.
#[inline]
pub(crate) fn for_each_quiet(chess: &Chess, attacked: Bitboard, mut visit: impl FnMut(Move)) {
    let (board, us) = (chess.board(), chess.turn());
    let empty = !board.occupied();
    let may_promote = chess.our(Role::Pawn).intersects(us.relative_rank(Rank::Seventh));
    let may_castle =
        |wing| chess.castles().has(us, wing) && chess.castles().path(us, wing).is_subset(empty);
    if attacked.intersects(chess.our(Role::King))
        || may_promote
        || CastlingSide::ALL.into_iter().any(may_castle)
    {
        return for_each_listed(chess, &mut visit);
    }
    let pins = Pins::of(chess);
    for role in Role::ALL {
        for from in chess.our(role) {
            let targets = match role {
                Role::Pawn => pawn_pushes(us, from.into(), !empty),
                Role::King => attacks::king_attacks(from) & !attacked,
                _ => attacks::attacks(from, role.of(us), !empty),
            };
            for to in targets & empty & pins.leeway(from) {
                visit(Move::Normal { role, from, capture: None, to, promotion: None });
            }
        }
    }
}

/// Its list takes much of the stack, which the usual case should not pay for.
#[inline(never)]
fn for_each_listed(chess: &Chess, visit: &mut impl FnMut(Move)) {
    chess.legal_moves().iter().copied().filter(|&mv| !is_noisy(mv)).for_each(visit);
}
