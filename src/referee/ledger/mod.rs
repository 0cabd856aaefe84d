//! The files that runs write. Each game or setup in them is stamped with its run and its index, so
//! the file itself is all that resuming and merging need.

mod entry;
mod origin;
mod stamp;
mod write;

pub(super) use entry::{Entry, entries};
pub(super) use origin::Origin;
pub(super) use stamp::{Kind, RunId, Stamp};
pub(super) use write::Ledger;
