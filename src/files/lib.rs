//! How commands write users' files. docs/files.md states the rules.
//!
//! A command tells a [`Policy`] what it reads, and then claims each file that it means to write.
//! The [`Output`] that it gets holds the file's lock, and is the way to write it.

mod lock;
mod output;
mod policy;
pub mod rule_file;
pub mod shard;

use std::io;
use std::path::{Path, PathBuf};

pub use lock::Lock;
pub use output::{Appender, Draft, Output, open_to_append, write_whole};
pub use policy::{Content, Policy, SIGNATURE};
pub use rule_file::LoadedRules;

/// Any error of a command, on its way to be printed.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;
/// What a command comes to.
pub type Fallible<T = ()> = Result<T, Failure>;

/// Why a file was not written.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum Error {
    #[error("cannot write {}: {source}", .path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("{flag} would {verb} {}: it is {role}", .path.display())]
    InUse { flag: &'static str, verb: &'static str, path: PathBuf, role: String },
    #[error("{flag} would {verb} {}, which {cause}: choose another name, or give --force", .path.display())]
    InTheWay { flag: &'static str, verb: &'static str, path: PathBuf, cause: &'static str },
    #[error("{} is what an unfinished run left: {advice}, or give --force to set it aside", .path.display())]
    Unfinished { path: PathBuf, advice: &'static str },
    #[error("another run is writing {}", .path.display())]
    Locked { path: PathBuf },
    #[error("{} has changed since this run began, so the result is in {}", .path.display(), .kept.display())]
    Changed { path: PathBuf, kept: PathBuf },
}

impl Error {
    /// For `map_err`: names the file that an operation failed on.
    pub fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::Io { path: path.to_owned(), source }
    }
}
