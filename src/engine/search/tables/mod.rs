//! What the search looks up about a position.

mod correction;
mod prefetch;
mod syzygy;
mod transposition;

pub(super) use correction::CorrectionHistory;
pub(super) use prefetch::prefetch;
pub(crate) use syzygy::Tablebases;
pub(super) use transposition::Entry;
pub(crate) use transposition::TranspositionTable;
