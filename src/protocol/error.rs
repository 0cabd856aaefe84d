//! Why a command is refused.

use std::fmt::{self, Display};

use tabiya_engine::EngineError;
use tabiya_files::rule_file::LoadError;
use tabiya_rules::notation::names::quoted;
use tabiya_rules::notation::{FenError, MoveError, UnknownVariant};

/// Why a command is refused. It prints as the sentence that the client gets.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum Error {
    #[error("unknown command {}: try help", quoted(.0))]
    UnknownCommand(String),
    #[error("unknown {0} {word}", word = quoted(.1))]
    Unknown(&'static str, String),
    #[error("{0} takes {1}, not {value}", value = quoted(.2))]
    BadValue(String, String, String),
    #[error("{0} {text}: expected {2}", text = quoted(.1))]
    Malformed(&'static str, String, &'static str),
    #[error("{0} needs a number")]
    NoNumber(String),
    #[error("{}: the line is over 1 MB", quoted(.0))]
    TooLong(String),
    #[error("a search with no limit is running: send stop first")]
    Busy,
    #[error("Castling After Drops must stay on: a side has castled in this game")]
    HasCastled,
    #[error("the last variant or position was refused")]
    NoPosition,
    #[error("{0}")]
    Illegal(String),
    #[error("genfens cannot use {}", quoted(.0))]
    Genfens(String),
    #[error("{0}{1}")]
    Variant(UnknownVariant, String),
    #[error("move {0} {token} ({code}): {2}", token = quoted(.1), code = .2.code())]
    Move(String, String, MoveError),
    #[error(transparent)]
    Fen(#[from] FenError),
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    Engine(#[from] EngineError),
}

impl Error {
    pub(crate) fn bad_value(name: impl Display, expected: impl Display, value: &str) -> Self {
        Self::BadValue(name.to_string(), expected.to_string(), value.to_owned())
    }
}

/// It prints as the `placeerror` line.
pub struct PlaceError {
    code: &'static str,
    sentence: String,
}

impl PlaceError {
    pub fn new(code: &'static str, sentence: impl Display) -> Self {
        Self { code, sentence: sentence.to_string() }
    }

    pub fn of_token((token, cause): (String, MoveError)) -> Self {
        Self::new(cause.code(), format_args!("{token}: {cause}"))
    }
}

impl Display for PlaceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "placeerror {} {}", self.code, self.sentence)
    }
}
