//! One alpha-beta search over drops and moves.
//!
//! [`root`] runs the iterations and splits each over the [`threads`]. [`alpha_beta`] is a node, as
//! a list of steps, and each step is in [`play`] or [`drops`].

mod alpha_beta;
mod drops;
mod limits;
mod moves;
mod node;
mod ordering;
mod play;
mod report;
mod root;
mod tables;
mod threads;
mod time;
pub mod tunables;

pub use limits::{Clock, Control, Limits};
pub use moves::see_reaches;
pub use report::{Bound, Line, Report};
pub use root::Request;
pub(crate) use root::{Searcher, Wanted};
pub(crate) use tables::{Tablebases, TranspositionTable};
pub(crate) use threads::ThreadData;
