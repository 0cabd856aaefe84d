//! Ranks, judges and explains drops and moves, and studies armies and files of games.
//!
//! An [`Analyst`] answers one question, and an [`AnalystPool`] many at once. Both block while they
//! search, and end early when their `Control` is stopped. What they return serialises as the JSON
//! of `docs/analysis.md`.

#![warn(missing_docs)]

mod analyst;
pub mod army;
mod cause;
mod continuation;
mod effort;
pub mod estimate;
mod evaluation;
mod explorer;
mod facts;
mod finish;
pub mod heat;
mod players;
mod pool;
mod puzzles;
mod ranking;
mod review;
pub mod theory;
mod turn;
mod verdict;
mod why;
pub mod words;

pub use analyst::{Analyst, Candidate, Judgement};
pub use cause::{Cause, CauseKind};
pub use continuation::{Continuation, drop_name};
pub use effort::Effort;
pub use evaluation::{Cost, Evaluation, tenths};
pub use explorer::{Branch, Explored, Explorer, Results};
pub use facts::{Fact, Kind as FactKind};
pub use finish::Finish;
pub use heat::HeatMap;
pub use players::{Favourite, Habit, Player, Players, player_key, player_name};
pub use pool::AnalystPool;
pub use puzzles::{Puzzle, Puzzles};
pub use ranking::Analysis;
pub use review::{Decision, Review, Tallies, review};
pub use turn::Turn;
pub use verdict::{Tally, Verdict};
pub use why::Why;
use words::json;

/// What to tell a user when an analysis gives `None`.
pub const STOPPED: &str = "the search was stopped before it had a result";
