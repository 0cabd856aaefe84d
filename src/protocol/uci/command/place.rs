//! The `place` commands, and how one is refused.

use std::fmt;

use shakmaty::Role;
use tabiya_rules::notation::MoveError;
use tabiya_rules::notation::names::{self, quoted};

use super::go::{self, Go};
use super::words::split_word;
use crate::uci::job::Ticket;

const AUTO_MILLISECONDS: u64 = 100;
const RANK_MILLISECONDS: u64 = 500;

pub enum Command {
    /// The name is looked up when its turn comes, since a rule file may be loaded before then.
    New(Option<String>),
    Drops(String),
    Undo(usize),
    List(Option<Role>),
    Fen,
    Show,
    Go(Box<Go>),
    Auto(Box<Go>),
    /// The pieces and drops to rank, or none for all.
    Rank(Vec<String>, Box<Go>),
}

/// It prints as the `placeerror` line.
pub(crate) struct Refusal {
    code: &'static str,
    sentence: String,
}

impl Refusal {
    pub fn new(code: &'static str, sentence: impl fmt::Display) -> Self {
        Self { code, sentence: sentence.to_string() }
    }

    pub(crate) fn of_token((token, cause): (String, MoveError)) -> Self {
        Self::new(cause.code(), format_args!("{token}: {cause}"))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "placeerror {} {}", self.code, self.sentence)
    }
}

impl Command {
    pub(super) fn parse(text: &str) -> Result<Self, Refusal> {
        let (verb, rest) = split_word(text);
        let expected = |what: &str| {
            Refusal::new("syntax", format_args!("place {verb} takes {what}, not {}", quoted(rest)))
        };
        let limits = |text| Go::parse(text).map_err(|cause| Refusal::new("syntax", cause));
        Ok(match (verb, rest) {
            ("", _) => {
                return Err(Refusal::new("syntax", "place needs a drop or a subcommand: try help"));
            }
            ("new", "") => Self::New(None),
            ("new", name) => Self::New(Some(name.to_owned())),
            ("undo", "") => Self::Undo(1),
            ("undo", count) => {
                Self::Undo(count.parse().map_err(|_| expected("a number of drops"))?)
            }
            ("list", "") => Self::List(None),
            ("list", piece) => Self::List(Some(
                names::parse_role(piece).ok_or_else(|| expected("a piece such as N"))?,
            )),
            ("fen", "") => Self::Fen,
            ("show", "") => Self::Show,
            ("fen" | "show", _) => return Err(expected("nothing more")),
            ("go", _) => Self::Go(limits(rest)?.into()),
            ("auto", _) => Self::Auto(limits(rest)?.or_movetime(AUTO_MILLISECONDS).into()),
            ("rank", mut rest) => {
                let mut subjects = Vec::new();
                while let (word, after) = split_word(rest)
                    && !word.is_empty()
                    && !go::is_keyword(word)
                {
                    subjects.push(word.to_owned());
                    rest = after;
                }
                Self::Rank(subjects, limits(rest)?.or_movetime(RANK_MILLISECONDS).into())
            }
            _ => Self::Drops(text.to_owned()),
        })
    }

    pub(super) fn ticket(&self) -> Option<&Ticket> {
        match self {
            Self::Go(go) | Self::Auto(go) | Self::Rank(_, go) => Some(&go.ticket),
            _ => None,
        }
    }

    pub(crate) fn only_looks(&self) -> bool {
        matches!(self, Self::List(_) | Self::Fen | Self::Show)
    }
}
