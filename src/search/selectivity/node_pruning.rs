//! The nodes that are settled without a search of their moves.

use shakmaty::{Chess, Position as _};

use crate::eval::value::is_proven;
use crate::rules::Threats;
use crate::search::history::Arrival;
use crate::search::moves::{PackedMove, exchange_reaches, is_noisy};
use crate::search::node::Node;
use crate::search::picker::{Picker, Scope};
use crate::search::query::{Expect, Query, Visit, Window};
use crate::search::table::Entry;
use crate::search::worker::{CalledOff, Worker};
use crate::search::{Bound, tunables as tuned};

/// A node's value, if it needs no search of its moves.
type Shortcut = Result<Option<i32>, CalledOff>;

/// A value of play at or above beta, less a share of its excess, which little search has tested.
#[inline]
pub(in crate::search) fn toward_beta(node: &Node, value: i32, beta: i32, percent: i32) -> i32 {
    let is_estimate = !is_proven(value) && !is_proven(beta) && !node.is_drop_phase();
    if is_estimate { value - (value - beta) * percent / 100 } else { value }
}

impl Visit<'_> {
    /// The static value, or a stored one that is known to be nearer the truth.
    fn estimate(&self) -> i32 {
        let stored = self.entry.and_then(|entry| entry.verdict(self.static_value));
        stored.filter(|&value| !is_proven(value)).unwrap_or(self.static_value)
    }
}

impl Worker<'_> {
    /// Tries the cheap ways to show that a node is outside its window.
    #[inline]
    pub(in crate::search) fn prune_node(&mut self, visit: &Visit) -> Shortcut {
        let (node, query) = (visit.node, visit.query);
        let Window { alpha, beta } = query.window;
        if query.is_principal() || node.is_check || visit.excluded.is_some() || is_proven(beta) {
            return Ok(None);
        }
        let estimate = visit.estimate();
        let Some(chess) = node.position.chess() else {
            // A setup's value already allows for the best drop, so it is a fair guess both ways.
            let margin = tuned::drop_futility_margin() * query.depth;
            return Ok(
                (estimate - margin >= beta || estimate + 2 * margin <= alpha).then_some(estimate)
            );
        };

        // Reverse futility: so far ahead that the plies left will not change it.
        let margin = tuned::reverse_futility_margin() * query.depth
            - tuned::reverse_futility_when_improving() * i32::from(visit.is_improving)
            + tuned::reverse_futility_uncertainty() * visit.uncertainty() / 100;
        if query.depth <= tuned::reverse_futility_depth() && estimate - margin.max(20) >= beta {
            return Ok(Some(toward_beta(node, estimate, beta, tuned::futility_doubt_percent())));
        }
        // Razoring: so far behind that only a capture could help.
        if query.depth <= tuned::razor_depth()
            && estimate + tuned::razor_margin() * query.depth <= alpha
        {
            let value = self.search_horizon(node, query)?;
            if value <= alpha {
                return Ok(Some(value));
            }
        }
        match self.try_null_move(visit, chess, estimate)? {
            None => self.try_strong_captures(visit, chess),
            value => Ok(value),
        }
    }

    /// If passing still reaches beta, a real move will too. With only pawns that is often false.
    fn try_null_move(&mut self, visit: &Visit, chess: &Chess, estimate: i32) -> Shortcut {
        let Query { window, depth, ply, .. } = visit.query;
        let has_pieces = (chess.us() & !chess.board().pawns()).more_than_one();
        let follows_a_move = self.memory.frames[ply].arrival != Arrival::NONE;
        let is_promising = depth >= 3
            && estimate >= window.beta
            && visit.static_value + tuned::null_move_margin_slope() * depth
                >= window.beta + tuned::null_move_margin();
        let Some(child) =
            (is_promising && has_pieces && follows_a_move).then(|| visit.node.passed()).flatten()
        else {
            return Ok(None);
        };
        let for_lead = ((estimate - window.beta) / tuned::null_move_value_divisor()).min(3);
        let depth = depth
            - tuned::null_move_reduction()
            - depth / tuned::null_move_depth_divisor()
            - for_lead;
        let value = self.within(&child, None, ply + 1, |worker| {
            worker.search_child(&child, window, depth, ply + 1, Expect::AllFail)
        })?;
        Ok((value >= window.beta).then_some(if is_proven(value) { window.beta } else { value }))
    }

    /// ProbCut: a capture that is far above beta in a shallow search will reach beta in a deep one.
    fn try_strong_captures(&mut self, visit: &Visit, chess: &Chess) -> Shortcut {
        const SHALLOWER: i32 = 4;
        let (node, Query { window, depth, ply, expect }) = (visit.node, visit.query);
        let target = window.beta + tuned::probcut_margin();
        let is_refuted = visit
            .entry
            .is_some_and(|entry| entry.depth > depth - SHALLOWER && entry.value < target);
        if depth <= SHALLOWER || is_refuted || is_proven(target) {
            return Ok(None);
        }
        let situation = self.situation(node, ply, Threats::default());
        let mut picker = Picker::new(visit.table_move.filter(|&mv| is_noisy(mv)), Scope::Noisy);
        while let Some(mv) = picker.next(self, node, &situation, ply) {
            if !exchange_reaches(chess, mv, (target - visit.static_value) / 2) {
                continue;
            }
            let (child, window) = (self.child(node, mv, ply), Window::above(target - 1));
            let value = self.within(&child, Some(mv), ply + 1, |worker| {
                match worker.search_child(&child, window, 0, ply + 1, expect.child())? {
                    value if value < target => Ok(value),
                    _ => worker.search_child(
                        &child,
                        window,
                        depth - SHALLOWER,
                        ply + 1,
                        expect.child(),
                    ),
                }
            })?;
            if value >= target {
                let entry = Entry {
                    best_move: PackedMove::of(mv),
                    value,
                    bound: Some(Bound::Lower),
                    static_value: visit.raw_value,
                    depth: depth - SHALLOWER + 1,
                    was_principal: visit.was_principal,
                };
                self.shared.table.store(node.key, ply, entry);
                return Ok(Some(value));
            }
        }
        Ok(None)
    }
}
