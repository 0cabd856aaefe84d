//! A node of the principal variation search, for drops and moves alike.

use std::cell::LazyCell;

use arrayvec::ArrayVec;
use tabiya_rules::{FlatMove, Position};

use super::depth::{self, Extension};
use super::moves::PackedMove;
use super::node::{Candidate, Node, NodeType, Query, Visit, Window};
use super::picker::{MovePicker, Scope};
use super::pruning::{self, Pruned};
use super::quiescence::quiescence;
use super::report::Bound;
use super::transposition::Entry;
use super::tunables as tuned;
use super::worker::{Aborted, Searched, Worker};
use crate::eval::value::{DRAW, INFINITY, MAX_PLY, is_loss, is_mate, mated_in};

/// Returns a step's value from the node, if the step settles it.
macro_rules! step {
    ($value:expr) => {
        if let Some(value) = $value {
            return Ok(value);
        }
    };
}

/// The value of a child for its parent, in the parent's window.
#[inline]
pub fn search_child(
    worker: &mut Worker,
    child: &Node,
    window: Window,
    depth: i32,
    ply: usize,
    node_type: NodeType,
) -> Searched {
    let query = Query { window, depth, ply, node_type };
    if child.keeps_turn {
        return search_second_turn(worker, child, query);
    }
    Ok(-search_to_depth(worker, child, Query { window: window.flipped(), ..query })?)
}

/// The parent moves again, so no value changes sign. The turn that the opponent misses counts as
/// a ply, which keeps the distance of a mate in whole moves.
#[cold]
fn search_second_turn(worker: &mut Worker, child: &Node, query: Query) -> Searched {
    let ply_of = |value: i32| if is_mate(value) { value.signum() } else { 0 };
    let Window { alpha, beta } = query.window;
    let window = Window { alpha: alpha + ply_of(alpha), beta: beta + ply_of(beta) };
    let node_type = query.node_type.first_child();
    let value = search_to_depth(worker, child, Query { window, node_type, ..query })?;
    Ok(value - ply_of(value))
}

#[inline]
fn search_to_depth(worker: &mut Worker, node: &Node, query: Query) -> Searched {
    if query.depth > 0 {
        search(worker, node, query, None)
    } else {
        quiescence(worker, node, query)
    }
}

/// The value of a node for its mover, leaving out the `excluded` move.
fn search(
    worker: &mut Worker,
    node: &Node,
    mut query: Query,
    excluded: Option<FlatMove>,
) -> Searched {
    // Step 1. The end of the game, and mate distance pruning.
    step!(worker.enter(node, &mut query));

    // Step 2. The endgame tablebases and the transposition table.
    if let Some(known) =
        worker.shared.probe_tablebases(node, query.ply).filter(|_| excluded.is_none())
    {
        return mate_or(known, worker, node, query);
    }
    let entry = worker.shared.table.probe(node.key, query.ply).filter(|_| excluded.is_none());
    step!(entry.and_then(|entry| query.table_cutoff(node, &entry)));

    // Step 3. The static evaluation.
    let mut visit = worker.visit(node, query, entry, excluded);

    // Step 4. Pruning and reducing the node as a whole.
    match &node.position {
        Position::Drops(_) if visit.may_be_pruned() => step!(pruning::drop_futility(&visit)),
        Position::Drops(_) => {}
        Position::Play(chess) => {
            worker.learn_from_static_value(&visit);
            visit.query.depth += depth::hindsight_adjustment(worker, &visit);
            if visit.may_be_pruned() {
                step!(pruning::reverse_futility(&visit, chess));
                step!(pruning::table_probcut(&visit));
                step!(pruning::razoring(worker, &visit, chess)?);
                step!(pruning::null_move(worker, &visit, chess, search_child)?);
                step!(pruning::probcut(worker, &visit, chess, search_child)?);
            }
            visit.query.depth -= depth::internal_iterative_reduction(&visit);
        }
    }
    search_moves(worker, &visit)
}

/// The endgame tables know who wins but not how soon, so where the window asks for a mate the search
/// goes on to look for one.
#[cold]
fn mate_or(known: i32, worker: &mut Worker, node: &Node, query: Query) -> Searched {
    let is_winners_mate = |value: i32| is_mate(value) && value.signum() == known.signum();
    if !is_winners_mate(query.window.alpha) && !is_winners_mate(query.window.beta) {
        return Ok(known);
    }
    let entry = worker.shared.table.probe(node.key, query.ply);
    let visit = worker.visit(node, query, entry, None);
    let value = search_moves(worker, &visit)?;
    if is_winners_mate(value) {
        return Ok(value);
    }
    worker.data.pv.clear(query.ply);
    Ok(known)
}

/// The state of the loop over a node's moves.
struct Progress {
    alpha: i32,
    best_value: i32,
    best_move: Option<FlatMove>,
    /// Moves that were searched and were not the best.
    failures: ArrayVec<FlatMove, 32>,
}

fn search_moves(worker: &mut Worker, visit: &Visit) -> Searched {
    let (node, Query { window, ply, depth, .. }) = (visit.node, visit.query);
    let context = worker.context(node, ply, node.threats());
    worker.data.frames[ply].context = context;
    let mut picker = MovePicker::new(visit.table_move, Scope::All);
    let (alpha, failures) = (window.alpha, ArrayVec::new());
    let mut progress = Progress { alpha, best_value: -INFINITY, best_move: None, failures };
    let abdada = worker.shared.abdada.as_ref().filter(|_| depth >= tuned::abdada_depth());
    let mut deferred = ArrayVec::<Candidate, 8>::new();

    let starts_play = worker.starts_play(ply);
    let is_siege = LazyCell::new(|| {
        node.position
            .chess()
            .is_some_and(|chess| starts_play || pruning::is_besieged(chess, !node.turn()))
    });
    let mut order = 0;
    while progress.alpha < window.beta
        && let Some(mv) = picker.next(worker.data, node, &context, ply)
    {
        if Some(mv) == visit.excluded {
            continue;
        }
        let history = worker.data.history.of(&context, mv);
        let candidate = Candidate { mv, order, history, is_winning: picker.is_at_winning_noisy() };
        order += 1;

        // Step 5. Pruning the move, once another is known not to lose.
        let pruned = match &node.position {
            _ if is_loss(progress.best_value) => Pruned::No,
            Position::Drops(_) => pruning::late_drop_pruning(visit, candidate),
            Position::Play(chess) => {
                let pruned =
                    pruning::prune_move(visit, chess, candidate, &context.threats, progress.alpha);
                pruning::spare_checks(pruned, chess, mv, || *is_siege)
            }
        };
        if pruned == Pruned::AllQuiets {
            picker.skip_quiets();
        }
        if pruned != Pruned::No {
            continue;
        }

        // Step 6. Extensions.
        let mut extension = match &node.position {
            Position::Drops(_) => depth::last_drop_extension(node),
            Position::Play(_) => match depth::singular_extension(worker, visit, mv, search)? {
                Extension::Plies(plies) => plies,
                Extension::MultiCut(value) => return Ok(value),
            },
        };
        let mut child = node.clone();
        worker.make_move(&mut child, mv, ply);
        // A drop is made too quickly for its own prefetch to arrive.
        if let Some(drop) = picker.upcoming_drop {
            worker.shared.table.prefetch(node.likely_key_after(drop));
        }
        if extension == 0 && child.is_check && *is_siege {
            extension = depth::forcing_check_extension(worker, &child, ply + 1);
        }

        // Step 7. ABDADA: a move that another thread is searching waits until the end.
        let abdada = abdada.filter(|_| candidate.order > 0);
        if abdada.is_some_and(|it| it.is_claimed(child.key)) && deferred.try_push(candidate).is_ok()
        {
            continue;
        }
        let _claim = abdada.and_then(|abdada| abdada.claim(child.key));
        search_move(worker, visit, &child, candidate, extension, &mut progress)?;

        // Quiet moves that would all be pruned need not be generated.
        let is_safe = progress.alpha < window.beta && !is_loss(progress.best_value);
        if is_safe && !node.is_drop_phase() && pruning::is_too_late(visit, order) && !*is_siege {
            picker.skip_quiets();
        }
    }
    for candidate in deferred {
        if progress.alpha < window.beta {
            let (child, extension) =
                (node.after(candidate.mv.into()), depth::last_drop_extension(node));
            search_move(worker, visit, &child, candidate, extension, &mut progress)?;
        }
    }
    Ok(conclude(worker, visit, &progress))
}

#[inline]
fn search_move(
    worker: &mut Worker,
    visit: &Visit,
    child: &Node,
    candidate: Candidate,
    extension: i32,
    progress: &mut Progress,
) -> Result<(), Aborted> {
    let (mv, query) = (candidate.mv, visit.query);
    let window = Window { alpha: progress.alpha, beta: query.window.beta };
    let has_good_move = progress.best_move.is_some() && !visit.node.is_drop_phase();
    let depth = query.depth - 1 + extension - depth::alpha_raise_reduction(visit, has_good_move);
    let (depth, ply) = (depth.min(MAX_PLY as i32), query.ply + 1);
    let value = worker.with_child(child, Some(mv), ply, |worker| {
        if candidate.order == 0 {
            return search_child(worker, child, window, depth, ply, query.node_type.first_child());
        }
        // Step 8. A later move gets a null window and a late move reduction.
        let reduction = match visit.node.position {
            Position::Drops(_) => depth::late_drop_reduction(visit, candidate),
            Position::Play(_) => depth::late_move_reduction(worker, visit, child, candidate),
        };
        let (value, depth) = scout(worker, visit, child, depth, reduction, progress)?;
        if query.is_pv() && value > window.alpha {
            return search_child(worker, child, window, depth, ply, NodeType::Pv);
        }
        Ok(value)
    })?;

    progress.best_value = progress.best_value.max(value);
    let mut failure = Some(mv);
    if value > progress.alpha {
        progress.alpha = value;
        failure = progress.best_move.replace(mv);
        if query.is_pv() {
            worker.data.pv.extend(query.ply, mv);
        }
    }
    progress.failures.extend(failure.filter(|_| !progress.failures.is_full()));
    Ok(())
}

/// Asks whether a later move beats alpha: cheaply at first, and in full only if it seems to.
/// Returns the value and the depth that the move has earned.
#[inline]
fn scout(
    worker: &mut Worker,
    visit: &Visit,
    child: &Node,
    mut depth: i32,
    reduction: i32,
    progress: &Progress,
) -> Result<(i32, i32), Aborted> {
    let parent = visit.query;
    let (window, ply) = (Window::above(progress.alpha), parent.ply + 1);
    // A drop may be judged at the horizon: a setup's value already allows for the best reply.
    let least = depth.min(i32::from(!visit.node.is_drop_phase()));
    let reduced = (depth - reduction).clamp(least, depth);
    if reduced < depth {
        worker.data.frames[ply].reduction = depth - reduced;
        let value = search_child(worker, child, window, reduced, ply, NodeType::Cut)?;
        worker.data.frames[ply].reduction = 0;
        if value <= window.alpha {
            return Ok((value, depth));
        }
        worker.learn_from_research(parent.depth, ply);
        // A move far ahead of the rest earns a ply, and one barely ahead loses one.
        let lead = value - progress.best_value;
        depth += i32::from(lead > tuned::deeper_margin()) - i32::from(lead < depth);
        if depth <= reduced {
            return Ok((value, depth));
        }
    }
    let node_type = if parent.node_type == NodeType::Cut { NodeType::All } else { NodeType::Cut };
    Ok((search_child(worker, child, window, depth, ply, node_type)?, depth))
}

fn conclude(worker: &mut Worker, visit: &Visit, progress: &Progress) -> i32 {
    let (node, Query { window, depth, ply, .. }) = (visit.node, visit.query);
    // Step 9. Mate, stalemate, or no legal drop.
    let mut value = progress.best_value;
    if value == -INFINITY {
        return match visit.excluded {
            Some(_) => window.alpha,
            None if node.is_check || node.is_drop_phase() => mated_in(ply),
            None => DRAW,
        };
    }

    // Step 10. The histories, the correction history and the transposition table learn the result.
    let bound = match progress.best_move {
        None => Bound::Upper,
        Some(_) if value < window.beta => Bound::Exact,
        Some(best) => {
            worker.learn_from_cutoff(visit, best, &progress.failures);
            if !node.is_drop_phase() {
                value = pruning::damped_cutoff(value, visit.query);
            }
            Bound::Lower
        }
    };
    if visit.excluded.is_some() {
        return value;
    }
    worker.learn_from_value(visit, progress.best_move, value, bound);
    let best_move = progress.best_move.map_or(PackedMove::NONE, PackedMove::of);
    let Visit { raw_value: static_value, was_pv, .. } = *visit;
    let entry = Entry { best_move, value, bound, static_value, depth, was_pv };
    worker.shared.table.store(node.key, ply, entry);
    value
}
