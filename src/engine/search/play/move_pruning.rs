//! The moves that a node leaves out.

use shakmaty::{Chess, Position as _, Role, attacks};
use tabiya_rules::{FlatMove, Threats};

use super::base_reduction;
use crate::eval::value::is_proven;
use crate::search::moves::{material_gain, see_reaches};
use crate::search::node::{Candidate, PLY, Pruned, Visit};
use crate::search::tunables as tuned;

/// No check of a besieged king is left out, however late it comes or much it gives up.
#[inline]
pub(crate) fn spare_checks(
    pruned: Pruned,
    chess: &Chess,
    mv: FlatMove,
    is_siege: impl Fn() -> bool,
) -> Pruned {
    match pruned {
        Pruned::This | Pruned::AllQuiets if may_check(chess, mv) && is_siege() => Pruned::No,
        Pruned::AllQuiets if is_siege() => Pruned::This,
        _ => pruned,
    }
}

/// Late move pruning: whether a quiet move at this place in the order is left out.
#[inline]
pub(crate) fn is_too_late(visit: &Visit, order: usize) -> bool {
    let share =
        if visit.is_improving { tuned::late_moves_when_improving() } else { tuned::late_moves() };
    order as i32 >= (tuned::late_move_base() + visit.query.depth.pow(2)) * share / 100
}

#[inline]
pub(crate) fn prune_move(
    visit: &Visit,
    chess: &Chess,
    candidate: Candidate,
    threats: &Threats,
    alpha: i32,
) -> Pruned {
    let (Candidate { mv, order, history, is_winning }, depth) = (candidate, visit.query.depth);
    let is_futile = |gain: i32| {
        !visit.node.is_check
            && visit.static_value + gain <= alpha
            && !is_proven(alpha)
            && !may_check(chess, mv)
    };
    let see_pruning =
        |loss: i32| if see_reaches(chess, mv, -loss) { Pruned::No } else { Pruned::This };

    if mv.is_noisy() {
        // Futility pruning of captures.
        let gain = material_gain(mv) * tuned::material_percent() / 100
            + tuned::noisy_futility_margin() * depth
            + history / tuned::noisy_futility_history_divisor();
        if is_futile(gain) {
            return Pruned::This;
        } else if is_winning {
            return Pruned::No;
        } else if is_futile(tuned::losing_noisy_futility_margin() * depth) {
            return see_pruning(0);
        }
        let for_history = history / tuned::noisy_exchange_history_divisor();
        return see_pruning(tuned::noisy_exchange_margin() * depth + for_history);
    }
    if is_too_late(visit, order) {
        return Pruned::AllQuiets;
    }
    // Futility pruning, by the depth that the move is likely to get.
    let reduction = base_reduction(mv, depth, order) - history / tuned::futility_history_divisor();
    let likely_depth = (depth - reduction / PLY).max(0);
    if likely_depth <= tuned::futility_depth()
        && is_futile(tuned::futility_base() + tuned::futility_margin() * likely_depth)
    {
        return Pruned::AllQuiets;
    }
    // History pruning.
    if history < -tuned::history_pruning_margin() * depth {
        return Pruned::This;
    }
    if !threats.all.contains(mv.to()) {
        return Pruned::No;
    }
    see_pruning(tuned::quiet_exchange_margin() * likely_depth * likely_depth)
}

/// Whether the man that moves attacks the king. Discovered checks are too rare to look for.
#[inline]
fn may_check(chess: &Chess, mv: FlatMove) -> bool {
    let (board, piece) = (chess.board(), mv.role().of(chess.turn()));
    attacks::attacks(mv.to(), piece, board.occupied()).intersects(chess.their(Role::King))
}
