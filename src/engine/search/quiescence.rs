//! The quiescence search: at the horizon, captures are played out until the position is quiet.

use tabiya_rules::{FlatMove, Threats};

use super::moves::PackedMove;
use super::node::{Node, Query, Window};
use super::picker::{MovePicker, Scope};
use super::report::Bound;
use super::see::see_reaches;
use super::transposition::Entry;
use super::tunables as tuned;
use super::worker::{Searched, Worker};
use crate::eval::value::{is_loss, is_proven, mated_in};

pub fn quiescence(worker: &mut Worker, node: &Node, mut query: Query) -> Searched {
    query.depth = 0;
    if let Some(value) = worker.enter(node, &mut query) {
        return Ok(value);
    }
    let Query { window: Window { mut alpha, beta }, ply, .. } = query;
    let entry = worker.shared.table.probe(node.key, ply);
    if let Some(value) = entry.and_then(|entry| query.table_cutoff(node, &entry)) {
        return Ok(value);
    }
    let was_pv = entry.is_some_and(|entry| entry.was_pv);
    let raw_value = worker.raw_value(node, entry);
    let corrected =
        |worker: &Worker| worker.data.correction.apply(node, worker.last_moves(ply), raw_value);
    // Among drops nothing is captured, so the static value stands.
    let Some(chess) = node.position.chess() else { return Ok(corrected(worker)) };

    // The mover need not capture, unless it is in check.
    let mut best_value = mated_in(ply);
    if !node.is_check {
        let static_value = corrected(worker);
        let stored = entry.and_then(|entry| entry.value_against(static_value));
        best_value = stored.filter(|&value| !is_proven(value)).unwrap_or(static_value);
        if best_value >= beta {
            return Ok(query.window.damped(best_value, tuned::horizon_damping_percent()));
        }
    }
    alpha = alpha.max(best_value);
    let hope = best_value + tuned::quiescence_futility_margin();

    let stored_move = entry.and_then(|entry| entry.best_move.unpack(&node.position));
    let scope = if node.is_check { Scope::All } else { Scope::Noisy };
    let mut picker =
        MovePicker::new(stored_move.filter(|&mv| node.is_check || mv.is_noisy()), scope);
    let threats = if node.is_check { node.threats() } else { Threats::default() };
    let context = worker.context(node, ply, threats);
    let (mut best_move, mut tried) = (None, 0);
    while alpha < beta
        && let Some(mv) = picker.next(worker.data, node, &context, ply)
    {
        if !is_loss(best_value) {
            if picker.is_past_winning_noisy() {
                break;
            }
            if tried >= tuned::quiescence_free_captures() && !is_forcing(worker, mv, ply) {
                continue;
            }
            if !node.is_check && hope <= alpha && !see_reaches(chess, mv, 1) {
                best_value = best_value.max(hope);
                continue;
            }
        }
        tried += 1;
        let mut child = node.clone();
        worker.make_move(&mut child, mv, ply);
        let value = -worker.with_child(&child, Some(mv), ply + 1, |worker| {
            let (window, node_type) =
                (Window { alpha, beta }.flipped(), query.node_type.first_child());
            quiescence(worker, &child, Query { window, depth: 0, ply: ply + 1, node_type })
        })?;
        best_value = best_value.max(value);
        if value > alpha {
            (alpha, best_move) = (value, Some(mv));
            if query.is_pv() {
                worker.data.pv.extend(ply, mv);
            }
        }
        if !is_loss(best_value) {
            picker.skip_quiets();
        }
    }

    if best_value >= beta {
        best_value = query.window.damped(best_value, tuned::horizon_damping_percent());
    }
    let entry = Entry {
        best_move: best_move.map_or(PackedMove::NONE, PackedMove::of),
        value: best_value,
        bound: if best_value >= beta { Bound::Lower } else { Bound::Upper },
        static_value: raw_value,
        depth: 0,
        was_pv,
    };
    worker.shared.table.store(node.key, ply, entry);
    Ok(best_value)
}

/// After the first few captures, only recaptures and promotions are tried.
fn is_forcing(worker: &Worker, mv: FlatMove, ply: usize) -> bool {
    mv.promotion().is_some() || worker.data.frames[ply].piece_to.is_on(mv.to())
}
