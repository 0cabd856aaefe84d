//! The moves that are not noisy.

use shakmaty::{Bitboard, CastlingSide, Chess, Position, Rank, Role, Square, attacks};
use tabiya_rules::{FlatMove, pawn_pushes};

use super::for_each_piece;
use super::pins::Pins;

/// Calls `visit` with each legal quiet move. `attacked` is all that the opponent attacks.
///
/// Unlike shakmaty's generator it fills no list, and the caller's work for each man is done once.
#[inline]
pub(crate) fn for_each_quiet(chess: &Chess, attacked: Bitboard, mut visit: impl FnMut(FlatMove)) {
    let (board, us) = (chess.board(), chess.turn());
    let empty = !board.occupied();
    if chess.our(Role::Pawn).intersects(us.relative_rank(Rank::Seventh)) {
        return for_each_listed(chess, &mut visit);
    }
    let king = board.king_of(us).expect("legal chess has both kings");
    let (mut for_king, mut for_others) = (empty & !attacked, empty);
    if attacked.contains(king) {
        for checker in chess.checkers() {
            for_others &= attacks::between(king, checker);
            if board.sliders().contains(checker) {
                for_king &= !attacks::ray(king, checker);
            }
        }
    }
    let pins = Pins::of(chess);
    let free = chess.our(Role::Pawn).without(pins.pinned.without(king.file()));
    for to in pawn_pushes(us, free, !empty) & for_others {
        let behind = |ranks: i32| Square::new((to as i32 - ranks * us.fold_wb(8, -8)) as u32 % 64);
        visit(FlatMove::step(Role::Pawn, behind(2 - i32::from(free.contains(behind(1)))), to));
    }
    for_each_piece!(chess, |role, from, reach| {
        let allowed = if role == Role::King { for_king } else { for_others & pins.leeway(from) };
        for to in reach & allowed {
            visit(FlatMove::step(role, from, to));
        }
    });
    for wing in CastlingSide::ALL {
        if chess.castles().has(us, wing) && chess.castles().path(us, wing).is_subset(empty) {
            chess.castling_moves(wing).into_iter().map(FlatMove::from).for_each(&mut visit);
        }
    }
}

/// Its list takes much of the stack, which the usual case should not pay for.
#[inline(never)]
fn for_each_listed(chess: &Chess, visit: &mut impl FnMut(FlatMove)) {
    chess.legal_moves().into_iter().map(FlatMove::from).filter(|mv| !mv.is_noisy()).for_each(visit);
}
