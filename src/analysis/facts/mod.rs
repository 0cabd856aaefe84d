//! What a drop does on the board. Each fact is counted there; none is a guess at the engine's mind.

mod hanging;
mod king;
mod room;
#[cfg(test)]
mod tests;

use serde::{Serialize, Serializer};
use shakmaty::{Bitboard, Move};

use crate::rules::Position;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Fact {
    pub kind: Kind,
    /// A whole sentence.
    pub text: String,
    /// The squares that it is about.
    #[serde(serialize_with = "square_names")]
    pub squares: Bitboard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    /// A man hangs after the drop that did not before.
    Hangs,
    /// A man that hung no longer does.
    Saved,
    /// A man hangs, or a king is in check, in the finished setup.
    HangsInPlay,
    Shelter,
    Castling,
    Quota,
    /// A piece in hand is running out of squares.
    Room,
}

impl Fact {
    fn new(kind: Kind, squares: impl Into<Bitboard>, text: String) -> Self {
        Self { kind, text, squares: squares.into() }
    }
}

/// The facts about a legal drop, given the opponent's answer and the setup that they lead to.
pub(super) fn about(
    before: &Position,
    drop: Move,
    answer: Option<Move>,
    finished: Option<&Position>,
) -> Vec<Fact> {
    let after = before.after(drop);
    let mut facts = Vec::new();
    if after.is_drop_phase() {
        facts.extend(hanging::changes(before, &after));
    }
    facts.extend(finished.and_then(|finished| hanging::in_play(finished, &after)));
    facts.extend(king::shelter(before, &after));
    if let Some(setup) = before.setup() {
        facts.extend(king::castling(setup, &after, drop));
        facts.extend(room::quotas(setup, &after));
        facts.extend(room::squares(setup, &after, answer));
    }
    facts
}

#[allow(clippy::trivially_copy_pass_by_ref, reason = "serde passes references")]
fn square_names<S: Serializer>(squares: &Bitboard, to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(squares.into_iter().map(|square| square.to_string()))
}

/// As in "no pawns", "1 pawn" and "2 pawns".
fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}
