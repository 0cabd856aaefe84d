//! Iterative deepening: search one ply deeper each time, until a limit is reached.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;

use super::mate_prover::{MateProver, Proof};
use super::split::{Finding, Iteration, RootMove};
use super::tablebase_ranking::TablebaseRanking;
use super::{Request, Wanted};
use crate::eval::value::{MAX_PLY, mate_in};
use crate::eval::{Score, Wdl};
use crate::search::node::Node;
use crate::search::threads::{Shared, Worker};
use crate::search::time::{Budget, Stability};
use crate::search::{Bound, Line, Report};

const MAX_DEPTH: u32 = MAX_PLY as u32 - 32;
const DEPTH_WITHOUT_MATE: u32 = 10;

pub(super) struct Deepening<'a> {
    pub request: Request<'a>,
    pub shared: &'a Shared<'a>,
    pub root: Node,
    /// The wanted ones first, best first.
    pub moves: Vec<RootMove>,
    pub ranking: TablebaseRanking,
    /// While `go mate` has no answer.
    pub prover: Option<MateProver<'a>>,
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
        let last_depth = limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH);
        for depth in 1..=last_depth {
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
            let is_proved = self.seek_mate(depth == MAX_DEPTH);
            on_iteration(self.report());
            if is_proved {
                break;
            }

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

    /// Gives the mate prover its turn, and says whether it has found the mate that was asked for.
    fn seek_mate(&mut self, is_last_turn: bool) -> bool {
        let is_needed = !self.has_asked_mate();
        let Some(prover) = self.prover.as_mut().filter(|_| is_needed) else { return false };
        match prover.take_turn(&self.root, is_last_turn) {
            Proof::Unfinished => {}
            Proof::NoMate => self.prover = None,
            Proof::Mate { plies, line } => {
                let (mv, value, depth) = (line[0], mate_in(plies), plies as i32);
                let finding =
                    Some(Finding { value, bound: Bound::Exact, line, depth, deepest_ply: plies });
                self.moves.retain(|root_move| root_move.mv != mv);
                self.moves.insert(0, RootMove { finding, ..RootMove::new(mv) });
                return true;
            }
        }
        false
    }

    fn has_asked_mate(&self) -> bool {
        let mates = Score(self.best_value()).mate_in().zip(self.request.limits.mate);
        mates.is_some_and(|(found, asked)| found > 0 && found as u32 <= asked)
    }

    /// Whether `go mate` has its answer, or more time on the clock could change nothing.
    fn has_its_answer(&self, depth: u32) -> bool {
        let (limits, mate) = (self.request.limits, Score(self.best_value()).mate_in());
        // Without the mate, the search still owes a sound move.
        let has_no_mate =
            limits.mate.is_some() && self.prover.is_none() && depth >= DEPTH_WITHOUT_MATE;
        let is_sure_mate = mate.is_some_and(|moves| depth >= 4 * moves.unsigned_abs() + 8);
        self.has_asked_mate()
            || has_no_mate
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
        let judged = |(_, finding): (_, &Finding)| {
            let standing = self.ranking.reconcile(finding.line[0], finding.value);
            (standing, self.line(finding, Score(standing.value())))
        };
        let mut lines: Vec<_> = wanted.map(judged).collect();
        lines.sort_by_key(|&(standing, _)| Reverse(standing));
        let lines: Vec<Line> = lines.into_iter().map(|(_, line)| line).collect();
        Report {
            depth: lines[0].depth,
            nodes: self.shared.nodes.get(),
            elapsed: self.shared.started.elapsed(),
            hashfull: self.shared.table.hashfull(),
            tablebase_hits: self.shared.tablebase_hits.get(),
            lines,
        }
    }

    fn line(&self, finding: &Finding, score: Score) -> Line {
        Line {
            moves: finding.line.clone(),
            score,
            bound: finding.bound,
            wdl: Wdl::of(score, self.request.game.rules().nearest_built_in(), &self.root.position),
            depth: finding.depth as u32,
            selective_depth: finding.deepest_ply as u32,
        }
    }
}
