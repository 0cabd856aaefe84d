//! Ranking and review, which let other threads run and can be interrupted.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use shakmaty::Move;
use tabiya_analysis::{Analyst, AnalystPool, Effort, STOPPED};
use tabiya_engine::{Control, Engine, Limits, Networks, Options, STACK_BYTES};
use tabiya_report as report;
use tabiya_rules::Position;
use tabiya_rules::notation::pgn::Record;
use tabiya_rules::notation::{ScoreError, parse_uci};

use crate::rules::Rules;
use crate::value_error;

/// How often Python gets to handle its signals.
const POLL: Duration = Duration::from_millis(20);
/// So many drops are listed in a ranking's picture.
const PICTURED: usize = 10;

/// A start and the legal drops and moves since.
#[pyclass(frozen, module = "_tabiya.native")]
pub struct Game {
    game: tabiya_rules::Game,
    networks: Networks,
}

#[pymethods]
impl Game {
    /// `moves` are in UCI's notation, with spaces between them.
    #[new]
    fn new(rules: &Rules, fen: &str, chess960: bool, moves: &str) -> PyResult<Self> {
        let start = rules.position(fen, chess960)?.0;
        let mut game = tabiya_rules::Game::from_position(rules.0.rules, start);
        for token in moves.split_whitespace() {
            game.play(parse(game.position(), token)?).map_err(value_error)?;
        }
        Ok(Self { game, networks: rules.0.networks.clone() })
    }
}

fn parse(position: &Position, token: &str) -> PyResult<Move> {
    parse_uci(position, token).map_err(|cause| value_error(ScoreError::new(position, token, cause)))
}

/// How much to search, and with what.
#[pyclass(frozen, module = "_tabiya.native")]
pub struct Search {
    limits: Limits,
    options: Options,
    /// A `threading.Event`.
    stop: Option<Py<PyAny>>,
}

#[pymethods]
impl Search {
    #[new]
    fn new(
        seconds: Option<f64>,
        depth: Option<u32>,
        nodes: Option<u64>,
        threads: usize,
        hash_mb: usize,
        stop: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let movetime = seconds.map(Duration::try_from_secs_f64).transpose().map_err(value_error)?;
        let options = Options { threads, hash_mb, ..Options::default() };
        options.validate().map_err(value_error)?;
        Ok(Self { limits: Limits { depth, nodes, movetime, ..Limits::default() }, options, stop })
    }

    /// The JSON and the SVG of `tabiya analyse`. With nothing in `among`, it ranks everything.
    fn rank(&self, py: Python, game: &Game, among: &str) -> PyResult<(String, String)> {
        let (options, game) = (self.options_for(game), &game.game);
        if let Some(outcome) = game.outcome() {
            return Err(value_error(format!("the game is over: {outcome}")));
        }
        let among = among.split_whitespace().map(|token| parse(game.position(), token));
        let among = among.collect::<PyResult<Vec<_>>>()?;
        let effort = &self.effort(Effort::RANKING_NODES);
        self.run(py, |control| {
            let engine = &mut Engine::with_options(options).map_err(value_error)?;
            let analysis = Analyst { engine, effort, control }.analyse(game, &among, |_| {});
            let analysis = analysis.ok_or_else(|| PyRuntimeError::new_err(STOPPED))?;
            let json = report::json(&analysis).map_err(value_error)?;
            Ok((json, report::poster(&analysis, PICTURED).0))
        })
    }

    /// The JSON of one game of `tabiya review`. `result` is as in PGN.
    fn review(&self, py: Python, game: &Game, result: &str) -> PyResult<String> {
        let (options, effort) = (self.options_for(game), self.effort(Effort::NODES));
        let mut record = Record::new(game.game.clone());
        record.set_stated_result(result.parse().ok());
        self.run(py, |control| {
            let mut pool = AnalystPool::new(&options, effort, control).map_err(value_error)?;
            report::json(&pool.review_record(&record, |_| {})).map_err(value_error)
        })
    }
}

impl Search {
    fn options_for(&self, game: &Game) -> Options {
        Options { networks: game.networks.clone(), ..self.options.clone() }
    }

    fn effort(&self, usual_nodes: u64) -> Effort {
        let given = Some(self.limits.clone()).filter(Limits::is_bounded);
        Effort::new(given.unwrap_or(Limits::nodes(usual_nodes)))
    }

    /// The work gets a thread of its own, since Python's may have too little stack. The caller's
    /// waits without the interpreter's lock, and stops the work if a signal's handler raises.
    fn run<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&Control) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let control = &Control::new();
        let watch = |py: Python| -> PyResult<()> {
            if let Some(event) = &self.stop
                && event.call_method0(py, "is_set")?.is_truthy(py)?
            {
                control.stop();
            }
            py.check_signals()
        };
        watch(py)?;
        py.detach(|| {
            thread::scope(|scope| {
                let (alive, ended) = mpsc::channel::<()>();
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                let worker = builder.spawn_scoped(scope, move || {
                    let _alive = alive;
                    work(control)
                })?;
                while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                    // A daemon thread may be here while the interpreter shuts down.
                    let watched = Python::try_attach(watch);
                    watched.unwrap_or(Ok(())).inspect_err(|_| control.stop())?;
                }
                worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
            })
        })
    }
}
