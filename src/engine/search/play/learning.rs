//! What a node of play teaches the histories and the correction history, beside its cutoffs.

use tabiya_rules::FlatMove;

use crate::eval::value::is_proven;
use crate::search::node::{Query, Visit};
use crate::search::ordering::history_bonus;
use crate::search::threads::Worker;
use crate::search::{Bound, tunables as tuned};

/// A quiet move that the evaluation liked is likely to be good elsewhere too.
#[inline]
pub(crate) fn learn_from_static_value(worker: &mut Worker, visit: &Visit) {
    let (ply, data) = (visit.query.ply, &mut *worker.data);
    if let (Some(mv), Some(loss), None) =
        (data.frames[ply].quiet_move, visit.last_move_loss, visit.excluded)
    {
        let limit = tuned::static_gain_limit();
        let bonus = (tuned::tempo_swing() - loss).clamp(-limit, limit) * tuned::static_gain_bonus();
        data.history.reward_quiet_alone(&data.frames[ply - 1].situation, mv, bonus);
    }
}

/// The move that led to `ply` beat alpha though it was reduced.
pub(crate) fn learn_from_research(worker: &mut Worker, depth: i32, ply: usize) {
    let data = &mut *worker.data;
    if let Some(mv) = data.frames[ply].quiet_move {
        let bonus = history_bonus(depth) * tuned::research_bonus_percent() / 100;
        data.history.reward_continuations(&data.frames[ply - 1].situation, mv, bonus);
    }
}

#[inline]
pub(crate) fn learn_from_value(
    worker: &mut Worker,
    visit: &Visit,
    best: Option<FlatMove>,
    value: i32,
    bound: Bound,
) {
    if bound == Bound::Upper {
        reward_refutation(worker, visit, value);
    }
    let (node, Query { depth, ply, .. }) = (visit.node, visit.query);
    let is_positional = !node.is_check && !best.is_some_and(FlatMove::is_noisy);
    if is_positional && !is_proven(value) && bound.decides(value, visit.static_value) {
        let last_moves = worker.last_moves(ply);
        worker.data.correction.learn(node, last_moves, value - visit.static_value, depth);
    }
}

/// No move was good enough, so the one that led here was: the more so, the less it looked it.
fn reward_refutation(worker: &mut Worker, visit: &Visit, value: i32) {
    let (Query { depth, ply, .. }, data) = (visit.query, &mut *worker.data);
    let Some(mv) = data.frames[ply].quiet_move else { return };
    let is_surprise = !visit.node.is_check && value < visit.static_value - tuned::surprise_margin();
    let percent = if is_surprise {
        tuned::surprise_bonus_percent()
    } else {
        tuned::refutation_bonus_percent()
    };
    let bonus = history_bonus(depth) * percent / 100;
    data.history.reward_quiet(&data.frames[ply - 1].situation, mv, bonus);
}
