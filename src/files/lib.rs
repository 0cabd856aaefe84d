//! How commands write users' files. docs/files.md states the rules.
//!
//! A command tells a [`Policy`] what it reads, and then claims each file that it means to write.
//! The [`Output`] that it gets holds the file's lock, and is the way to write it.

mod lock;
mod output;
mod policy;
mod progress;
pub mod rule_file;

use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;

pub use lock::Lock;
pub use output::{Appender, Draft, Output, open_to_append, write_whole};
pub use policy::{Content, Policy, SIGNATURE};
pub use progress::Progress;
pub use rule_file::LoadedRules;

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
    #[error("cannot replace {}: {source}. The result is in {}", .path.display(), .kept.display())]
    NotReplaced { path: PathBuf, kept: PathBuf, source: io::Error },
}

impl Error {
    /// For `map_err`: names the file that an operation failed on.
    pub fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::Io { path: path.to_owned(), source }
    }
}

/// One of several equal parts of a seeded run, as `--shard K/N` names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// The only part.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// Whether the game, setup or chunk of this index is in it.
    pub fn holds(self, index: u64) -> bool {
        index % self.count == self.index
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(k, n)| (k.parse::<u64>(), n.parse())) {
            Some((Ok(k), Ok(count))) if (1..=count).contains(&k) => {
                Ok(Self { index: k - 1, count })
            }
            _ => Err("write K/N, with K from 1 to N"),
        }
    }
}
