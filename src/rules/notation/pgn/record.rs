//! A game with everything that PGN says about it.

use std::time::SystemTime;

use shakmaty::{KnownOutcome, Move};

use super::tag;
use crate::{Game, Outcome};

/// A game with its tags and notes. It prints as PGN.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The result, the variant, its rules and the start are written from the other fields alone.
    pub tags: Vec<(String, String)>,
    /// The comment before the first move.
    pub preface: Option<String>,
    /// The main line.
    pub game: Game,
    /// By ply. It may be shorter than the game.
    pub annotations: Vec<Annotation>,
    /// The rest of the moves as text, if the game was read only up to a bad one.
    pub unplayed: Option<String>,
    /// `None` if the game is unfinished.
    pub result: Option<KnownOutcome>,
    /// Why the game ended: the comment before the result.
    pub ending: Option<String>,
}

/// What follows one move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Annotation {
    /// Numeric annotation glyphs, such as 4 for a blunder. Marks like `?!` are read as these.
    pub glyphs: Vec<u8>,
    /// It holds any commands too, such as `[%clk 0:04:58]`.
    pub comment: Option<String>,
    /// What could have been played in this move's place.
    pub variations: Vec<Variation>,
}

/// A line in brackets.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variation {
    /// The comment before its first move.
    pub preface: Option<String>,
    /// As far as they are legal.
    pub moves: Vec<Move>,
    /// By ply. It may be shorter than the line.
    pub annotations: Vec<Annotation>,
    /// The rest of it as text, from the first word that is no legal move.
    pub unplayed: Option<String>,
}

impl Annotation {
    /// One with only a comment.
    pub fn commented(text: impl Into<String>) -> Self {
        Self { comment: Some(text.into()), ..Self::default() }
    }

    /// Puts the command first in the comment, in place of any of its name. `None` only removes.
    pub fn set_command(&mut self, name: &str, value: Option<&str>) {
        let others = self.comment_without(|known| known == name);
        self.comment = value.map(|value| format!("[%{name} {value}]"));
        append(&mut self.comment, &others.unwrap_or_default());
    }

    /// The value of the command of this name.
    pub fn command(&self, name: &str) -> Option<&str> {
        let piece = pieces(self.comment.as_deref()?).find(|it| command_name(it) == Some(name))?;
        Some(piece["[%".len() + name.len()..piece.len() - 1].trim())
    }

    /// The comment without its commands.
    pub fn prose(&self) -> Option<String> {
        self.comment_without(|_| true)
    }

    fn comment_without(&self, is_unwanted: impl Fn(&str) -> bool) -> Option<String> {
        let is_kept = |piece: &&str| !command_name(piece).is_some_and(&is_unwanted);
        let mut kept = None;
        pieces(self.comment.as_deref()?).filter(is_kept).for_each(|it| append(&mut kept, it));
        kept
    }
}

/// A comment, cut before and after each command.
fn pieces(mut comment: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = match comment.find("[%") {
            Some(0) => comment.find(']').map(|bracket| bracket + 1),
            start => start,
        };
        let piece;
        (piece, comment) = comment.split_at(end.unwrap_or(comment.len()));
        Some(piece).filter(|piece| !piece.is_empty())
    })
}

/// The name in `[%name value]`.
fn command_name(piece: &str) -> Option<&str> {
    piece.strip_prefix("[%")?.strip_suffix(']')?.split(' ').next()
}

impl Variation {
    /// A line with no notes.
    pub fn of(moves: impl Into<Vec<Move>>) -> Self {
        Self { moves: moves.into(), ..Self::default() }
    }

    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Record {
    /// A record with no tags or notes, and the result that the rules give.
    pub fn new(game: Game) -> Self {
        let outcome = game.outcome();
        Self {
            tags: Vec::new(),
            preface: None,
            game,
            annotations: Vec::new(),
            unplayed: None,
            result: outcome.map(Outcome::result),
            ending: outcome.map(|outcome| outcome.to_string()),
        }
    }

    /// Takes the result that is stated, or else the rules' own, unless that is a draw to be claimed.
    pub fn set_stated_result(&mut self, stated: Option<KnownOutcome>) {
        let forced = self.game.outcome().filter(|outcome| !outcome.needs_claim());
        self.result = stated.or(forced.map(Outcome::result));
    }

    /// A tag's value.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// By UTC.
    pub fn set_date_to_today(&mut self) {
        let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        self.set_tag("Date", now[.."YYYY-MM-DD".len()].replace('-', "."));
    }

    /// Adds a tag, or replaces its value.
    pub fn set_tag(&mut self, name: &str, value: impl Into<String>) {
        let name = tag::standard_name(name).unwrap_or(name);
        match self.tags.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = value.into(),
            None => self.tags.push((name.to_owned(), value.into())),
        }
    }
}

/// Line breaks in a comment are only where its writer's lines were full.
pub(super) fn append(comment: &mut Option<String>, text: &str) {
    for word in text.split_whitespace() {
        match comment {
            Some(comment) => comment.extend([" ", word]),
            None => *comment = Some(word.to_owned()),
        }
    }
}
