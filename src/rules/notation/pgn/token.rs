//! The pieces that a score is cut into.

use shakmaty::KnownOutcome;

use super::Fault;
use crate::notation::numbering::MoveNumber;

#[derive(Debug)]
pub enum Kind {
    Tag(String, String),
    /// A line of prose above a score.
    Title(String),
    Number(MoveNumber),
    /// Anything that should be a drop or a move.
    Word(String),
    Glyph(u8),
    Comment(String),
    Open,
    Close,
    End(Option<KnownOutcome>),
    Bad(Fault),
}

#[derive(Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub line: usize,
    /// How many line breaks lie between the token before and this one.
    pub breaks: usize,
    /// Within brackets, which may hold prose: the token as it stands, with the punctuation before it.
    pub written: String,
}
