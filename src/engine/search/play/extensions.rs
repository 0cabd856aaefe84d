//! The moves that are searched deeper.

use tabiya_rules::FlatMove;

use crate::eval::value::is_proven;
use crate::search::alpha_beta::search;
use crate::search::node::{Node, NodeType, Query, Visit, Window};
use crate::search::tables::Entry;
use crate::search::threads::{CalledOff, Worker};
use crate::search::{Bound, tunables as tuned};

pub(crate) enum Extension {
    Plies(i32),
    /// Several moves reach beta, so the node needs no more search.
    MultiCut(i32),
}

/// The table's move is searched deeper if no other comes near it, as all then hangs on it.
#[inline]
pub(crate) fn singular_extension(
    worker: &mut Worker,
    visit: &Visit,
    mv: FlatMove,
) -> Result<Extension, CalledOff> {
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
pub(crate) fn forcing_check_extension(worker: &Worker, child: &Node, ply: usize) -> i32 {
    let is_forcing = || child.position.legal_moves().len() as i32 <= tuned::forcing_check_replies();
    i32::from(ply as i32 <= 3 * worker.root_depth && is_forcing())
}
