//! Searches a node's moves one by one, and learns from the result.

use arrayvec::ArrayVec;
use shakmaty::Move;

use super::history::Situation;
use super::moves::{PackedMove, is_noisy};
use super::node::Node;
use super::picker::{Picker, Scope};
use super::query::{Candidate, Expect, Query, Visit, Window};
use super::selectivity::{Extension, Pruned, toward_beta};
use super::table::Entry;
use super::worker::{CalledOff, Searched, Worker};
use super::{Bound, tunables as tuned};
use crate::eval::value::{DRAW, INFINITY, MAX_PLY, is_loss, mated_in};

/// Shallower subtrees are not worth keeping other workers out of.
const CROWD_DEPTH: i32 = 4;

/// The state of the loop over a node's moves.
struct Progress {
    alpha: i32,
    best_value: i32,
    best_move: Option<Move>,
    has_moves: bool,
    /// Moves that were searched and were not the best.
    failures: ArrayVec<Move, 32>,
}

impl Worker<'_> {
    pub(super) fn search_moves(&mut self, visit: &Visit) -> Searched {
        let (node, Query { window, ply, depth, .. }) = (visit.node, visit.query);
        let situation = self.situation(node, ply, Self::threats(node));
        self.memory.frames[ply].situation = situation;
        let mut picker = Picker::new(visit.table_move, Scope::All);
        let mut progress = Progress {
            alpha: window.alpha,
            best_value: -INFINITY,
            best_move: None,
            has_moves: false,
            failures: ArrayVec::new(),
        };
        let mut postponed = ArrayVec::<Candidate, 8>::new();
        let crowd = self.shared.crowd.as_ref().filter(|_| depth >= CROWD_DEPTH);

        let mut order = 0;
        while progress.alpha < window.beta
            && let Some(mv) = picker.next(self, node, &situation, ply)
        {
            if Some(mv) == visit.excluded {
                continue;
            }
            let candidate = Candidate { mv, order, history: self.history_of(&situation, mv) };
            order += 1;
            // Until one move is known not to lose, every move must be tried.
            let pruned = if is_loss(progress.best_value) {
                Pruned::No
            } else {
                visit.prune_move(candidate, &situation.threats, progress.alpha)
            };
            match pruned {
                Pruned::No => {}
                Pruned::This => continue,
                Pruned::AllQuiets => {
                    picker.skip_quiets();
                    continue;
                }
            }
            let extension = match self.extension(visit, mv)? {
                Extension::Plies(plies) => plies,
                Extension::Cutoff(value) => return Ok(value),
            };
            let child = self.child(node, mv, ply);
            let crowd = crowd.filter(|_| candidate.order > 0);
            if crowd.is_some_and(|crowd| crowd.is_claimed(child.key))
                && postponed.try_push(candidate).is_ok()
            {
                continue;
            }
            let _claim = crowd.and_then(|crowd| crowd.claim(child.key));
            self.try_move(visit, &child, candidate, extension, &mut progress)?;
        }
        for candidate in postponed {
            if progress.alpha < window.beta {
                let extension = visit.handover_extension();
                self.try_move(
                    visit,
                    &node.after(candidate.mv),
                    candidate,
                    extension,
                    &mut progress,
                )?;
            }
        }
        Ok(self.conclude(visit, &progress))
    }

    fn history_of(&self, situation: &Situation, mv: Move) -> i32 {
        match mv {
            Move::Put { .. } => 0,
            _ if is_noisy(mv) => self.memory.history.noisy(situation.mover, mv),
            _ => self.memory.history.quiet(situation, mv),
        }
    }

    #[inline]
    fn try_move(
        &mut self,
        visit: &Visit,
        child: &Node,
        candidate: Candidate,
        extension: i32,
        progress: &mut Progress,
    ) -> Result<(), CalledOff> {
        let (mv, query) = (candidate.mv, visit.query);
        let window = Window { alpha: progress.alpha, beta: query.window.beta };
        let (depth, ply) = ((query.depth - 1 + extension).min(MAX_PLY as i32), query.ply + 1);
        let value = self.within(child, Some(mv), ply, |worker| {
            if candidate.order == 0 {
                return worker.search_child(child, window, depth, ply, query.expect.child());
            }
            let reduction = worker.reduction(visit, child, candidate);
            let (value, depth) = worker.scout(child, query, depth, reduction, progress)?;
            if query.is_principal() && value > window.alpha {
                return worker.search_child(child, window, depth, ply, Expect::Principal);
            }
            Ok(value)
        })?;

        progress.has_moves = true;
        progress.best_value = progress.best_value.max(value);
        let mut failure = Some(mv);
        if value > progress.alpha {
            progress.alpha = value;
            failure = progress.best_move.replace(mv);
            if query.is_principal() {
                self.extend_line(query.ply, mv);
            }
        }
        progress.failures.extend(failure.filter(|_| !progress.failures.is_full()));
        Ok(())
    }

    /// Asks whether a later move beats alpha: cheaply at first, and in full only if it seems to.
    /// Returns the value and the depth that the move has earned.
    #[inline]
    fn scout(
        &mut self,
        child: &Node,
        parent: Query,
        mut depth: i32,
        reduction: i32,
        progress: &Progress,
    ) -> Result<(i32, i32), CalledOff> {
        let (window, ply) = (Window::above(progress.alpha), parent.ply + 1);
        let reduced = (depth - reduction).clamp(depth.min(1), depth);
        if reduced < depth {
            self.memory.frames[ply].reduction = depth - reduced;
            let value = self.search_child(child, window, reduced, ply, Expect::Cutoff)?;
            self.memory.frames[ply].reduction = 0;
            if value <= window.alpha {
                return Ok((value, depth));
            }
            // A move far ahead of the rest earns a ply, and one barely ahead loses one.
            depth += i32::from(value > progress.best_value + tuned::deeper_margin() + 2 * depth)
                - i32::from(value < progress.best_value + depth);
            if depth <= reduced {
                return Ok((value, depth));
            }
        }
        let expect = if parent.expect == Expect::Cutoff { Expect::AllFail } else { Expect::Cutoff };
        Ok((self.search_child(child, window, depth, ply, expect)?, depth))
    }

    /// Learns from the node's result, stores it and returns its value.
    fn conclude(&mut self, visit: &Visit, progress: &Progress) -> i32 {
        let (node, Query { window, depth, ply, .. }) = (visit.node, visit.query);
        if !progress.has_moves {
            return match visit.excluded {
                Some(_) => window.alpha,
                None if node.is_check || node.is_drop_phase() => mated_in(ply),
                None => DRAW,
            };
        }
        let mut value = progress.best_value;
        let bound = match progress.best_move {
            None => Bound::Upper,
            Some(_) if value < window.beta => Bound::Exact,
            Some(best) => {
                self.learn_from_cutoff(visit, best, &progress.failures);
                // The best of several shallow values is likely to be too high.
                let doubt = tuned::cutoff_doubt();
                value = toward_beta(node, value, window.beta, 100 * doubt / (16 * depth + doubt));
                Bound::Lower
            }
        };
        if visit.excluded.is_some() {
            return value;
        }
        if bound == Bound::Upper {
            self.learn_from_failure(visit, value);
        }
        self.learn_from_value(visit, progress.best_move, value, bound);
        let best_move = progress.best_move.map_or(PackedMove::NONE, PackedMove::of);
        let Visit { raw_value: static_value, was_principal, .. } = *visit;
        let entry =
            Entry { best_move, value, bound: Some(bound), static_value, depth, was_principal };
        self.shared.table.store(node.key, ply, entry);
        value
    }
}
