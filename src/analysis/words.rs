//! Small pieces of English, and of JSON.

use tabiya_rules::Position;

/// As in "no pawns", "1 pawn" and "2 pawns".
pub fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}

/// The word must start with an ASCII letter.
pub fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}

/// What the side whose turn it is makes: a "drop" or a "move".
pub fn turn_noun(position: &Position) -> &'static str {
    if position.is_drop_phase() { "drop" } else { "move" }
}

/// A whole percentage, or a dash for none.
pub fn percent(share: Option<f64>) -> String {
    share.map_or_else(|| "-".to_owned(), |share| format!("{share:.0}%"))
}

/// How chess values are spelt, for `#[serde(serialize_with)]`.
#[allow(clippy::trivially_copy_pass_by_ref, reason = "serde passes references")]
pub(crate) mod json {
    use std::fmt::Display;

    use serde::Serializer;
    use shakmaty::{Bitboard, Move, Role, Square};
    use tabiya_rules::Position;
    use tabiya_rules::notation::{self, names};

    use crate::continuation::drop_name;

    pub fn text<S: Serializer>(value: &impl Display, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(value)
    }

    pub fn fen<S: Serializer>(position: &Position, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&notation::fen(position))
    }

    /// To be flattened: the field `drop` or `move`, as UCI writes it.
    pub(crate) fn drop_or_move<S: Serializer>(mv: &Move, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map([(if mv.is_put() { "drop" } else { "move" }, drop_name(*mv))])
    }

    pub fn squares<S: Serializer>(squares: &Bitboard, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(squares.into_iter().map(|square| square.to_string()))
    }

    pub fn arrows<S: Serializer>(arrows: &[(Square, Square)], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(arrows.iter().map(|(from, to)| [from.to_string(), to.to_string()]))
    }

    pub fn role<S: Serializer>(role: &Role, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(names::role(*role))
    }
}
