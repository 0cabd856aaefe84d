//! The root of a search: what it is asked, and how its threads set out.

mod aspiration;
mod iterative_deepening;
mod mate_prover;
mod split;
mod tablebase_ranking;

use std::time::{Duration, Instant};

use rayon::ThreadPool;
use shakmaty::Move;
use tabiya_rules::Game;

use super::node::Node;
use super::ordering::{MovePicker, Scope};
use super::threads::{Abdada, Counter, Shared, Worker};
use super::time::Budget;
use super::{Bound, Control, Limits, Report, Tablebases, ThreadData, TranspositionTable};
use iterative_deepening::Deepening;
use mate_prover::MateProver;
pub(crate) use split::Wanted;
use split::{Finding, RootMove};
use tablebase_ranking::TablebaseRanking;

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
pub struct Request<'a> {
    pub game: &'a Game,
    pub limits: &'a Limits,
    pub control: &'a Control,
    pub wanted: Wanted,
    pub move_overhead: Duration,
    /// The nodes that the first iteration may take, whatever the limits and the control say.
    pub grace_nodes: u64,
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
        let alternates = !game.position().is_drop_phase() || game.rules().drops().first.is_white();
        let asked_mate = limits.mate.filter(|_| alternates).map(|moves| (moves, choices.clone()));
        let ranking = TablebaseRanking::of(self.tablebases.as_ref(), game, &choices);
        let slower_wins = ranking.shortlist(&mut choices, request.wanted.lines);
        let budget = Budget::new(limits, game.position(), request.move_overhead);
        let wanted =
            Wanted { lines: request.wanted.lines.clamp(1, choices.len()), ..request.wanted };

        let pool = self.pool.as_ref().filter(|_| !budget.is_desperate);
        let threads = &mut self.threads[..pool.map_or(1, ThreadPool::current_num_threads)];

        self.table.start_search();
        let shared = Shared {
            table: &self.table,
            tablebases: self.tablebases.as_ref().filter(|_| !ranking.knows_progress),
            abdada: pool.map(|_| Abdada::new()),
            control,
            started,
            deadline: budget.hard,
            node_limit: limits.nodes.unwrap_or(u64::MAX),
            grace_nodes: request.grace_nodes.into(),
            nodes: Counter::new(0),
            tablebase_hits: Counter::new(ranking.hits()),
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
    let situation = workers[0].situation(root, 0, root.threats());
    for worker in &mut *workers {
        worker.data.frames[0].static_value = (!root.is_check).then_some(value);
        worker.data.frames[0].situation = situation;
    }
    let worker = &mut workers[0];
    let stored = worker
        .shared
        .table
        .probe(root.key, 0)
        .and_then(|entry| entry.best_move.unpack(&root.position));
    let mut picker = MovePicker::new(stored, Scope::All);
    let ordered =
        std::iter::from_fn(|| picker.next(worker.data, root, &situation, 0)).map(Into::into);
    let is_unrestricted = choices.len() == root.position.legal_moves().len();
    let chosen = ordered.filter(|mv| is_unrestricted || choices.contains(mv)).take(choices.len());
    let mut moves: Vec<RootMove> = chosen.map(RootMove::new).collect();
    moves[0].finding = Some(Finding {
        value,
        bound: Bound::Exact,
        line: vec![moves[0].mv],
        depth: 0,
        deepest_ply: 0,
    });
    moves
}
