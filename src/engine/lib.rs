//! The engine behind one typed API. It opens no file but Syzygy tables, and starts threads only
//! when its options ask for more than one.

#![warn(missing_docs)]

pub mod bench;
#[doc(hidden)]
pub mod eval;
mod options;
#[cfg_attr(not(target_family = "wasm"), path = "platform/native.rs")]
#[cfg_attr(target_family = "wasm", path = "platform/web.rs")]
mod platform;
mod pool;
#[doc(hidden)]
pub mod search;
mod skill;

use std::fmt;

use fastrand::Rng;
use tabiya_rules::{Game, Position};

pub use bench::{build_identity, build_summary};
pub use eval::file::NetworkError;
pub use eval::{Networks, Score, Wdl};
pub use options::{EngineError, Options, STACK_BYTES};
#[cfg(target_family = "wasm")]
pub use platform::input as host_input;
pub use pool::share_out;
pub use search::limits::{Clock, Control, Limits};
pub use search::report::{Bound, Line, Report};

use eval::Evaluator;
use eval::kernels::Kernel;
use search::split::Wanted;
use search::tablebases::Tablebases;
use search::worker::ThreadData;
use search::{EVERY_LINE, Request, Searcher};
use skill::Skill;

/// A searcher with its hash table, threads and options. Searches block the calling thread.
///
/// They may also use its stack: about 8 kB a ply, for up to 160 plies. Some threads have only
/// 1 or 2 MB, so give it 8 MB, as the engine gives its own.
pub struct Engine {
    options: Options,
    kernel: Kernel,
    searcher: Searcher,
    rng: Rng,
    warnings: Vec<String>,
    has_searched: bool,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("options", &self.options).finish_non_exhaustive()
    }
}

impl Engine {
    /// An engine with the default options.
    ///
    /// # Panics
    /// If not even the default hash table of 16 MB can be allocated.
    pub fn new() -> Self {
        Self::with_kernel(Kernel::fastest())
    }

    fn with_kernel(kernel: Kernel) -> Self {
        Self::bare(Options::default(), kernel).expect("out of memory")
    }

    /// The options must ask for nothing but a hash table and networks.
    fn bare(options: Options, kernel: Kernel) -> Result<Self, EngineError> {
        let searcher = Searcher {
            table: options.table(0)?,
            threads: vec![ThreadData::new(Evaluator::new(&options.networks, kernel))],
            tablebases: None,
            pool: None,
        };
        let (rng, warnings) = (Rng::new(), Vec::new());
        Ok(Self { options, kernel, searcher, rng, warnings, has_searched: false })
    }

    /// An engine with these options.
    pub fn with_options(options: Options) -> Result<Self, EngineError> {
        options.validate()?;
        let (hash_mb, networks) = (options.hash_mb, options.networks.clone());
        let mut engine =
            Self::bare(Options { hash_mb, networks, ..Options::default() }, Kernel::fastest())?;
        engine.configure(options)?;
        // Its pages are touched before a clock runs. Starting threads has done so already.
        if engine.searcher.pool.is_none() {
            engine.searcher.table.clear();
        }
        Ok(engine)
    }

    /// The options in force.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Takes all of these options or, on an error, none. Unchanged ones cost nothing.
    pub fn configure(&mut self, options: Options) -> Result<(), EngineError> {
        options.validate()?;
        let old = &self.options;
        let table =
            (options.hash_mb != old.hash_mb).then(|| options.table(old.hash_mb)).transpose()?;
        let pool = (options.threads != old.threads).then(|| options.pool()).transpose()?;

        self.warnings.clear();
        if options.syzygy_folders != old.syzygy_folders {
            self.searcher.tablebases =
                Tablebases::open(&options.syzygy_folders, &mut self.warnings);
        }
        if options.seed != old.seed {
            self.rng = if options.seed == 0 { Rng::new() } else { Rng::with_seed(options.seed) };
        }
        let must_forget = table.is_some() || pool.is_some() || options.networks != old.networks;
        if let Some(table) = table {
            self.searcher.table = table;
        }
        if let Some(pool) = pool {
            self.searcher.pool = pool;
        }
        self.options = options;
        if must_forget {
            let Searcher { table, threads, .. } = &mut self.searcher;
            table.clear();
            threads.clear();
            threads.resize_with(self.options.threads, || {
                ThreadData::new(Evaluator::new(&self.options.networks, self.kernel))
            });
            self.has_searched = false;
        }
        Ok(())
    }

    /// What the last [`configure`](Self::configure) accepted but could not use, such as a folder
    /// with no endgame tables.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Forgets all that earlier searches found.
    pub fn new_game(&mut self) {
        if self.has_searched {
            self.searcher.table.clear();
            self.searcher.threads.iter_mut().for_each(ThreadData::clear);
            self.has_searched = false;
        }
    }

    /// What the networks make of a position, without a search.
    pub fn evaluate(&mut self, position: &Position) -> Score {
        Score(self.evaluator().evaluate_afresh(position))
    }

    #[doc(hidden)]
    pub fn evaluator(&mut self) -> &mut Evaluator {
        &mut self.searcher.threads[0].evaluator
    }

    /// Finds the drop or move to play, calling `on_report` after each iteration.
    ///
    /// With one thread and no time limit, the same calls on a new engine give the same results.
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        mut on_report: impl FnMut(&Report) + Send,
    ) -> Report {
        let skill = Skill::new(&self.options, game.position());
        let (limits, shown) = (skill.cap_depth(limits), self.options.multi_pv);
        let wanted = Wanted { lines: shown, margin: skill.margin() };
        let mut report = self.run(game, &limits, control, wanted, &mut |mut report| {
            report.lines.truncate(shown);
            on_report(&report);
        });
        skill.shun_dead_ends(game.position(), &mut report.lines);
        skill.choose(&mut report.lines, &mut self.rng);
        report.lines.truncate(shown);
        report
    }

    /// Scores every legal drop or move at one depth, best first, at full strength. When it is
    /// stopped or reaches a limit, it returns the last whole ranking.
    pub fn rank(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        mut on_report: impl FnMut(&Report) + Send,
    ) -> Report {
        self.run(game, limits, control, Wanted { lines: EVERY_LINE, margin: 0 }, &mut |report| {
            on_report(&report);
        })
    }

    fn run(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        wanted: Wanted,
        on_iteration: &mut (dyn FnMut(Report) + Send),
    ) -> Report {
        self.has_searched = true;
        let move_overhead = self.options.move_overhead;
        self.searcher.search(Request { game, limits, control, wanted, move_overhead }, on_iteration)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use tabiya_rules::Variant;

    use super::*;

    #[test]
    fn with_its_flag_about_to_fall_the_engine_waits_for_no_other_thread() {
        let options = Options { threads: 2, ..Options::default() };
        let mut engine = Engine::with_options(options).unwrap();
        for (remaining, uses_the_pool) in [(60, false), (60_000, true)] {
            let clock = Some(Clock::new(Duration::from_millis(remaining), Duration::ZERO));
            let (game, limits) = (Game::new(Variant::Chess), Limits { clock, ..Limits::depth(1) });
            let mut places = Vec::new();
            engine.search(&game, &limits, &Control::new(), |_| {
                places.push(rayon::current_thread_index().is_some());
            });
            assert_eq!(places, [uses_the_pool]);
        }
    }
}
