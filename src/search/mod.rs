//! One alpha-beta search over drops and moves.
//!
//! [`deepen`] drives the iterations, [`root`] splits each one over the workers, and [`alpha_beta`]
//! searches below the root.

mod alpha_beta;
mod budget;
mod correction;
mod crowd;
mod deepen;
mod frame;
mod history;
mod learning;
mod limits;
mod move_loop;
mod moves;
mod node;
mod picker;
mod prefetch;
mod query;
mod quiescence;
mod report;
mod root;
mod selectivity;
mod shared;
mod table;
mod tablebase;
pub(crate) mod tunables;
mod worker;

pub(crate) use deepen::{Request, Resources};
pub use limits::{Clock, Control, Limits};
pub use report::{Bound, Line, Report};
pub(crate) use root::Wanted;
pub(crate) use table::Table;
pub(crate) use tablebase::Tablebases;
pub(crate) use worker::Memory;
