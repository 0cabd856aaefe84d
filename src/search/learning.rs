//! What a node teaches the histories and the correction.

use shakmaty::Move;

use super::moves::is_noisy;
use super::query::{Query, Visit};
use super::worker::Worker;
use super::{Bound, tunables as tuned};
use crate::eval::value::is_proven;

fn history_bonus(depth: i32) -> i32 {
    (tuned::history_bonus_slope() * (2 * depth - 1) / 2).min(tuned::history_bonus_limit())
}

impl Worker<'_> {
    /// A quiet move that the evaluation liked is likely to be good elsewhere too.
    #[inline]
    pub(super) fn learn_from_static_value(&mut self, visit: &Visit) {
        let (parent, frame) =
            (&self.memory.frames[visit.query.ply - 1], &self.memory.frames[visit.query.ply]);
        if let (Some(mv), Some(loss), None) =
            (frame.quiet_move, visit.last_move_loss, visit.excluded)
        {
            let gain = (tuned::tempo_swing() - loss).clamp(-100, 100);
            let bonus = gain * tuned::static_gain_bonus();
            self.memory.history.reward_quiet_alone(&parent.situation, mv, bonus);
        }
    }

    pub(super) fn learn_from_cutoff(&mut self, visit: &Visit, best: Move, failures: &[Move]) {
        let Query { depth, ply, window, .. } = visit.query;
        let (frame, history) = (&mut self.memory.frames[ply], &mut self.memory.history);
        frame.cutoffs += 1;
        if !is_noisy(best) {
            frame.killer = Some(best);
        }
        // A cutoff that the evaluation did not foresee says more.
        let bonus = history_bonus(depth + i32::from(visit.static_value <= window.alpha));
        let penalty = -bonus * tuned::history_penalty_percent() / 100;
        for (mv, bonus) in failures.iter().map(|&mv| (mv, penalty)).chain([(best, bonus)]) {
            if is_noisy(mv) {
                history.reward_noisy(frame.situation.mover, mv, bonus);
            } else if !is_noisy(best) {
                history.reward_quiet(&frame.situation, mv, bonus);
            }
        }
    }

    /// No move was good enough, so the one that led here was: the more so, the less it looked it.
    pub(super) fn learn_from_failure(&mut self, visit: &Visit, value: i32) {
        let Query { depth, ply, .. } = visit.query;
        let Some(mv) = self.memory.frames[ply].quiet_move else { return };
        let is_surprise =
            !visit.node.is_check && value < visit.static_value - tuned::surprise_margin();
        let percent = if is_surprise {
            tuned::surprise_bonus_percent()
        } else {
            tuned::refutation_bonus_percent()
        };
        let bonus = history_bonus(depth) * percent / 100;
        self.memory.history.reward_quiet(&self.memory.frames[ply - 1].situation, mv, bonus);
    }

    pub(super) fn learn_from_value(
        &mut self,
        visit: &Visit,
        best: Option<Move>,
        value: i32,
        bound: Bound,
    ) {
        let (node, Query { depth, ply, .. }) = (visit.node, visit.query);
        let is_positional = !node.is_check && !node.is_drop_phase() && !best.is_some_and(is_noisy);
        if is_positional && !is_proven(value) && bound.decides(value, visit.static_value) {
            let last_moves = self.last_moves(ply);
            self.memory.correction.learn(node, last_moves, value - visit.static_value, depth);
        }
    }
}
