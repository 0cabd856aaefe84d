//! Ranks, judges and explains drops and moves, and studies armies and files of games.
//!
//! An [`Analyst`] answers one question, and a [`Panel`] many at once. Both block while they search,
//! and end early when their `Control` is stopped. What they return serialises as the JSON of
//! `docs/analysis.md`, and [`report`] writes it out for people.

mod analyst;
pub(crate) mod army;
mod continuation;
mod decision;
mod effort;
mod evaluation;
mod explorer;
mod facts;
mod finish;
mod heat;
mod json;
mod judge;
mod panel;
pub(crate) mod picture;
mod players;
mod puzzles;
mod ranking;
pub(crate) mod report;
mod review;
mod verdict;
mod why;
pub(crate) mod words;

pub(crate) use analyst::Analyst;
pub(crate) use continuation::Continuation;
pub(crate) use decision::Decision;
pub(crate) use effort::Effort;
pub(crate) use evaluation::{Candidate, Evaluation, tenths};
pub(crate) use explorer::{Explorer, Results};
pub(crate) use facts::{Fact, Kind as FactKind};
pub(crate) use heat::HeatMap;
pub(crate) use panel::Panel;
pub(crate) use players::Players;
pub(crate) use puzzles::Puzzles;
pub(crate) use ranking::Analysis;
pub(crate) use review::{Review, Tallies, Turn};
pub(crate) use verdict::Verdict;

/// What to tell a user when an analysis gives `None`.
pub(crate) const STOPPED: &str = "the search was stopped before it had a result";
