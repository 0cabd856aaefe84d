//! One alpha-beta search over drops and moves.
//!
//! This file runs the iterations, and `split` shares each among the workers. `alpha_beta` is a
//! node, as a list of steps, which are in `pruning`, `depth` and `quiescence`.

mod alpha_beta;
mod depth;
mod history;
pub(crate) mod limits;
mod mate_prover;
mod moves;
mod node;
mod picker;
mod pruning;
mod quiescence;
pub(crate) mod report;
mod see;
mod shared;
pub(crate) mod split;
pub(crate) mod tablebases;
mod time;
pub(crate) mod transposition;
pub mod tunables;
pub(crate) mod worker;

pub use see::see_reaches;

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rayon::ThreadPool;
use shakmaty::Move;
use tabiya_rules::Game;

use crate::eval::value::{MAX_PLY, mate_in};
use crate::eval::{Score, Wdl};
use crate::platform::Instant;
use limits::{Control, Limits};
use mate_prover::{MateProver, Proof};
use node::Node;
use picker::{MovePicker, Scope};
use report::{Line, Report};
use shared::{Abdada, Counter, Shared};
use split::{Iteration, RootMove, Wanted};
use tablebases::{TablebaseRanking, Tablebases};
use time::{Budget, Stability};
use transposition::TranspositionTable;
use worker::{ThreadData, Worker};

/// As the lines that are wanted, it asks for a ranking.
pub(crate) const EVERY_LINE: usize = usize::MAX;

/// What searches use, and what outlives them.
pub(crate) struct Searcher {
    pub table: TranspositionTable,
    pub tablebases: Option<Tablebases>,
    /// One for each worker.
    pub threads: Vec<ThreadData>,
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
}

impl Searcher {
    /// Calls `on_iteration` after each whole iteration. Reports have every wanted line.
    pub fn search(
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
        // The prover counts on alternating turns.
        let alternates = game.position().setup().is_none_or(tabiya_rules::Setup::alternates);
        let asked_mate = limits.mate.filter(|_| alternates).map(|moves| (moves, choices.clone()));
        let ranking = TablebaseRanking::of(self.tablebases.as_ref(), game, &choices);
        let slower_wins = ranking.shortlist(&mut choices, request.wanted.lines);
        let budget = Budget::new(limits, game.position(), request.move_overhead);
        let wanted =
            Wanted { lines: request.wanted.lines.clamp(1, choices.len()), ..request.wanted };

        let pool = self.pool.as_ref().filter(|_| !budget.is_desperate);
        let threads = &mut self.threads[..pool.map_or(1, ThreadPool::current_num_threads)];

        // A move is needed at once, but a ranking is worth nothing until it is whole.
        let asked = request.wanted.lines;
        let grace_nodes = if asked == EVERY_LINE { 1_000_000 } else { 2000 * asked.min(4) as u64 };
        self.table.start_search();
        let shared = Shared {
            table: &self.table,
            tablebases: self.tablebases.as_ref().filter(|_| !ranking.knows_progress),
            abdada: pool.map(|_| Abdada::new()),
            control,
            started,
            deadline: budget.hard,
            node_limit: limits.nodes.unwrap_or(u64::MAX),
            grace_nodes: grace_nodes.into(),
            nodes: Counter(0.into()),
            tablebase_hits: Counter(ranking.hits().into()),
            is_settled: std::array::from_fn(|_| false.into()),
        };
        let keys = game.reversible_keys();
        let keys = &keys[keys.len().saturating_sub(101)..];
        let root = Node::root(game.position().clone(), keys.len() - 1);
        let mut workers: Vec<Worker> =
            threads.iter_mut().map(|data| Worker::new(&shared, data, &root, keys)).collect();
        let mut moves = first_order(&mut workers, &root, &choices);
        moves.extend(
            slower_wins.into_iter().map(|mv| RootMove { must_mate: true, ..RootMove::new(mv) }),
        );
        let deepening = Deepening {
            request: Request { wanted, ..request },
            shared: &shared,
            root,
            moves,
            ranking,
            prover: asked_mate.map(|(moves, among)| MateProver::new(&shared, game, among, moves)),
        };
        let run = || deepening.run(&mut workers, budget, on_iteration);
        match pool {
            Some(pool) => pool.install(run),
            None => run(),
        }
    }
}

/// The choices as an inner node would order them, each with the root's static value to fall back on.
fn first_order(workers: &mut [Worker], root: &Node, choices: &[Move]) -> Vec<RootMove> {
    let value = workers[0].evaluate(root);
    let context = workers[0].context(root, 0, root.threats());
    for worker in &mut *workers {
        worker.data.frames[0].static_value = (!root.is_check).then_some(value);
        worker.data.frames[0].context = context;
    }
    let worker = &mut workers[0];
    let entry = worker.shared.table.probe(root.key, 0);
    let stored = entry.and_then(|entry| entry.best_move.unpack(&root.position));
    let mut picker = MovePicker::new(stored, Scope::All);
    let ordered =
        std::iter::from_fn(|| picker.next(worker.data, root, &context, 0)).map(Into::into);
    let is_unrestricted = choices.len() == root.position.legal_moves().len();
    let chosen = ordered.filter(|mv| is_unrestricted || choices.contains(mv)).take(choices.len());
    let mut moves: Vec<RootMove> = chosen.map(RootMove::new).collect();
    moves[0].line = Some(Line::exact(vec![moves[0].mv], value, 0));
    moves
}

const MAX_DEPTH: u32 = MAX_PLY as u32 - 32;
const DEPTH_WITHOUT_MATE: u32 = 10;

struct Deepening<'a> {
    request: Request<'a>,
    shared: &'a Shared<'a>,
    root: Node,
    /// The wanted ones first, best first.
    moves: Vec<RootMove>,
    ranking: TablebaseRanking,
    /// While `go mate` has no answer.
    prover: Option<MateProver<'a>>,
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
        let last_depth = limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH);
        for depth in 1..=last_depth {
            let leader = self.moves[0].mv;
            let (lines, is_whole) =
                Iteration::run(workers, &self.root, &self.moves, depth as i32, wanted);
            self.shared.grace_nodes.store(0, Relaxed);
            // Part of an iteration can only name a best move, and only once the old one has a value.
            let names_a_best = wanted.lines == 1 && wanted.margin == 0 && lines[0].is_some();
            if is_whole || names_a_best {
                self.adopt(lines);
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
        self.moves[0].line.as_ref().map_or(0, |line| line.score.0)
    }

    /// Gives the mate prover its turn, and says whether it has found the mate that was asked for.
    fn seek_mate(&mut self, is_last_turn: bool) -> bool {
        let is_needed = !self.has_asked_mate();
        let Some(prover) = self.prover.as_mut().filter(|_| is_needed) else { return false };
        match prover.take_turn(&self.root, is_last_turn) {
            Proof::Unfinished => {}
            Proof::NoMate => self.prover = None,
            Proof::Mate { plies, line } => {
                let (mv, line) = (line[0], Some(Line::exact(line, mate_in(plies), plies as u32)));
                self.moves.retain(|root_move| root_move.mv != mv);
                self.moves.insert(0, RootMove { line, ..RootMove::new(mv) });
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

    fn adopt(&mut self, lines: Vec<Option<Line>>) {
        for (root_move, line) in self.moves.iter_mut().zip(lines) {
            root_move.line = line;
        }
        self.moves.sort_by_key(|root_move| match &root_move.line {
            Some(line) => Reverse((1, i64::from(line.score.0))),
            None => Reverse((0, root_move.effort.load(Relaxed) as i64)),
        });
    }

    fn report(&self) -> Report {
        let (Wanted { lines: least, margin }, game) = (self.request.wanted, self.request.game);
        let searched = self.moves.iter().map_while(|root_move| root_move.line.as_ref()).enumerate();
        let wanted = searched
            .take_while(|(index, it)| *index < least || it.score.0 > self.best_value() - margin);
        let mut lines: Vec<Line> = wanted.map(|(_, line)| line.clone()).collect();
        let rank = |line: &Line| self.ranking.reconcile(line.moves[0], line.score.0);
        lines.sort_by_key(|line| Reverse(rank(line)));
        for line in &mut lines {
            line.score = Score(rank(line).value);
            line.wdl = Wdl::of(line.score, game.rules().nearest_built_in(), game.position());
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
}
