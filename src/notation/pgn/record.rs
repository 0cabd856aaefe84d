//! A game with everything that PGN says about it.

use std::time::SystemTime;

use shakmaty::{KnownOutcome, Move};

use super::tag;
use crate::rules::{Game, Outcome};

/// A game with its tags and notes. It prints as PGN.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    /// `Result`, `Variant`, `SetUp` and `FEN` are written from the other fields, never from here.
    pub tags: Vec<(String, String)>,
    /// The comment before the first move.
    pub preface: Option<String>,
    pub game: Game,
    /// By ply. It may be shorter than the game.
    pub annotations: Vec<Annotation>,
    pub result: Option<KnownOutcome>,
    /// Why the game ended: the comment before the result.
    pub ending: Option<String>,
}

/// What follows one move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Annotation {
    /// A numeric annotation glyph, such as 4 for a blunder.
    pub glyph: Option<u8>,
    pub comment: Option<String>,
    /// A legal line that could have been played in this move's place.
    pub variation: Vec<Move>,
    /// The words of each variation that was read, brackets included. They are kept, not played.
    pub sidelines: Vec<Vec<String>>,
}

impl Record {
    /// A record with no tags or notes, and the result that the rules give.
    pub(crate) fn new(game: Game) -> Self {
        let outcome = game.outcome();
        Self {
            tags: Vec::new(),
            preface: None,
            game,
            annotations: Vec::new(),
            result: outcome.map(Outcome::result),
            ending: outcome.map(|outcome| outcome.to_string()),
        }
    }

    pub(crate) fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    pub(crate) fn set_date_to_today(&mut self) {
        let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        self.set_tag("Date", now[.."YYYY-MM-DD".len()].replace('-', "."));
    }

    pub(crate) fn set_tag(&mut self, name: &str, value: impl Into<String>) {
        let name = tag::standard_name(name).unwrap_or(name);
        match self.tags.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = value.into(),
            None => self.tags.push((name.to_owned(), value.into())),
        }
    }
}
