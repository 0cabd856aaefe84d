//! The nodes and moves that are searched less deep.

use tabiya_rules::FlatMove;

use crate::search::node::{Candidate, Node, NodeType, PLY, Query, Visit, log_product};
use crate::search::threads::Worker;
use crate::search::tunables as tuned;

/// The move that led here was reduced before its static value was known. Returns plies to add.
#[inline]
pub(crate) fn hindsight_adjustment(worker: &Worker, visit: &Visit) -> i32 {
    let Some(loss) = visit.last_move_loss.filter(|_| visit.excluded.is_none()) else { return 0 };
    let reduction = worker.data.frames[visit.query.ply].reduction;
    if reduction >= tuned::hindsight_extension_reduction()
        && loss < tuned::hindsight_extension_loss()
    {
        return 1;
    }
    -i32::from(reduction >= 1 && visit.query.depth >= 2 && loss > tuned::hindsight_reduction_loss())
}

/// With no move from the table the order is poor, and a shallower search will supply one.
#[inline]
pub(crate) fn internal_iterative_reduction(visit: &Visit) -> i32 {
    let is_unexplored = visit.table_move.is_none() && visit.excluded.is_none();
    let Query { depth, node_type, .. } = visit.query;
    i32::from(is_unexplored && depth >= tuned::iir_depth() && node_type != NodeType::All)
}

/// Once one move has raised alpha, the others are less likely to matter.
#[inline]
pub(crate) fn alpha_raise_reduction(visit: &Visit, is_raised: bool) -> i32 {
    i32::from(is_raised && visit.query.depth >= tuned::alpha_raise_reduction_depth())
}

/// By how many plies a later move is first searched less deep.
#[inline]
pub(crate) fn late_move_reduction(
    worker: &Worker,
    visit: &Visit,
    child: &Node,
    candidate: Candidate,
) -> i32 {
    let Query { window, depth, ply, node_type } = visit.query;
    let when = |condition: bool, amount: i32| if condition { amount } else { 0 };
    let is_refuted_often = worker.data.frames[ply + 1].cutoffs > tuned::many_cutoffs();
    let stored = visit.entry.filter(|_| visit.was_pv);
    let is_expected_low = stored.is_some_and(|entry| entry.value <= window.alpha);
    let is_stored_deep = stored.is_some_and(|entry| entry.depth >= depth);
    let is_killer = worker.data.frames[ply].killer == Some(candidate.mv);
    let more = when(node_type == NodeType::Cut, tuned::reduction_when_cut())
        + when(!visit.is_improving, tuned::reduction_when_worsening())
        + when(
            visit.table_move.is_some_and(FlatMove::is_noisy),
            tuned::reduction_when_table_move_noisy(),
        )
        + when(is_expected_low, tuned::reduction_when_expected_low())
        + when(is_refuted_often, tuned::reduction_when_refuted_often());
    let less = when(visit.was_pv, tuned::reduction_when_once_principal())
        + when(node_type == NodeType::Pv, tuned::reduction_when_principal())
        + when(is_stored_deep, tuned::reduction_when_stored_deep())
        + when(is_killer, tuned::reduction_when_killer())
        + when(child.is_check, tuned::reduction_when_checking())
        + (visit.uncertainty() * tuned::reduction_when_uncertain()).min(tuned::uncertainty_limit())
        + candidate.history * tuned::reduction_for_history() / PLY;
    (base_reduction(candidate.mv, depth, candidate.order) + more - less) / PLY
}

/// In fractions of a ply, by depth and order alone.
#[inline]
pub(crate) fn base_reduction(mv: FlatMove, depth: i32, order: usize) -> i32 {
    let for_noise = if mv.is_noisy() { tuned::reduction_when_noisy() } else { 0 };
    tuned::reduction_base() + log_product(depth, order, tuned::reduction_slope()) - for_noise
}
