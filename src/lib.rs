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

// Much of the private code serves only the front ends.
#![cfg_attr(not(feature = "server"), allow(dead_code, unused_imports))]

pub mod engine;
pub mod notation;
pub mod rules;

#[cfg(feature = "cli")]
mod analysis;
#[cfg(feature = "cli")]
mod arena;
mod eval;
#[cfg(feature = "cli")]
mod fairness;
#[cfg(feature = "cli")]
mod output;
#[cfg(feature = "cli")]
mod protocol;
mod search;
#[cfg(feature = "cli")]
mod shard;
#[cfg(feature = "server")]
mod web;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(any(all(test, feature = "server"), feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzz;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod training;

pub use shakmaty;
