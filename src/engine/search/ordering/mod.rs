//! The order in which a node tries its drops or moves.

mod history;
mod picker;
mod queue;

pub(super) use history::{History, PieceTo, Situation, history_bonus, nudge};
pub(super) use picker::{MovePicker, Scope};
