//! Iterative deepening: search one ply deeper each time, until a limit is reached.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use rayon::ThreadPool;
use shakmaty::Move;

use super::budget::{Budget, Doubt};
use super::crowd::Crowd;
use super::node::Node;
use super::picker::{Picker, Scope};
use super::root::{Finding, Iteration, RootMove};
use super::shared::{Counter, Shared};
use super::worker::Worker;
use super::{Bound, Control, Limits, Line, Memory, Report, Table, Tablebases, Wanted};
use crate::eval::value::{MAX_PLY, is_mate};
use crate::eval::{Score, Wdl};
use crate::rules::Game;

const MAX_DEPTH: u32 = MAX_PLY as u32 - 32;

/// What searches use, and what outlives them.
pub(crate) struct Resources {
    pub table: Table,
    pub tablebases: Option<Tablebases>,
    /// One for each worker.
    pub memories: Vec<Memory>,
    /// A thread for each worker. `None` with one, which uses the caller's.
    pub pool: Option<ThreadPool>,
}

/// What one search is to do.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub game: &'a Game,
    pub limits: &'a Limits,
    pub control: &'a Control,
    pub wanted: Wanted,
    pub move_overhead: Duration,
    /// The nodes that the first iteration may take, whatever the limits and the control say.
    pub grace_nodes: u64,
}

impl Resources {
    /// Calls `on_iteration` after each whole iteration. Reports have every wanted line.
    pub(crate) fn search(
        &mut self,
        request: Request,
        on_iteration: &mut (dyn FnMut(Report) + Send),
    ) -> Report {
        let started = Instant::now();
        let Request { game, limits, control, .. } = request;
        let mut choices = game.position().legal_moves().to_vec();
        if choices.iter().any(|mv| limits.search_moves.contains(mv)) {
            choices.retain(|mv| limits.search_moves.contains(mv));
        }
        if choices.is_empty() {
            return Report::default();
        }
        let table_values = self.consult_tablebases(request, &mut choices);
        let budget = Budget::new(limits, game.position(), request.move_overhead);
        let wanted =
            Wanted { lines: request.wanted.lines.clamp(1, choices.len()), ..request.wanted };

        let pool = self.pool.as_ref().filter(|_| !budget.is_desperate);
        let memories = &mut self.memories[..pool.map_or(1, ThreadPool::current_num_threads)];

        self.table.start_search();
        let shared = Shared {
            table: &self.table,
            tablebases: self.tablebases.as_ref().filter(|_| table_values.is_empty()),
            crowd: pool.map(|_| Crowd::new()),
            control,
            started,
            deadline: budget.hard,
            node_limit: limits.nodes.unwrap_or(u64::MAX),
            grace_nodes: request.grace_nodes.into(),
            nodes: Counter::new(0),
            tablebase_hits: Counter::new(table_values.len() as u64),
            is_settled: std::array::from_fn(|_| false.into()),
        };
        let keys = game.reversible_keys();
        let keys = &keys[keys.len().saturating_sub(101)..];
        let mut workers: Vec<Worker> =
            memories.iter_mut().map(|memory| Worker::new(&shared, memory, keys)).collect();
        let root = Node::root(game.position().clone(), keys.len() - 1);
        let moves = first_order(&mut workers, &root, &choices);
        let deepening = Deepening {
            request: Request { wanted, ..request },
            shared: &shared,
            root,
            moves,
            table_values,
        };
        let run = || deepening.run(&mut workers, budget, on_iteration);
        match pool {
            Some(pool) => pool.install(run),
            None => run(),
        }
    }

    /// The tables' value for each choice, if they have them. A lone best move is then sought only
    /// among those that keep the best result.
    fn consult_tablebases(&self, request: Request, choices: &mut Vec<Move>) -> Vec<(Move, i32)> {
        let tables = self.tablebases.as_ref().zip(request.game.position().chess());
        let Some(judged) = tables.and_then(|(tables, chess)| tables.judge_root(chess, choices))
        else {
            return Vec::new();
        };
        let values = choices.iter().zip(&judged).map(|(&mv, &(value, _))| (mv, value)).collect();
        if request.wanted.lines == 1 {
            let most = judged.iter().map(|&(_, merit)| merit).max();
            let mut merits = judged.iter().map(|&(_, merit)| merit);
            choices.retain(|_| merits.next() == most);
        }
        values
    }
}

/// The choices as an inner node would order them, each with the root's static value to fall back on.
fn first_order(workers: &mut [Worker], root: &Node, choices: &[Move]) -> Vec<RootMove> {
    let value = workers[0].evaluate(root);
    let situation = workers[0].situation(root, 0, Worker::threats(root));
    for worker in &mut *workers {
        worker.memory.frames[0].static_value = (!root.is_check).then_some(value);
        worker.memory.frames[0].situation = situation;
    }
    let worker = &mut workers[0];
    let stored = worker
        .shared
        .table
        .probe(root.key, 0)
        .and_then(|entry| entry.best_move.unpack(&root.position));
    let mut picker = Picker::new(stored, Scope::All);
    let ordered = std::iter::from_fn(|| picker.next(worker, root, &situation, 0));
    let is_unrestricted = choices.len() == root.position.legal_moves().len();
    let chosen = ordered.filter(|mv| is_unrestricted || choices.contains(mv)).take(choices.len());
    let mut moves: Vec<RootMove> =
        chosen.map(|mv| RootMove { mv, finding: None, effort: 0.into() }).collect();
    moves[0].finding = Some(Finding {
        value,
        bound: Bound::Exact,
        line: vec![moves[0].mv],
        depth: 0,
        deepest_ply: 0,
    });
    moves
}

struct Deepening<'a> {
    request: Request<'a>,
    shared: &'a Shared<'a>,
    root: Node,
    /// The wanted ones first, best first.
    moves: Vec<RootMove>,
    table_values: Vec<(Move, i32)>,
}

impl Deepening<'_> {
    fn run(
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
            let doubt = Doubt {
                best_move_effort: self.moves[0].effort.load(Relaxed) as f64
                    / self.shared.nodes.get() as f64,
                stable_iterations,
                value_lost: recent_value - self.best_value(),
            };
            recent_value = i32::midpoint(recent_value, self.best_value());
            let is_done =
                self.has_its_answer(depth) || budget.is_spent(self.shared.started.elapsed(), doubt);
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
