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
