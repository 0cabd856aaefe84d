//! Where the search looks less deep, deeper, or not at all.

use std::sync::LazyLock;

use shakmaty::{Chess, Move, Position as _, Role, attacks};

use super::history::Arrival;
use super::moves::{PackedMove, exchange_reaches, is_noisy, material_gain};
use super::node::Node;
use super::picker::{Picker, Scope};
use super::query::{Candidate, Expect, Query, Visit, Window};
use super::table::Entry;
use super::worker::{CalledOff, Worker};
use super::{Bound, tunables as tuned};
use crate::eval::value::is_proven;
use crate::rules::{MAX_MOVES, Position, Threats};

/// Reductions are counted in fractions of a ply.
const PLY: i32 = 1024;

/// A node's value, if it needs no search of its moves.
type Shortcut = Result<Option<i32>, CalledOff>;

pub(super) enum Pruned {
    No,
    This,
    /// This move and all later quiet ones or drops.
    AllQuiets,
}

pub(super) enum Extension {
    Plies(i32),
    /// Several moves reach beta, so the node needs no more search.
    Cutoff(i32),
}

/// The product of the two logarithms, times `slope`: late moves at high depth lose the most.
#[inline]
fn log_product(depth: i32, order: usize, slope: i32) -> i32 {
    static LOGARITHMS: LazyLock<[i32; MAX_MOVES + 1]> =
        LazyLock::new(|| std::array::from_fn(|n| ((n.max(1) as f64).ln() * 64.0) as i32));
    let logarithms = &*LOGARITHMS;
    logarithms[depth as usize] * logarithms[order + 1] * slope / (64 * 64)
}

/// In fractions of a ply, by depth and order alone.
#[inline]
fn base_reduction(mv: Move, depth: i32, order: usize) -> i32 {
    if mv.is_put() {
        return tuned::drop_reduction_base()
            + log_product(depth, order, tuned::drop_reduction_slope());
    }
    let for_noise = if is_noisy(mv) { tuned::reduction_when_noisy() } else { 0 };
    tuned::reduction_base() + log_product(depth, order, tuned::reduction_slope()) - for_noise
}

/// In plies, for a root move that is not among the best so far.
pub(super) fn root_reduction(mv: Move, depth: i32, order: usize) -> i32 {
    let for_principal = if mv.is_put() { 0 } else { tuned::reduction_when_once_principal() };
    ((base_reduction(mv, depth, order) - for_principal) / PLY).max(0)
}

/// The first position of play is full of loose men, so the last drop is searched deeper.
pub(super) fn handover_extension(position: &Position) -> i32 {
    let is_last_drop = position.setup().is_some_and(|setup| setup.drops_left() == 1);
    if is_last_drop { tuned::handover_extension() } else { 0 }
}

/// A value of play at or above beta, less a share of its excess, which little search has tested.
#[inline]
pub(super) fn toward_beta(node: &Node, value: i32, beta: i32, percent: i32) -> i32 {
    let is_estimate = !is_proven(value) && !is_proven(beta) && !node.is_drop_phase();
    if is_estimate { value - (value - beta) * percent / 100 } else { value }
}

impl Visit<'_> {
    pub(super) fn handover_extension(&self) -> i32 {
        handover_extension(&self.node.position)
    }

    /// The move that led here was reduced before its static value was known.
    #[inline]
    pub(super) fn reconsider_reduction(&mut self, reduction: i32) {
        let Some(loss) = self.last_move_loss else { return };
        if self.excluded.is_some() || self.node.is_drop_phase() {
            return;
        }
        if reduction >= 3 && loss < tuned::hindsight_extension_loss() {
            self.query.depth += 1;
        } else if reduction >= 1
            && self.query.depth >= 2
            && loss > tuned::hindsight_reduction_loss()
        {
            self.query.depth -= 1;
        }
    }

    /// With no move from the table the order is poor, and a shallower search will supply one.
    pub(super) fn reduce_if_unexplored(&mut self) {
        let is_unexplored =
            self.table_move.is_none() && self.excluded.is_none() && !self.node.is_drop_phase();
        if is_unexplored && self.query.depth >= 3 && self.query.expect != Expect::AllFail {
            self.query.depth -= 1;
        }
    }

    /// The static value, or a stored one that is known to be nearer the truth.
    fn estimate(&self) -> i32 {
        let stored = self.entry.and_then(|entry| entry.verdict(self.static_value));
        stored.filter(|&value| !is_proven(value)).unwrap_or(self.static_value)
    }

    #[inline]
    pub(super) fn prune_move(&self, candidate: Candidate, threats: &Threats, alpha: i32) -> Pruned {
        match self.node.position.chess() {
            Some(chess) => self.prune_chess_move(chess, candidate, threats, alpha),
            None => self.prune_drop(candidate),
        }
    }

    /// The prior is trusted to have the best drop among its first few, and more so near the leaves.
    fn prune_drop(&self, candidate: Candidate) -> Pruned {
        let depth = self.query.depth;
        let width = tuned::drop_width_base() + tuned::drop_width_slope() * depth * (depth + 1) / 2;
        let factor = if self.query.is_principal() { tuned::drop_principal_width() } else { 1 };
        if candidate.order as i32 >= width * factor { Pruned::AllQuiets } else { Pruned::No }
    }

    fn prune_chess_move(
        &self,
        chess: &Chess,
        candidate: Candidate,
        threats: &Threats,
        alpha: i32,
    ) -> Pruned {
        let (Candidate { mv, order, history }, depth) = (candidate, self.query.depth);
        let unless_reaches = |threshold| {
            if exchange_reaches(chess, mv, threshold) { Pruned::No } else { Pruned::This }
        };
        if is_noisy(mv) {
            let hope = self.static_value
                + material_gain(mv) * 5 / 2
                + tuned::noisy_futility_margin() * depth
                + history / 32;
            if !self.node.is_check && hope <= alpha && !is_proven(alpha) && !may_check(chess, mv) {
                return Pruned::This;
            }
            return unless_reaches(-tuned::noisy_exchange_margin() * depth - history / 64);
        }
        let share = if self.is_improving {
            tuned::late_moves_when_improving()
        } else {
            tuned::late_moves()
        };
        if order as i32 >= (tuned::late_move_base() + depth * depth) * share / 100 {
            return Pruned::AllQuiets;
        }
        let likely_depth = (depth - (base_reduction(mv, depth, order) - history / 8) / PLY).max(0);
        let hope =
            self.static_value + tuned::futility_base() + tuned::futility_margin() * likely_depth;
        if !self.node.is_check
            && likely_depth <= tuned::futility_depth()
            && hope <= alpha
            && !is_proven(alpha)
            && !may_check(chess, mv)
        {
            return Pruned::AllQuiets;
        }
        if history < -tuned::history_pruning_margin() * depth {
            return Pruned::This;
        }
        if !threats.all.contains(mv.to()) {
            return Pruned::No;
        }
        unless_reaches(-tuned::quiet_exchange_margin() * likely_depth * likely_depth)
    }
}

/// Whether the man that moves attacks the king. Discovered checks are too rare to look for.
#[inline]
fn may_check(chess: &Chess, mv: Move) -> bool {
    let (board, piece) = (chess.board(), mv.role().of(chess.turn()));
    attacks::attacks(mv.to(), piece, board.occupied()).intersects(chess.their(Role::King))
}

impl Worker<'_> {
    /// Tries the cheap ways to show that a node is outside its window.
    #[inline]
    pub(super) fn prune_node(&mut self, visit: &Visit) -> Shortcut {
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
        let follows_a_move = self.frames[ply].arrival != Arrival::NONE;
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

    /// The table's move is searched deeper if no other comes near it, as all then hangs on it.
    #[inline]
    pub(super) fn extension(&mut self, visit: &Visit, mv: Move) -> Result<Extension, CalledOff> {
        let Query { window, depth, ply, expect } = visit.query;
        let may_be_singular = |entry: &Entry| {
            depth >= tuned::singular_depth()
                && Some(mv) == visit.table_move
                && !mv.is_put()
                && entry.depth >= depth - 3
                && matches!(entry.bound, Some(Bound::Lower | Bound::Exact))
                && !is_proven(entry.value)
                && (ply as i32) < 2 * self.root_depth
        };
        let Some(entry) = visit.entry.filter(may_be_singular) else {
            return Ok(Extension::Plies(visit.handover_extension()));
        };
        let bar = entry.value - tuned::singular_margin() * depth / 16;
        let others = Query {
            window: Window::above(bar - 1),
            depth: (depth - 1) / 2,
            ply,
            expect: if expect == Expect::Cutoff { expect } else { Expect::AllFail },
        };
        let value = self.search(visit.node, others, Some(mv))?;
        Ok(if value < bar {
            let is_clear = |margin| i32::from(expect != Expect::Principal && value < bar - margin);
            let third = if is_noisy(mv) { 0 } else { is_clear(tuned::triple_extension_margin()) };
            Extension::Plies(1 + is_clear(tuned::double_extension_margin()) + third)
        } else if value >= window.beta && !is_proven(value) && expect != Expect::Principal {
            Extension::Cutoff(value)
        } else if entry.value >= window.beta || expect == Expect::Cutoff {
            Extension::Plies(-2)
        } else {
            Extension::Plies(0)
        })
    }

    /// By how many plies a later move is first searched less deep.
    #[inline]
    pub(super) fn reduction(&self, visit: &Visit, child: &Node, candidate: Candidate) -> i32 {
        let Query { depth, ply, expect, .. } = visit.query;
        let base = base_reduction(candidate.mv, depth, candidate.order);
        let when = |condition: bool, amount: i32| if condition { amount } else { 0 };
        if candidate.mv.is_put() {
            return (base - when(expect == Expect::Principal, tuned::reduction_when_principal()))
                / PLY;
        }
        let more = when(expect == Expect::Cutoff, tuned::reduction_when_cut())
            + when(!visit.is_improving, tuned::reduction_when_worsening())
            + when(
                visit.table_move.is_some_and(is_noisy),
                tuned::reduction_when_table_move_noisy(),
            )
            + when(self.frames[ply + 1].cutoffs > 3, tuned::reduction_when_refuted_often());
        let less = when(visit.was_principal, tuned::reduction_when_once_principal())
            + when(expect == Expect::Principal, tuned::reduction_when_principal())
            + when(child.is_check, tuned::reduction_when_checking())
            + (visit.uncertainty() * tuned::reduction_when_uncertain()).min(2 * PLY)
            + candidate.history * tuned::reduction_for_history() / PLY;
        (base + more - less) / PLY
    }
}
