//! Matches and tournaments between engines, and the books of setups that they start from.
//!
//! Every game and setup has an index. Its start and its seeds follow from the run's seed and that
//! index alone, which is what lets a run be resumed, spread over threads, or cut into shards.

pub mod adjudication;
pub mod book;
pub mod contest;
mod error;
pub mod fairness;
pub mod host;
pub mod inspection;
pub mod limits;
pub mod merge;
pub mod placer;
pub mod player;
mod referee;
pub mod run;
mod run_file;
pub mod schedule;
pub mod scoreboard;
pub mod scoresheet;
pub mod selfplay;
pub mod setups;
pub mod stats;

pub use error::Error;
