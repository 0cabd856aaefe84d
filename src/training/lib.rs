//! Makes training data and networks, for `tabiya learn` and for `tabiya-train`.

mod data;
pub mod fit;
mod folder;
mod gate;
mod improve;
mod learn;
mod scope;

use std::path::{Path, PathBuf};

use tabiya_engine::{Engine, EngineError, Options, STACK_BYTES};
use tabiya_files::rule_file::{self, LoadError};
use tabiya_rules::IllegalMove;

pub use data::games::OwnGames;
pub use data::openings::Openings;
pub use data::self_play::Recipe;
pub use data::{Sample, chunks};
#[cfg(feature = "teacher")]
pub use data::{play::RUN, play::TaughtGames, teacher::Teacher};
pub use folder::Folder;
pub use gate::Gate;
pub use improve::Cycle;
pub use learn::{Learning, Progress};
pub use scope::Scope;

/// Why training could not start or go on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {}", .0.display(), .1)]
    At(PathBuf, Box<dyn std::error::Error + Send + Sync>),
    #[error("damaged, or not a chunk")]
    NotAChunk,
    #[error("no chunks: a run's are in its numbered folders")]
    NoChunks,
    #[error("--setups names no data of `setup-data`")]
    NoSetups,
    #[error("the data folders hold samples of the other phase")]
    OtherPhase,
    #[error("the data folders hold too few samples")]
    TooFewSamples,
    #[error("this network has another purpose")]
    OtherPurpose,
    #[error("the network is larger already, and can only grow")]
    Shrinks,
    #[error("the layer stacks cannot read more units than the network is wide")]
    StacksTooWide,
    #[error("it does not fit its network")]
    Misfit,
    #[error("damaged, or left by a run with other settings")]
    OtherCheckpoint,
    #[error("give --exploit in all of a run, or in none of it")]
    ChangedOpponent,
    #[error("that is where the network would go: name it .toml")]
    NamedLikeItsNetwork,
    /// It names its file.
    #[error(transparent)]
    Write(std::io::Error),
    #[error(transparent)]
    Claim(#[from] tabiya_files::Error),
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Move(#[from] IllegalMove),
}

/// What a step of training comes to.
pub type Result<T = ()> = std::result::Result<T, Error>;

/// Runs the work on so many threads, or with `None` on one for each core.
pub fn with_threads<T: Send>(
    threads: Option<u16>,
    work: impl FnOnce() -> T + Send,
) -> std::io::Result<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0).into());
    Ok(pool.stack_size(STACK_BYTES).build().map_err(std::io::Error::other)?.install(work))
}

/// An engine for very short searches, with these networks in place of the built-in ones.
fn small_engine(network_files: &[PathBuf]) -> Result<Engine> {
    let networks = rule_file::load_networks(network_files)?;
    Ok(Engine::with_options(Options { hash_mb: 1, networks, ..Options::default() })?)
}

/// Replaces a file in one step, so that a kill or a full disk leaves the old one.
fn write_whole(path: &Path, bytes: &[u8]) -> Result {
    tabiya_files::write_whole(path, bytes).map_err(Error::Write)
}

fn at(path: &Path, cause: impl std::error::Error + Send + Sync + 'static) -> Error {
    Error::At(path.to_owned(), cause.into())
}
