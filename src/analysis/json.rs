//! How chess values are spelt in JSON, for `#[serde(serialize_with)]`.

// Serde hands every field over by reference.
#![allow(clippy::trivially_copy_pass_by_ref, reason = "serde passes references")]

use std::fmt::Display;

use serde::Serializer;
use shakmaty::{Bitboard, Color, Move, Role, Square};
use tabiya_rules::Position;
use tabiya_rules::notation::{self, names};

use super::continuation::drop_name;

pub fn text<S: Serializer>(value: &impl Display, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(value)
}

pub fn fen<S: Serializer>(position: &Position, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(&notation::fen(position))
}

/// To be flattened: the field `drop` or `move`, as UCI writes it.
pub(super) fn drop_or_move<S: Serializer>(mv: &Move, to: S) -> Result<S::Ok, S::Error> {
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

pub fn side<S: Serializer>(color: &Color, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(color.fold_wb("white", "black"))
}
