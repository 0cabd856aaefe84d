//! Why a request is refused.

use serde_json::{Value, json};
use shakmaty::Color;
use tabiya_analysis::STOPPED;
use tabiya_engine::EngineError;
use tabiya_rules::notation::names::{excerpt, quoted, side};
use tabiya_rules::notation::pgn::Fault;
use tabiya_rules::notation::rule_file::RuleFileError;
use tabiya_rules::notation::{FenError, MoveError, UnknownVariant};
use tabiya_rules::{Outcome, Variant};

/// Why a request is refused, in words for the user.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each has its message")]
pub enum Error {
    #[error("there is nothing at {}", quoted(.0))]
    NoRoute(String),
    #[error("bad request: {0}")]
    Malformed(#[from] serde_json::Error),
    #[error(transparent)]
    Variant(#[from] UnknownVariant),
    #[error(transparent)]
    Rules(#[from] RuleFileError),
    #[error(transparent)]
    Fen(#[from] FenError),
    #[error(transparent)]
    Pgn(#[from] Fault),
    #[error("{}: {reason}", excerpt(.token))]
    Move { token: String, error: MoveError, reason: String },
    #[error("{} is no {what}", quoted(.text))]
    Syntax { text: String, what: &'static str },
    #[error("the text is larger than {} MB", crate::LARGEST_BODY >> 20)]
    TooLarge,
    #[error("a move must come after the one that it follows")]
    Orphan,
    #[error("a game has {0} plies at most")]
    TooLong(usize),
    #[error("the effort is from 0 to {0}")]
    Effort(u32),
    #[error("the level must be from 1 to {0}")]
    Level(usize),
    #[error("the game is over: {0}")]
    Over(Outcome),
    #[error("the game has no drop or move to judge")]
    NothingToJudge,
    #[error("{0}")]
    Army(tabiya_rules::ArmyError),
    #[error("in chess no army is placed")]
    NoDrops,
    #[error("{} places no army in this game", side(*.0))]
    NoArmy(Color),
    #[error("{} has not finished placing", side(*.0))]
    StillPlacing(Color),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error("{STOPPED}")]
    Stopped,
}

impl Error {
    /// A word for programs. It is `internal` unless the request is at fault.
    pub fn code(&self) -> &'static str {
        match self {
            Self::NoRoute(_) => "not-found",
            Self::Malformed(_) => "request",
            Self::Variant(_) | Self::NoDrops => "variant",
            Self::Rules(_) => "rules",
            Self::Fen(_) => "fen",
            Self::Pgn(Fault::TooDeep | Fault::TooManyTags)
            | Self::TooLarge
            | Self::TooLong(_)
            | Self::Effort(_) => "limit",
            Self::Pgn(fault) => fault.code(),
            Self::Move { error, .. } => error.code(),
            Self::Syntax { .. } | Self::Orphan => "syntax",
            Self::Level(_) => "level",
            Self::Over(_) => "over",
            Self::NothingToJudge | Self::NoArmy(_) | Self::StillPlacing(_) => "phase",
            Self::Army(_) => "army",
            Self::Engine(_) | Self::Stopped => "internal",
        }
    }

    /// What the page is told, with a rule file's line, or the variants that the user could choose.
    pub fn event(&self) -> Value {
        let mut error = json!({ "code": self.code(), "message": self.to_string() });
        match self {
            Self::Rules(fault) => error["line"] = fault.line().into(),
            Self::Pgn(Fault::MissingVariant(all)) => {
                error["variants"] = all.iter().map(Variant::to_string).collect();
            }
            _ => {}
        }
        json!({ "error": error })
    }
}
