//! The value of a play-phase position, updated move by move.

mod refresh;
mod stack;
mod view;

use shakmaty::Board;

pub(crate) use stack::AccumulatorStack;
pub(crate) use view::INPUTS;
pub use view::{BUCKET_INPUTS, inputs};

pub(crate) const HEADS: usize = 8;

/// Each head serves positions with about as many men.
pub fn head(board: &Board) -> usize {
    (board.occupied().count() - 1) / 4
}
