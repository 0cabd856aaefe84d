//! A chess engine for games that start on an empty board.

mod analysis;
mod arena;
pub mod notation;
pub mod rules;

#[doc(hidden)]
pub mod cli;

pub use shakmaty;
