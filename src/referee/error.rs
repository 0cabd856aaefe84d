//! What ends a run, as opposed to one game.

use std::io;
use std::path::{Path, PathBuf};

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
            "run `tabiya learn` on the rule file, since its network was trained for other rules"
        } else {
            "raise --drops, --even or --games"
        }
    )]
    NoLevelOpening { candidates: usize, best: f64, borrowed_network: bool },
}

impl Error {
    /// For `map_err`: names the file that an operation failed on.
    pub(super) fn file(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::File { path: path.to_owned(), source }
    }

    pub(super) fn content(path: &Path, cause: impl Into<String>) -> Self {
        Self::Content { path: path.to_owned(), cause: cause.into() }
    }
}
