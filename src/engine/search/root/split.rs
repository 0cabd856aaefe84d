//! One iteration at the root, split over the workers.
//!
//! The moves that led the last iteration are valued first, since the rest are measured against
//! them. In each of the two batches the workers take moves in order, and one that finds none left
//! joins a move that is still being searched. Whoever finishes a move first calls the others off.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI32, AtomicU64, AtomicUsize};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use shakmaty::Move;

use super::aspiration::Aspiration;
use crate::eval::value::{INFINITY, TABLE_WIN, is_proven};
use crate::search::alpha_beta::search_child;
use crate::search::node::{Node, NodeType, PLY, Window};
use crate::search::threads::{CalledOff, Searched, Worker};
use crate::search::{Bound, drops, play, tunables as tuned};

/// Which root moves need exact values.
#[derive(Clone, Copy, Debug)]
pub struct Wanted {
    /// So many of the best.
    pub lines: usize,
    /// And all that are within this of the best.
    pub margin: i32,
}

/// What a search of one root move found.
#[derive(Clone)]
pub(super) struct Finding {
    pub value: i32,
    pub bound: Bound,
    pub line: Vec<Move>,
    pub depth: i32,
    pub deepest_ply: usize,
}

pub(super) struct RootMove {
    pub mv: Move,
    /// From the last iteration, if the move was wanted then.
    pub finding: Option<Finding>,
    /// Nodes spent on it so far. Moves that were hard to refute are the likeliest to take the lead.
    pub effort: AtomicU64,
    /// The endgame tables know faster progress, so it is wanted only as a mate.
    pub must_mate: bool,
}

impl RootMove {
    pub(super) fn new(mv: Move) -> Self {
        Self { mv, finding: None, effort: 0.into(), must_mate: false }
    }
}

pub(super) struct Iteration<'a> {
    root: &'a Node,
    moves: &'a [RootMove],
    depth: i32,
    wanted: Wanted,
    /// The value that a move must beat to be wanted.
    floor: AtomicI32,
    findings: Mutex<Vec<Option<Finding>>>,
}

impl<'a> Iteration<'a> {
    /// Returns what was found for each move, and whether all of them were settled.
    pub(super) fn run(
        workers: &mut [Worker],
        root: &'a Node,
        moves: &'a [RootMove],
        depth: i32,
        wanted: Wanted,
    ) -> (Vec<Option<Finding>>, bool) {
        let settled = &workers[0].shared.is_settled[..moves.len()];
        for flag in settled {
            flag.store(false, Relaxed);
        }
        let findings = Mutex::new(vec![None; moves.len()]);
        let iteration = Self { root, moves, depth, wanted, floor: (-INFINITY).into(), findings };

        let batches = [0..wanted.lines, wanted.lines..moves.len()]
            .map(|batch| (AtomicUsize::new(batch.start), batch));
        let work = |worker: &mut Worker| {
            // A stop ends the work, and shows in the moves that it leaves unsettled.
            let _ =
                batches.iter().try_for_each(|(next, batch)| iteration.share(worker, next, batch));
            worker.report_nodes();
        };
        match workers {
            [alone] => work(alone),
            _ => workers.par_iter_mut().with_max_len(1).for_each(work),
        }
        let findings = iteration.findings.into_inner().unwrap_or_else(PoisonError::into_inner);
        (findings, settled.iter().all(|flag| flag.load(Relaxed)))
    }

    /// Returns once every move of the batch is settled.
    fn share(
        &self,
        worker: &mut Worker,
        next: &AtomicUsize,
        batch: &Range<usize>,
    ) -> Result<(), CalledOff> {
        let untaken = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        for index in untaken.take_while(|index| batch.contains(index)).chain(batch.clone()) {
            let is_settled = &worker.shared.is_settled[index];
            if is_settled.load(Acquire) {
                continue;
            }
            let nodes_before = worker.nodes;
            let outcome = self.settle(worker, index);
            self.moves[index].effort.fetch_add(worker.nodes - nodes_before, Relaxed);
            if outcome.is_err() && !is_settled.load(Acquire) {
                return Err(CalledOff);
            }
        }
        Ok(())
    }

    fn settle(&self, worker: &mut Worker, index: usize) -> Searched {
        let mv = self.moves[index].mv;
        let child = self.root.after(mv);
        let depth = self.depth - 1 + drops::last_drop_extension(self.root);
        worker.begin_root_move(index, self.depth);
        worker.within(&child, Some(mv.into()), 1, |worker| {
            let mut floor = self.floor.load(Relaxed);
            // Against a win in the endgame tables, their probes would end the search short of a mate.
            if self.moves[index].must_mate && is_proven(floor) {
                floor = floor.max(TABLE_WIN);
            }
            let mut value = INFINITY;
            if index >= self.wanted.lines {
                let reduced =
                    (depth - root_reduction(mv, self.depth, index)).clamp(depth.min(1), depth);
                for depth in [reduced, depth].into_iter().skip(usize::from(reduced == depth)) {
                    if value > floor {
                        value = search_child(
                            worker,
                            &child,
                            Window::above(floor),
                            depth,
                            1,
                            NodeType::Cut,
                        )?;
                    }
                }
            }
            let finding =
                if value > floor { self.exact_value(worker, &child, index, depth)? } else { None };
            self.record(worker, index, finding, true);
            Ok(value)
        })
    }

    /// The move's exact value, unless it is not wanted after all.
    fn exact_value(
        &self,
        worker: &mut Worker,
        child: &Node,
        index: usize,
        depth: i32,
    ) -> Result<Option<Finding>, CalledOff> {
        let RootMove { mv, finding: last, .. } = &self.moves[index];
        let floor = if index < self.wanted.lines { -INFINITY } else { self.floor.load(Relaxed) };
        let expected = last.as_ref().map_or(floor, |last| last.value.max(floor));
        let mut aspiration = Aspiration::around(expected, floor, self.depth);
        let mut shortcut = 0;
        loop {
            let window = aspiration.window;
            let depth = (depth - shortcut).max(depth.min(1));
            let value = search_child(worker, child, window, depth, 1, NodeType::Pv)?;
            let finding = |bound| {
                let mut line = [&[*mv], worker.data.pv.line(1)].concat();
                // A cutoff leaves no line, but the client still needs a reply to ponder on.
                if let (Bound::Lower, [_], Some(last)) = (bound, &line[..], last) {
                    line.extend(last.line.get(1));
                }
                Some(Finding {
                    value,
                    bound,
                    line,
                    depth: self.depth,
                    deepest_ply: worker.deepest_ply,
                })
            };
            if value <= floor {
                return Ok(None);
            } else if value <= window.alpha {
                shortcut = 0;
            } else if value >= window.beta {
                // If time runs out now, the move is still known to be this good.
                self.record(worker, index, finding(Bound::Lower), false);
                // That a lone best move is even better than thought is not worth a full search.
                shortcut = if self.wanted.lines == 1 && !is_proven(value) {
                    (shortcut + 1).min(tuned::aspiration_reduction_limit())
                } else {
                    0
                };
            } else {
                return Ok(finding(Bound::Exact));
            }
            aspiration.widen(value);
        }
    }

    fn record(&self, worker: &Worker, index: usize, finding: Option<Finding>, settles: bool) {
        let mut findings = self.findings.lock().unwrap_or_else(PoisonError::into_inner);
        let is_settled = &worker.shared.is_settled[index];
        if is_settled.load(Relaxed) {
            return;
        }
        let finding = finding.filter(|it| !self.moves[index].must_mate || it.value > TABLE_WIN);
        let moves_the_floor = settles && finding.is_some() && self.wanted.lines < self.moves.len();
        findings[index] = finding;
        if moves_the_floor {
            let exact = findings.iter().flatten().filter(|finding| finding.bound == Bound::Exact);
            let mut values: Vec<i32> = exact.map(|finding| finding.value).collect();
            values.sort_unstable_by_key(|&value| -value);
            if let Some(&last_wanted) = values.get(self.wanted.lines - 1) {
                let floor = last_wanted.min(values[0] - self.wanted.margin);
                self.floor.store(floor.max(-INFINITY), Relaxed);
            }
        }
        // The floor must be seen before the flag, or a worker could start the next batch without one.
        is_settled.store(settles, Release);
    }
}

/// In plies, for a root move that is not among the best so far.
fn root_reduction(mv: Move, depth: i32, order: usize) -> i32 {
    let reduction = match mv {
        Move::Put { .. } => drops::base_reduction(depth, order),
        _ => play::base_reduction(mv.into(), depth, order) - tuned::reduction_when_once_principal(),
    };
    (reduction / PLY).max(0)
}
