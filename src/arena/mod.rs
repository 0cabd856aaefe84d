//! Matches and tournaments between engines, and the books of setups that they start from.
//!
//! Every game and setup has an index. Its start and its seeds follow from the run's seed and that
//! index alone, which is what lets a run be resumed, spread over threads, or cut into shards.

pub(crate) mod adjudication;
pub(crate) mod book;
pub(crate) mod contest;
mod error;
pub(crate) mod host;
pub(crate) mod inspection;
pub(crate) mod judge;
mod ledger;
pub(crate) mod limits;
pub(crate) mod merge;
pub(crate) mod placer;
pub(crate) mod player;
mod pool;
mod referee;
pub(crate) mod run;
pub(crate) mod schedule;
pub(crate) mod scoreboard;
pub(crate) mod scoresheet;
pub(crate) mod selfplay;
pub(crate) mod setups;
pub(crate) mod stats;

pub(crate) use error::Error;
pub(crate) use placer::FixedSetup;
