//! The nodes that are settled without a search of their moves.

use shakmaty::{Chess, Position as _};
use tabiya_rules::Threats;

use super::{is_besieged, quiescence};
use crate::eval::value::is_proven;
use crate::search::alpha_beta::search_child;
use crate::search::moves::{PackedMove, see_reaches};
use crate::search::node::{NodeType, Query, Visit, Window};
use crate::search::ordering::{MovePicker, PieceTo, Scope};
use crate::search::tables::Entry;
use crate::search::threads::{CalledOff, Worker};
use crate::search::{Bound, tunables as tuned};

/// A node's value, if it needs no search of its moves.
type Shortcut = Result<Option<i32>, CalledOff>;

/// So far ahead that the plies left will not change it.
#[inline]
pub(crate) fn reverse_futility(visit: &Visit, chess: &Chess) -> Option<i32> {
    let (Query { window, depth, .. }, estimate) = (visit.query, visit.estimate());
    let margin = tuned::reverse_futility_margin() * depth
        - tuned::reverse_futility_when_improving() * i32::from(visit.is_improving)
        - tuned::reverse_futility_after_loss() * i32::from(visit.last_move_loss > Some(0))
        + tuned::reverse_futility_uncertainty() * visit.uncertainty() / 100;
    let is_safe = estimate - margin.max(tuned::reverse_futility_least_margin()) >= window.beta;
    let is_trusted = || depth <= tuned::siege_futility_depth() || !is_besieged(chess, chess.turn());
    (is_safe && depth <= tuned::reverse_futility_depth() && is_trusted())
        .then(|| window.damped(estimate, tuned::futility_damping_percent()))
}

/// So far behind that only a capture could help.
#[inline]
pub(crate) fn razoring(worker: &mut Worker, visit: &Visit, chess: &Chess) -> Shortcut {
    let Query { window, depth, .. } = visit.query;
    if depth > tuned::razor_depth()
        || visit.estimate() + tuned::razor_margin() * depth > window.alpha
        || is_besieged(chess, !chess.turn())
    {
        return Ok(None);
    }
    let value = quiescence(worker, visit.node, chess, visit.query)?;
    Ok((value <= window.alpha).then_some(value))
}

/// If passing still reaches beta, a real move will too. With only pawns that is often false.
pub(crate) fn null_move(worker: &mut Worker, visit: &Visit, chess: &Chess) -> Shortcut {
    let (Query { window, depth, ply, .. }, estimate) = (visit.query, visit.estimate());
    let is_worth_trying = depth >= tuned::null_move_depth()
        && visit.query.node_type == NodeType::Cut
        && estimate >= window.beta
        && visit.static_value + tuned::null_move_margin_slope() * depth
            >= window.beta + tuned::null_move_margin()
        && (chess.us() & !chess.board().pawns()).more_than_one()
        && worker.data.frames[ply].piece_to != PieceTo::NONE
        && !is_besieged(chess, chess.turn());
    let Some(child) = is_worth_trying.then(|| visit.node.passed()).flatten() else {
        return Ok(None);
    };
    let for_lead = (estimate - window.beta) / tuned::null_move_value_divisor();
    let reduction = tuned::null_move_reduction()
        + depth / tuned::null_move_depth_divisor()
        + for_lead.min(tuned::null_move_value_limit());
    let value = worker.within(&child, None, ply + 1, |worker| {
        search_child(worker, &child, window, depth - reduction, ply + 1, NodeType::All)
    })?;
    Ok((value >= window.beta).then_some(if is_proven(value) { window.beta } else { value }))
}

/// A capture that is far above beta in a shallow search will reach beta in a deep one.
pub(crate) fn probcut(worker: &mut Worker, visit: &Visit, chess: &Chess) -> Shortcut {
    let (node, Query { window, depth, ply, node_type }) = (visit.node, visit.query);
    let (target, depth) =
        (window.beta + tuned::probcut_margin(), depth - tuned::probcut_reduction());
    let is_refuted = visit.entry.is_some_and(|entry| entry.depth > depth && entry.value < target);
    if depth <= 0 || is_refuted || is_proven(target) {
        return Ok(None);
    }
    let situation = worker.situation(node, ply, Threats::default());
    let mut picker = MovePicker::new(visit.table_move.filter(|&mv| mv.is_noisy()), Scope::Noisy);
    while let Some(mv) = picker.next(worker.data, node, &situation, ply) {
        if !see_reaches(chess, mv, (target - visit.static_value) / 2) {
            continue;
        }
        let mut child = node.clone();
        worker.make_move(&mut child, mv, ply);
        let window = Window::above(target - 1);
        let value = worker.within(&child, Some(mv), ply + 1, |worker| {
            let mut search = |depth| {
                search_child(worker, &child, window, depth, ply + 1, node_type.first_child())
            };
            search(0).and_then(|value| if value < target { Ok(value) } else { search(depth) })
        })?;
        if value >= target {
            let entry = Entry {
                best_move: PackedMove::of(mv),
                value,
                bound: Bound::Lower,
                static_value: visit.raw_value,
                depth: depth + 1,
                was_pv: visit.was_pv,
            };
            worker.shared.table.store(node.key, ply, entry);
            return Ok(Some(value));
        }
    }
    Ok(None)
}

/// The same bet as ProbCut's, on a shallow search that the table already holds.
#[inline]
pub(crate) fn table_probcut(visit: &Visit) -> Option<i32> {
    let (entry, Query { window, depth, .. }) = (visit.entry?, visit.query);
    let target = window.beta + tuned::table_probcut_margin();
    let is_far_above = entry.verdict(target).is_some_and(|value| value >= target);
    let is_trusted = entry.depth >= depth - tuned::probcut_reduction() && !is_proven(entry.value);
    (is_far_above && is_trusted).then_some(target)
}

/// The best of several shallow values is likely to be too high.
#[inline]
pub(crate) fn damped_cutoff(value: i32, query: Query) -> i32 {
    let damping = tuned::cutoff_damping();
    query.window.damped(value, 100 * damping / (16 * query.depth + damping))
}
