//! What ends a run, as opposed to one game.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use tabiya_rules::ArmyError;
use tabiya_rules::notation::pgn;

/// Why a run could not start or go on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("interrupted")]
    Interrupted,
    #[error("{}: {source}", .path.display())]
    File { path: PathBuf, source: io::Error },
    #[error("{}: {cause}", .path.display())]
    Content { path: PathBuf, cause: String },
    #[error("{command}: {cause}")]
    Program { command: String, cause: String },
    #[error(transparent)]
    Write(#[from] tabiya_files::Error),
    /// A write failed, and only the caller knows where to.
    #[error(transparent)]
    Output(io::Error),
    #[error("the army {0}: {1}")]
    Army(String, ArmyError),
    #[error(
        "{programs} programs at once need {needed} open files, and the limit is {limit}: \
         lower --concurrency, or raise `ulimit -n`"
    )]
    OpenFiles { programs: usize, needed: u64, limit: u64 },
    #[error("{0} setups in a row were unplayable or out of balance")]
    Unplayable(u32),
    #[error(
        "after {0} distinct setups the placer only repeats itself: raise --variety or --random-plies"
    )]
    OnlyRepeats(usize),
    #[error("{0}")]
    Run(String),
    /// Tabiya itself could not be started.
    #[error(transparent)]
    Engine(#[from] tabiya_engine::EngineError),
    /// Every opening of so many drops ends the game.
    #[error("no game goes on after {drops} drops: lower --drops")]
    NoOpening { drops: u32 },
    /// White's expected score is `best` after the most even of the candidates.
    #[error(
        "none of {candidates} openings is level, and White scores {:.0}% after the best: {}",
        100.0 * best,
        if *borrowed_network {
            "run `tabiya learn` on the rule file, since it has no network of its own"
        } else {
            "raise --drops, --even or --games"
        }
    )]
    NoLevelOpening { candidates: usize, best: f64, borrowed_network: bool },
}

/// Why a game that a run wrote cannot be counted.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Uncountable {
    #[error("it is empty")]
    Empty,
    #[error("it has no result")]
    NoResult,
    #[error("its {0} tag is missing or was changed")]
    Tag(&'static str),
    #[error("this game or setup is cut short: --resume makes it again")]
    CutShort,
    #[error("this is part of another run: the settings, seed or format differ")]
    OtherRun,
    #[error("a search for even openings has no shards")]
    NoShard,
    #[error("a drop's ranking is missing or was changed")]
    NoRanking,
    #[error(transparent)]
    Unreadable(#[from] pgn::Fault),
}

impl Error {
    /// For `map_err`: names the file that an operation failed on.
    pub(super) fn file(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::File { path: path.to_owned(), source }
    }

    /// For `map_err`: names the game of this index.
    pub(super) fn round(path: &Path, index: u64) -> impl Fn(Uncountable) -> Self {
        move |cause| Self::content(path, format!("round {}: {cause}", index + 1))
    }

    pub(super) fn content(path: &Path, cause: impl Display) -> Self {
        Self::Content { path: path.to_owned(), cause: cause.to_string() }
    }
}
