//! One iteration at the root, split over the workers.
//!
//! The moves that led the last iteration are valued first, since the rest are measured against
//! them. In each of the two batches the workers take moves in order, and one that finds none left
//! joins a move that is still being searched. Whoever finishes a move first calls the others off.
//! Inside a shared move, a worker puts off a position that another is searching (ABDADA).
//!
//! The second batch is tested against a shared floor. Several lines, variety and a ranking are the
//! same split with a lower floor.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI32, AtomicU64, AtomicUsize};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use shakmaty::Move;

use super::alpha_beta::search_child;
use super::depth::{last_drop_extension, root_reduction};
use super::node::{Node, NodeType, Window};
use super::report::{Bound, Line};
use super::tunables as tuned;
use super::worker::{Aborted, Searched, Worker};
use crate::eval::value::{INFINITY, TABLE_WIN, is_proven};

/// Which root moves need exact values.
#[derive(Clone, Copy, Debug)]
pub struct Wanted {
    /// So many of the best.
    pub lines: usize,
    /// And all that are within this of the best.
    pub margin: i32,
}

pub struct RootMove {
    pub mv: Move,
    /// From the last iteration, if the move was wanted then.
    pub line: Option<Line>,
    /// Nodes spent on it so far. Moves that were hard to refute are the likeliest to take the lead.
    pub effort: AtomicU64,
    /// The endgame tables know faster progress, so it is wanted only as a mate.
    pub must_mate: bool,
}

impl RootMove {
    pub fn new(mv: Move) -> Self {
        Self { mv, line: None, effort: 0.into(), must_mate: false }
    }
}

pub struct Iteration<'a> {
    root: &'a Node,
    moves: &'a [RootMove],
    depth: i32,
    wanted: Wanted,
    /// The value that a move must beat to be wanted.
    floor: AtomicI32,
    lines: Mutex<Vec<Option<Line>>>,
}

impl<'a> Iteration<'a> {
    /// Returns what was found for each move, and whether all of them were settled.
    pub fn run(
        workers: &mut [Worker],
        root: &'a Node,
        moves: &'a [RootMove],
        depth: i32,
        wanted: Wanted,
    ) -> (Vec<Option<Line>>, bool) {
        let settled = &workers[0].shared.is_settled[..moves.len()];
        for flag in settled {
            flag.store(false, Relaxed);
        }
        let lines = Mutex::new(vec![None; moves.len()]);
        let iteration = Self { root, moves, depth, wanted, floor: (-INFINITY).into(), lines };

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
        let lines = iteration.lines.into_inner().unwrap_or_else(PoisonError::into_inner);
        (lines, settled.iter().all(|flag| flag.load(Relaxed)))
    }

    /// Returns once every move of the batch is settled.
    fn share(
        &self,
        worker: &mut Worker,
        next: &AtomicUsize,
        batch: &Range<usize>,
    ) -> Result<(), Aborted> {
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
                return Err(Aborted);
            }
        }
        Ok(())
    }

    fn settle(&self, worker: &mut Worker, index: usize) -> Searched {
        let mv = self.moves[index].mv;
        let child = self.root.after(mv);
        let depth = self.depth - 1 + last_drop_extension(self.root);
        worker.begin_root_move(index, self.depth);
        worker.with_child(&child, Some(mv.into()), 1, |worker| {
            let mut floor = self.floor.load(Relaxed);
            // Against a win in the endgame tables, their probes would end the search short of a mate.
            if self.moves[index].must_mate && is_proven(floor) {
                floor = floor.max(TABLE_WIN);
            }
            let mut value = INFINITY;
            if index >= self.wanted.lines {
                let reduction = root_reduction(self.root, mv, self.depth, index);
                let reduced = (depth - reduction).clamp(depth.min(1), depth);
                let window = Window::above(floor);
                value = search_child(worker, &child, window, reduced, 1, NodeType::Cut)?;
                if value > floor && reduced < depth {
                    value = search_child(worker, &child, window, depth, 1, NodeType::Cut)?;
                }
            }
            let line =
                if value > floor { self.exact_value(worker, &child, index, depth)? } else { None };
            self.record(worker, index, line, true);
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
    ) -> Result<Option<Line>, Aborted> {
        let RootMove { mv, line: last, .. } = &self.moves[index];
        let floor = if index < self.wanted.lines { -INFINITY } else { self.floor.load(Relaxed) };
        let expected = last.as_ref().map_or(floor, |last| last.score.0.max(floor));
        let mut aspiration = Aspiration::around(expected, floor, self.depth);
        let mut shortcut = 0;
        loop {
            let window = aspiration.window;
            let depth = (depth - shortcut).max(depth.min(1));
            let value = search_child(worker, child, window, depth, 1, NodeType::Pv)?;
            let found = |bound| {
                let mut moves = [&[*mv], worker.data.pv.line(1)].concat();
                // A cutoff leaves no line, but the client still needs a reply to ponder on.
                if let (Bound::Lower, [_], Some(last)) = (bound, &moves[..], last) {
                    moves.extend(last.moves.get(1));
                }
                let selective_depth = worker.deepest_ply as u32;
                Some(Line {
                    bound,
                    selective_depth,
                    ..Line::exact(moves, value, self.depth as u32)
                })
            };
            if value <= floor {
                return Ok(None);
            } else if value <= window.alpha {
                shortcut = 0;
            } else if value >= window.beta {
                // If time runs out now, the move is still known to be this good.
                self.record(worker, index, found(Bound::Lower), false);
                // That a lone best move is even better than thought is not worth a full search.
                shortcut = if self.wanted.lines == 1 && !is_proven(value) {
                    (shortcut + 1).min(tuned::aspiration_reduction_limit())
                } else {
                    0
                };
            } else {
                return Ok(found(Bound::Exact));
            }
            aspiration.widen(value);
        }
    }

    fn record(&self, worker: &Worker, index: usize, line: Option<Line>, settles: bool) {
        let mut lines = self.lines.lock().unwrap_or_else(PoisonError::into_inner);
        let is_settled = &worker.shared.is_settled[index];
        if is_settled.load(Relaxed) {
            return;
        }
        let line = line.filter(|it| !self.moves[index].must_mate || it.score.0 > TABLE_WIN);
        let moves_the_floor = settles && line.is_some() && self.wanted.lines < self.moves.len();
        lines[index] = line;
        if moves_the_floor {
            let exact = lines.iter().flatten().filter(|line| line.bound == Bound::Exact);
            let mut values: Vec<i32> = exact.map(|line| line.score.0).collect();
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

/// A narrow window around the expected value is much cheaper than a wide one, and is widened as
/// often as it misses.
struct Aspiration {
    window: Window,
    /// Values at or below this are of no interest.
    floor: i32,
    delta: i32,
}

impl Aspiration {
    fn around(expected: i32, floor: i32, depth: i32) -> Self {
        // At low depths values swing too much for a narrow window to pay.
        let delta = if depth < tuned::aspiration_depth() || is_proven(expected) {
            2 * INFINITY
        } else {
            tuned::aspiration_window() + expected * expected / tuned::aspiration_value_divisor()
        };
        let (alpha, beta) = ((expected - delta).max(floor), (expected + delta).min(INFINITY));
        Self { window: Window { alpha, beta }, floor, delta }
    }

    /// After a search has given this value, outside the window.
    fn widen(&mut self, value: i32) {
        let Window { alpha, beta } = self.window;
        self.window = if value <= alpha {
            let beta = i32::midpoint(alpha, beta).max(alpha + 1);
            Window { alpha: (value - self.delta).max(self.floor), beta }
        } else {
            Window { alpha, beta: (value + self.delta).min(INFINITY) }
        };
        self.delta += self.delta * tuned::aspiration_growth_percent() / 100;
        self.delta = self.delta.min(2 * INFINITY);
    }
}
