//! Iterative deepening: search one ply deeper each time, until a limit is reached.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;

use shakmaty::Move;

use super::split::{Finding, Iteration, RootMove};
use super::{Request, Wanted};
use crate::eval::value::{MAX_PLY, is_mate};
use crate::eval::{Score, Wdl};
use crate::search::node::Node;
use crate::search::threads::{Shared, Worker};
use crate::search::time::{Budget, Stability};
use crate::search::{Line, Report};

const MAX_DEPTH: u32 = MAX_PLY as u32 - 32;

pub(super) struct Deepening<'a> {
    pub request: Request<'a>,
    pub shared: &'a Shared<'a>,
    pub root: Node,
    /// The wanted ones first, best first.
    pub moves: Vec<RootMove>,
    pub table_values: Vec<(Move, i32)>,
}

impl Deepening<'_> {
    pub(super) fn run(
        mut self,
        workers: &mut [Worker],
        budget: Budget,
        on_iteration: &mut dyn FnMut(Report),
    ) -> Report {
        let Request { limits, control, wanted, .. } = self.request;
        let (mut stable_iterations, mut recent_value) = (0, self.best_value());
        let depth_for_mate = limits.mate.map(|moves| moves.saturating_mul(4).saturating_add(12));
        for depth in 1..=limits.depth.or(depth_for_mate).unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH) {
            let leader = self.moves[0].mv;
            let (findings, is_whole) =
                Iteration::run(workers, &self.root, &self.moves, depth as i32, wanted);
            self.shared.grace_nodes.store(0, Relaxed);
            // Part of an iteration can only name a best move, and only once the old one has a value.
            let names_a_best = wanted.lines == 1 && wanted.margin == 0 && findings[0].is_some();
            if is_whole || names_a_best {
                self.adopt(findings);
            }
            if !is_whole {
                break;
            }
            on_iteration(self.report());

            stable_iterations = if self.moves[0].mv == leader { stable_iterations + 1 } else { 0 };
            let stability = Stability {
                best_move_effort: self.moves[0].effort.load(Relaxed) as f64
                    / self.shared.nodes.get() as f64,
                stable_iterations,
                value_lost: recent_value - self.best_value(),
            };
            recent_value = i32::midpoint(recent_value, self.best_value());
            let is_done = self.has_its_answer(depth)
                || budget.is_spent(self.shared.started.elapsed(), stability);
            if self.shared.must_stop() || (is_done && !control.is_pondering()) {
                break;
            }
        }
        self.report()
    }

    fn best_value(&self) -> i32 {
        self.moves[0].finding.as_ref().map_or(0, |finding| finding.value)
    }

    /// Whether the mate asked for is found, or more time on the clock could change nothing.
    fn has_its_answer(&self, depth: u32) -> bool {
        let (limits, mate) = (self.request.limits, Score(self.best_value()).mate_in());
        let is_asked_mate =
            mate.zip(limits.mate).is_some_and(|(found, asked)| found > 0 && found as u32 <= asked);
        let is_sure_mate = mate.is_some_and(|moves| depth >= 4 * moves.unsigned_abs() + 8);
        is_asked_mate
            || (limits.clock.is_some() && (is_sure_mate || (self.moves.len() == 1 && depth >= 4)))
    }

    fn adopt(&mut self, findings: Vec<Option<Finding>>) {
        for (root_move, finding) in self.moves.iter_mut().zip(findings) {
            root_move.finding = finding;
        }
        self.moves.sort_by_key(|root_move| match &root_move.finding {
            Some(finding) => Reverse((1, i64::from(finding.value))),
            None => Reverse((0, root_move.effort.load(Relaxed) as i64)),
        });
    }

    fn report(&self) -> Report {
        let Wanted { lines, margin } = self.request.wanted;
        let findings =
            self.moves.iter().map_while(|root_move| root_move.finding.as_ref()).enumerate();
        let wanted = findings.take_while(|(rank, finding)| {
            *rank < lines || finding.value > self.best_value() - margin
        });
        let mut lines: Vec<Line> = wanted.map(|(_, finding)| self.line(finding)).collect();
        if !self.table_values.is_empty() {
            lines.sort_by_key(|line| Reverse(line.score));
        }
        Report {
            depth: lines[0].depth,
            nodes: self.shared.nodes.get(),
            elapsed: self.shared.started.elapsed(),
            hashfull: self.shared.table.hashfull(),
            tablebase_hits: self.shared.tablebase_hits.get(),
            lines,
        }
    }

    fn line(&self, finding: &Finding) -> Line {
        let from_tables = self.table_values.iter().find(|&&(mv, _)| mv == finding.line[0]);
        let score = Score(
            from_tables
                .filter(|_| !is_mate(finding.value))
                .map_or(finding.value, |&(_, value)| value),
        );
        Line {
            moves: finding.line.clone(),
            score,
            bound: finding.bound,
            wdl: Wdl::of(score, &self.root.position),
            depth: finding.depth as u32,
            selective_depth: finding.deepest_ply as u32,
        }
    }
}
