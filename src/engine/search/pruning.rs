//! What is left unsearched: first whole nodes, then single moves and drops.
//!
//! There is no null move among drops, since a pass would leave the hands uneven.

use shakmaty::{Chess, Color, Position as _, Role, attacks};
use tabiya_rules::{FlatMove, Threats, attacked_by};

use super::depth::{PLY, base_reduction};
use super::history::PieceTo;
use super::moves::PackedMove;
use super::node::{Candidate, Node, NodeType, Query, Visit, Window};
use super::picker::{MovePicker, Scope};
use super::quiescence::quiescence;
use super::report::Bound;
use super::see::{material_gain, see_reaches};
use super::transposition::Entry;
use super::tunables as tuned;
use super::worker::{Aborted, Searched, Worker};
use crate::eval::value::is_proven;

/// A node's value, if it needs no search of its moves.
type Shortcut = Result<Option<i32>, Aborted>;
/// The search of a child: with a window, to a depth, at a ply.
type Search = fn(&mut Worker, &Node, Window, i32, usize, NodeType) -> Searched;

/// So far ahead that the plies left will not change it.
#[inline]
pub fn reverse_futility(visit: &Visit, chess: &Chess) -> Option<i32> {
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
pub fn razoring(worker: &mut Worker, visit: &Visit, chess: &Chess) -> Shortcut {
    let Query { window, depth, .. } = visit.query;
    if depth > tuned::razor_depth()
        || visit.estimate() + tuned::razor_margin() * depth > window.alpha
        || is_besieged(chess, !chess.turn())
        || worker.starts_play(visit.query.ply)
    {
        return Ok(None);
    }
    let value = quiescence(worker, visit.node, visit.query)?;
    Ok((value <= window.alpha).then_some(value))
}

/// If passing still reaches beta, a real move will too. With only pawns that is often false.
pub fn null_move(worker: &mut Worker, visit: &Visit, chess: &Chess, search: Search) -> Shortcut {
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
    let value = worker.with_child(&child, None, ply + 1, |worker| {
        search(worker, &child, window, depth - reduction, ply + 1, NodeType::All)
    })?;
    Ok((value >= window.beta).then_some(if is_proven(value) { window.beta } else { value }))
}

/// A capture that is far above beta in a shallow search will reach beta in a deep one.
pub fn probcut(worker: &mut Worker, visit: &Visit, chess: &Chess, search: Search) -> Shortcut {
    let (node, Query { window, depth, ply, node_type }) = (visit.node, visit.query);
    let (target, depth) =
        (window.beta + tuned::probcut_margin(), depth - tuned::probcut_reduction());
    let is_refuted = visit.entry.is_some_and(|entry| entry.depth > depth && entry.value < target);
    if depth <= 0 || is_refuted || is_proven(target) {
        return Ok(None);
    }
    let context = worker.context(node, ply, Threats::default());
    let mut picker = MovePicker::new(visit.table_move.filter(|&mv| mv.is_noisy()), Scope::Noisy);
    while let Some(mv) = picker.next(worker.data, node, &context, ply) {
        if !see_reaches(chess, mv, (target - visit.static_value) / 2) {
            continue;
        }
        let mut child = node.clone();
        worker.make_move(&mut child, mv, ply);
        let window = Window::above(target - 1);
        let value = worker.with_child(&child, Some(mv), ply + 1, |worker| {
            let mut to =
                |depth| search(worker, &child, window, depth, ply + 1, node_type.first_child());
            to(0).and_then(|value| if value < target { Ok(value) } else { to(depth) })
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
pub fn table_probcut(visit: &Visit) -> Option<i32> {
    let (entry, Query { window, depth, .. }) = (visit.entry?, visit.query);
    let target = window.beta + tuned::table_probcut_margin();
    let is_far_above = entry.value_against(target).is_some_and(|value| value >= target);
    let is_trusted = entry.depth >= depth - tuned::probcut_reduction() && !is_proven(entry.value);
    (is_far_above && is_trusted).then_some(target)
}

/// The best of several shallow values is likely to be too high.
#[inline]
pub fn damped_cutoff(value: i32, query: Query) -> i32 {
    let damping = tuned::cutoff_damping();
    query.window.damped(value, 100 * damping / (16 * query.depth + damping))
}

/// A setup's value already allows for the best drop, so it is a fair guess both ways.
#[inline]
pub fn drop_futility(visit: &Visit) -> Option<i32> {
    let (Window { alpha, beta }, estimate) = (visit.query.window, visit.estimate());
    let margin = tuned::drop_futility_margin() * visit.query.depth;
    (estimate - margin >= beta || estimate + 2 * margin <= alpha).then_some(estimate)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pruned {
    No,
    This,
    /// This move and all later quiet ones or drops.
    AllQuiets,
}

/// No check of a besieged king is left out, however late it comes or much it gives up.
#[inline]
pub fn spare_checks(
    pruned: Pruned,
    chess: &Chess,
    mv: FlatMove,
    is_siege: impl Fn() -> bool,
) -> Pruned {
    match pruned {
        Pruned::This | Pruned::AllQuiets if may_check(chess, mv) && is_siege() => Pruned::No,
        Pruned::AllQuiets if is_siege() => Pruned::This,
        _ => pruned,
    }
}

/// Late move pruning: whether a quiet move at this place in the order is left out.
#[inline]
pub fn is_too_late(visit: &Visit, order: usize) -> bool {
    let share =
        if visit.is_improving { tuned::late_moves_when_improving() } else { tuned::late_moves() };
    order as i32 >= (tuned::late_move_base() + visit.query.depth.pow(2)) * share / 100
}

#[inline]
pub fn prune_move(
    visit: &Visit,
    chess: &Chess,
    candidate: Candidate,
    threats: &Threats,
    alpha: i32,
) -> Pruned {
    let (Candidate { mv, order, history, is_winning }, depth) = (candidate, visit.query.depth);
    let is_futile = |gain: i32| {
        !visit.node.is_check
            && visit.static_value + gain <= alpha
            && !is_proven(alpha)
            && !may_check(chess, mv)
    };
    let see_pruning =
        |loss: i32| if see_reaches(chess, mv, -loss) { Pruned::No } else { Pruned::This };

    if mv.is_noisy() {
        // Futility pruning of captures.
        let gain = material_gain(mv) * tuned::material_percent() / 100
            + tuned::noisy_futility_margin() * depth
            + history / tuned::noisy_futility_history_divisor();
        if is_futile(gain) {
            return Pruned::This;
        } else if is_winning {
            return Pruned::No;
        } else if is_futile(tuned::losing_noisy_futility_margin() * depth) {
            return see_pruning(0);
        }
        let for_history = history / tuned::noisy_exchange_history_divisor();
        return see_pruning(tuned::noisy_exchange_margin() * depth + for_history);
    }
    if is_too_late(visit, order) {
        return Pruned::AllQuiets;
    }
    // Futility pruning, by the depth that the move is likely to get.
    let reduction = base_reduction(mv, depth, order) - history / tuned::futility_history_divisor();
    let likely_depth = (depth - reduction / PLY).max(0);
    if likely_depth <= tuned::futility_depth()
        && is_futile(tuned::futility_base() + tuned::futility_margin() * likely_depth)
    {
        return Pruned::AllQuiets;
    }
    // History pruning.
    if history < -tuned::history_pruning_margin() * depth {
        return Pruned::This;
    }
    if !threats.all.contains(mv.to()) {
        return Pruned::No;
    }
    see_pruning(tuned::quiet_exchange_margin() * likely_depth * likely_depth)
}

/// Whether the man that moves attacks the king. Discovered checks are too rare to look for.
#[inline]
fn may_check(chess: &Chess, mv: FlatMove) -> bool {
    let (board, piece) = (chess.board(), mv.role().of(chess.turn()));
    attacks::attacks(mv.to(), piece, board.occupied()).intersects(chess.their(Role::King))
}

/// The prior is trusted to have the best drop among its first few, and more so near the leaves.
/// Near play it is not: one odd drop can win a piece, and there is no time left to guard it.
#[inline]
pub fn late_drop_pruning(visit: &Visit, candidate: Candidate) -> Pruned {
    let depth = visit.query.depth;
    let width = tuned::drop_width_base() + tuned::drop_width_slope() * depth * (depth + 1) / 2;
    let factor = if visit.query.is_pv() { tuned::drop_principal_width() } else { 1 };
    if candidate.order as i32 >= width * factor && !visit.node.is_near_play() {
        Pruned::AllQuiets
    } else {
        Pruned::No
    }
}

/// Whether a king is nearly mated. Then material says little and a sacrifice may be the best move,
/// so the shortcuts that trust the static value or an exchange count are not taken.
#[inline]
pub fn is_besieged(chess: &Chess, side: Color) -> bool {
    let board = chess.board();
    let ring = board.king_of(side).map(attacks::king_attacks).unwrap_or_default();
    let attacked = ring & attacked_by(board, !side);
    let flights = ring & !attacked & !board.by_color(side);
    attacked.count() as i32 >= tuned::siege_attacks()
        && flights.count() as i32 <= tuned::siege_flights()
}
