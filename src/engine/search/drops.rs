//! The steps of a node among drops.
//!
//! There is no null move, since a pass would leave the hands uneven, and no quiescence search,
//! since nothing is captured.

use super::node::{Candidate, Node, PLY, Pruned, Query, Visit, Window, log_product};
use super::threads::Worker;
use super::tunables as tuned;

/// At the horizon the network's value stands.
#[inline]
pub(super) fn horizon(worker: &mut Worker, node: &Node, mut query: Query) -> i32 {
    worker.enter(node, &mut query).unwrap_or_else(|| worker.evaluate(node))
}

/// A setup's value already allows for the best drop, so it is a fair guess both ways.
#[inline]
pub(super) fn futility(visit: &Visit) -> Option<i32> {
    let (Window { alpha, beta }, estimate) = (visit.query.window, visit.estimate());
    let margin = tuned::drop_futility_margin() * visit.query.depth;
    (estimate - margin >= beta || estimate + 2 * margin <= alpha).then_some(estimate)
}

/// The prior is trusted to have the best drop among its first few, and more so near the leaves.
#[inline]
pub(super) fn late_drop_pruning(visit: &Visit, candidate: Candidate) -> Pruned {
    let depth = visit.query.depth;
    let width = tuned::drop_width_base() + tuned::drop_width_slope() * depth * (depth + 1) / 2;
    let factor = if visit.query.is_pv() { tuned::drop_principal_width() } else { 1 };
    if candidate.order as i32 >= width * factor { Pruned::AllQuiets } else { Pruned::No }
}

/// The first position of play is full of loose men, so the last drop is searched deeper.
#[inline]
pub(super) fn last_drop_extension(node: &Node) -> i32 {
    let is_last_drop = node.position.setup().is_some_and(|setup| setup.drops_left() == 1);
    if is_last_drop { tuned::handover_extension() } else { 0 }
}

#[inline]
pub(super) fn late_drop_reduction(visit: &Visit, candidate: Candidate) -> i32 {
    let for_pv = if visit.query.is_pv() { tuned::reduction_when_principal() } else { 0 };
    (base_reduction(visit.query.depth, candidate.order) - for_pv) / PLY
}

/// In fractions of a ply, by depth and order alone.
#[inline]
pub(super) fn base_reduction(depth: i32, order: usize) -> i32 {
    tuned::drop_reduction_base() + log_product(depth, order, tuned::drop_reduction_slope())
}
