//! Ranks, judges and explains drops and moves, and studies armies and files of games.
//!
//! An [`Analyst`] answers one question, and an [`AnalystPool`] many at once. Both block while they search,
//! and end early when their `Control` is stopped. What they return serialises as the JSON of
//! `docs/analysis.md`.

mod analyst;
pub mod army;
pub mod continuation;
mod decision;
mod effort;
pub mod estimate;
pub mod evaluation;
pub mod explorer;
mod facts;
mod finish;
pub mod heat;
mod json;
mod judge;
pub mod players;
mod pool;
pub mod puzzles;
mod ranking;
mod review;
pub mod verdict;
pub mod why;
pub mod words;

pub use analyst::Analyst;
pub use continuation::Continuation;
pub use decision::Decision;
pub use effort::Effort;
pub use evaluation::{Candidate, Evaluation, tenths};
pub use explorer::{Explorer, Results};
pub use facts::{Fact, Kind as FactKind};
pub use heat::HeatMap;
pub use players::{Players, player_key, player_name};
pub use pool::AnalystPool;
pub use puzzles::Puzzles;
pub use ranking::Analysis;
pub use review::{Review, Tallies, Turn};
pub use verdict::Verdict;

/// What to tell a user when an analysis gives `None`.
pub const STOPPED: &str = "the search was stopped before it had a result";
