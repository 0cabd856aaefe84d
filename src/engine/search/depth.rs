//! Extensions and reductions: what is searched deeper, and what less deep.

use std::sync::LazyLock;

use shakmaty::Move;
use tabiya_rules::{FlatMove, MAX_MOVES};

use super::node::{Candidate, Node, NodeType, Query, Visit, Window};
use super::report::Bound;
use super::transposition::Entry;
use super::tunables as tuned;
use super::worker::{Aborted, Searched, Worker};
use crate::eval::value::is_proven;

pub enum Extension {
    Plies(i32),
    /// Several moves reach beta, so the node needs no more search.
    MultiCut(i32),
}

/// The table's move is searched deeper if no other comes near it, as all then hangs on it.
#[inline]
pub fn singular_extension(
    worker: &mut Worker,
    visit: &Visit,
    mv: FlatMove,
    search: fn(&mut Worker, &Node, Query, Option<FlatMove>) -> Searched,
) -> Result<Extension, Aborted> {
    let Query { window, depth, ply, node_type } = visit.query;
    let may_be_singular = |entry: &Entry| {
        depth >= tuned::singular_depth()
            && Some(mv) == visit.table_move
            && entry.depth >= depth - tuned::singular_entry_slack()
            && entry.bound != Bound::Upper
            && !is_proven(entry.value)
            && (ply as i32) < 2 * worker.root_depth
    };
    let Some(entry) = visit.entry.filter(may_be_singular) else {
        return Ok(Extension::Plies(shallow_singular_extension(visit, mv)));
    };
    let bar = entry.value - tuned::singular_margin() * depth / 16;
    let others = Query {
        window: Window::above(bar - 1),
        depth: (depth - 1) / 2,
        ply,
        node_type: if node_type == NodeType::Cut { node_type } else { NodeType::All },
    };
    let (value, is_pv) = (search(worker, visit.node, others, Some(mv))?, visit.query.is_pv());
    Ok(if value < bar {
        let is_clear = |margin| i32::from(!is_pv && value < bar - margin);
        let third = if mv.is_noisy() { 0 } else { is_clear(tuned::triple_extension_margin()) };
        Extension::Plies(1 + is_clear(tuned::double_extension_margin()) + third)
    } else if value >= window.beta && !is_proven(value) && !is_pv {
        Extension::MultiCut(value)
    } else if entry.value >= window.beta || node_type == NodeType::Cut {
        Extension::Plies(-tuned::negative_extension())
    } else {
        Extension::Plies(0)
    })
}

/// Too near the horizon for that test, a move counts as singular if it saved a bad-looking node.
#[inline]
fn shallow_singular_extension(visit: &Visit, mv: FlatMove) -> i32 {
    let Query { window, depth, node_type, .. } = visit.query;
    i32::from(
        Some(mv) == visit.table_move
            && depth < tuned::singular_depth()
            && node_type == NodeType::Cut
            && !visit.node.is_check
            && visit.static_value <= window.alpha - tuned::shallow_singular_margin()
            && visit.entry.is_some_and(|entry| entry.bound == Bound::Lower),
    )
}

/// A check of a besieged king that leaves it hardly a choice. The child is at `ply`.
#[inline]
pub fn forcing_check_extension(worker: &Worker, child: &Node, ply: usize) -> i32 {
    let is_forcing = || child.position.legal_moves().len() as i32 <= tuned::forcing_check_replies();
    i32::from(ply as i32 <= 3 * worker.root_depth && is_forcing())
}

/// The move that led here was reduced before its static value was known. Returns plies to add.
#[inline]
pub fn hindsight_adjustment(worker: &Worker, visit: &Visit) -> i32 {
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
pub fn internal_iterative_reduction(visit: &Visit) -> i32 {
    let is_unexplored = visit.table_move.is_none() && visit.excluded.is_none();
    let Query { depth, node_type, .. } = visit.query;
    i32::from(is_unexplored && depth >= tuned::iir_depth() && node_type != NodeType::All)
}

/// Once one move has raised alpha, the others are less likely to matter.
#[inline]
pub fn alpha_raise_reduction(visit: &Visit, is_raised: bool) -> i32 {
    i32::from(is_raised && visit.query.depth >= tuned::alpha_raise_reduction_depth())
}

/// By how many plies a later move is first searched less deep.
#[inline]
pub fn late_move_reduction(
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
pub fn base_reduction(mv: FlatMove, depth: i32, order: usize) -> i32 {
    let for_noise = if mv.is_noisy() { tuned::reduction_when_noisy() } else { 0 };
    tuned::reduction_base() + log_product(depth, order, tuned::reduction_slope()) - for_noise
}

/// The first position of play is full of loose men, so the last drop is searched deeper.
#[inline]
pub fn last_drop_extension(node: &Node) -> i32 {
    let is_last_drop = node.position.setup().is_some_and(|setup| setup.drops_left() == 1);
    if is_last_drop { tuned::handover_extension() } else { 0 }
}

#[inline]
pub fn late_drop_reduction(visit: &Visit, candidate: Candidate) -> i32 {
    let for_pv = if visit.query.is_pv() { tuned::reduction_when_principal() } else { 0 };
    (base_drop_reduction(visit.node, visit.query.depth, candidate.order) - for_pv) / PLY
}

/// In fractions of a ply. Near play the first few drops must get as far as its tactics, and the
/// rest, none of which is pruned, pay for that.
#[inline]
fn base_drop_reduction(node: &Node, depth: i32, order: usize) -> i32 {
    if node.is_near_play() {
        tuned::exact_reduction_base() + log_product(depth, order, tuned::exact_reduction_slope())
    } else {
        tuned::drop_reduction_base() + log_product(depth, order, tuned::drop_reduction_slope())
    }
}

/// In plies, for a root move that is not among the best so far.
pub fn root_reduction(root: &Node, mv: Move, depth: i32, order: usize) -> i32 {
    let reduction = match mv {
        Move::Put { .. } => {
            base_drop_reduction(root, depth, order) * tuned::root_drop_percent() / 100
        }
        _ => base_reduction(mv.into(), depth, order) - tuned::reduction_when_once_principal(),
    };
    (reduction / PLY).max(0)
}

/// Reductions are counted in fractions of a ply.
pub const PLY: i32 = 1024;

/// The product of the two logarithms, times `slope`: late moves at high depth lose the most.
#[inline]
fn log_product(depth: i32, order: usize, slope: i32) -> i32 {
    static LOGARITHMS: LazyLock<[i32; MAX_MOVES + 1]> =
        LazyLock::new(|| std::array::from_fn(|n| ((n.max(1) as f64).ln() * 64.0) as i32));
    let logarithms = &*LOGARITHMS;
    logarithms[depth as usize] * logarithms[order + 1] * slope / (64 * 64)
}
