//! A chess engine for games that start on an empty board.
//!
//! In Random Opening Chess and Equinox chess the players take turns dropping all 32 pieces, then
//! play chess. [`rules`] knows both phases, [`notation`] reads and writes them, and [`engine`]
//! searches them. Boards, squares and moves are those of [`shakmaty`]; a drop is a `Move::Put`.
//!
//! ```
//! use tabiya::engine::{Control, Engine, Limits};
//! use tabiya::notation;
//! use tabiya::rules::{Game, Variant};
//!
//! let mut game = Game::new(Variant::RandomOpening);
//! notation::play_score(&mut game, "1. e4 Nc6")?;
//!
//! let ranking = Engine::new().rank(&game, &Limits::depth(2), &Control::new(), |_| {});
//! for line in &ranking.lines[..3] {
//!     println!("{} {}", notation::san(game.position(), line.moves[0]), line.score);
//! }
//! # Ok::<(), notation::ScoreError>(())
//! ```

pub mod engine;
pub mod notation;
pub mod rules;

mod analysis;
mod arena;
mod eval;
mod output;
mod protocol;
mod search;
mod shard;
mod web;

#[doc(hidden)]
pub mod cli;
#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzz;
#[cfg(feature = "training")]
#[doc(hidden)]
pub mod training;

pub use shakmaty;
