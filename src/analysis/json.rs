//! How chess values are spelt in JSON, for `#[serde(serialize_with)]`.

// Serde hands every field over by reference.
#![allow(clippy::trivially_copy_pass_by_ref, reason = "serde passes references")]

use std::fmt::Display;

use serde::Serializer;
use shakmaty::{Color, Move, Role};

use super::continuation::drop_name;
use crate::notation::{self, names};
use crate::rules::Position;

pub(super) fn text<S: Serializer>(value: &impl Display, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(value)
}

pub(super) fn fen<S: Serializer>(position: &Position, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(&notation::fen(position))
}

pub(super) fn drop<S: Serializer>(drop: &Move, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(&drop_name(*drop))
}

pub(super) fn role<S: Serializer>(role: &Role, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(names::role(*role))
}

pub(super) fn side<S: Serializer>(color: &Color, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(color.fold_wb("white", "black"))
}
