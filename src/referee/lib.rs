//! Matches and tournaments between engines, and the books of setups that they start from.
//!
//! Every game and setup has an index. Its start and its seeds follow from the run's seed and that
//! index alone, which is what lets a run be resumed, spread over threads, or cut into shards.

mod adjudication;
mod book;
mod contest;
mod error;
pub mod fairness;
mod host;
mod inspection;
mod limits;
mod merge;
mod placer;
mod player;
mod referee;
mod run;
mod run_file;
mod schedule;
mod scoreboard;
mod scoresheet;
mod selfplay;
mod setups;
pub mod stats;
mod theory;

pub use adjudication::{Adjudication, DrawRule, ResignRule, TablebaseRule};
pub use book::{BookSpec, Format, Openings};
pub use contest::Contest;
pub use error::Error;
pub use host::{Evaluation, Fault, Program, Protocol, SELF};
pub use inspection::{Finding, Inspection};
pub use limits::{LONGEST_TIME, parse_seconds, parse_time_control};
pub use merge::{Merged, merge};
pub use placer::{Habit, load_army};
pub use player::{Entrant, Judge, Placer};
pub use run::Run;
pub use schedule::{NewStart, Schedule, gauntlet, round_robin};
pub use scoreboard::{LiveGame, Progress, Scoreboard};
pub use scoresheet::{Files, Scoresheet, count_file};
pub use selfplay::{Samples, SelfPlay, Series, Starts, Thinking, Unit};
pub use setups::{Balance, Setups};
pub use theory::Survey;
