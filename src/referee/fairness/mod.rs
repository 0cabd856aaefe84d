//! Whether a game favours a colour, and the openings after which it does not.
//!
//! The arena plays the games. Here they are planned, measured and reported. What is measured
//! serialises as the JSON of `docs/measuring-fairness.md`.

mod candidates;
mod curve;
pub mod even;
mod measure;
mod plots;
pub mod report;
mod setups;
mod study;

pub use study::{Study, play};
