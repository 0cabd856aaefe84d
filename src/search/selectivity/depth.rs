//! Reductions and extensions.

use std::sync::LazyLock;

use shakmaty::Move;

use crate::eval::value::is_proven;
use crate::rules::{MAX_MOVES, Position};
use crate::search::moves::is_noisy;
use crate::search::node::Node;
use crate::search::query::{Candidate, Expect, Query, Visit, Window};
use crate::search::table::Entry;
use crate::search::worker::{CalledOff, Worker};
use crate::search::{Bound, tunables as tuned};

/// Reductions are counted in fractions of a ply.
pub(super) const PLY: i32 = 1024;

pub(in crate::search) enum Extension {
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
pub(super) fn base_reduction(mv: Move, depth: i32, order: usize) -> i32 {
    if mv.is_put() {
        return tuned::drop_reduction_base()
            + log_product(depth, order, tuned::drop_reduction_slope());
    }
    let for_noise = if is_noisy(mv) { tuned::reduction_when_noisy() } else { 0 };
    tuned::reduction_base() + log_product(depth, order, tuned::reduction_slope()) - for_noise
}

/// In plies, for a root move that is not among the best so far.
pub(in crate::search) fn root_reduction(mv: Move, depth: i32, order: usize) -> i32 {
    let for_principal = if mv.is_put() { 0 } else { tuned::reduction_when_once_principal() };
    ((base_reduction(mv, depth, order) - for_principal) / PLY).max(0)
}

/// The first position of play is full of loose men, so the last drop is searched deeper.
pub(in crate::search) fn handover_extension(position: &Position) -> i32 {
    let is_last_drop = position.setup().is_some_and(|setup| setup.drops_left() == 1);
    if is_last_drop { tuned::handover_extension() } else { 0 }
}

impl Visit<'_> {
    pub(in crate::search) fn handover_extension(&self) -> i32 {
        handover_extension(&self.node.position)
    }

    /// The move that led here was reduced before its static value was known.
    #[inline]
    pub(in crate::search) fn reconsider_reduction(&mut self, reduction: i32) {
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
    pub(in crate::search) fn reduce_if_unexplored(&mut self) {
        let is_unexplored =
            self.table_move.is_none() && self.excluded.is_none() && !self.node.is_drop_phase();
        if is_unexplored && self.query.depth >= 3 && self.query.expect != Expect::AllFail {
            self.query.depth -= 1;
        }
    }
}

impl Worker<'_> {
    /// The table's move is searched deeper if no other comes near it, as all then hangs on it.
    #[inline]
    pub(in crate::search) fn extension(
        &mut self,
        visit: &Visit,
        mv: Move,
    ) -> Result<Extension, CalledOff> {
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
    pub(in crate::search) fn reduction(
        &self,
        visit: &Visit,
        child: &Node,
        candidate: Candidate,
    ) -> i32 {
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
            + when(self.memory.frames[ply + 1].cutoffs > 3, tuned::reduction_when_refuted_often());
        let less = when(visit.was_principal, tuned::reduction_when_once_principal())
            + when(expect == Expect::Principal, tuned::reduction_when_principal())
            + when(child.is_check, tuned::reduction_when_checking())
            + (visit.uncertainty() * tuned::reduction_when_uncertain()).min(2 * PLY)
            + candidate.history * tuned::reduction_for_history() / PLY;
        (base + more - less) / PLY
    }
}
