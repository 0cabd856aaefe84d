//! What a position is worth, in either phase.
//!
//! One network values the play phase, and one for each variant values an unfinished setup and
//! orders its drops. All of them score for the side to move, in the same units.

mod evaluator;
pub(crate) mod file;
pub(crate) mod kernels;
pub(crate) mod learned;
pub(crate) mod network;
mod networks;
pub(crate) mod play;
mod purpose;
mod score;
pub(crate) mod setup;
pub(crate) mod value;
mod wdl;
mod wdl_fit;

pub(crate) use evaluator::Evaluator;
pub(crate) use networks::Networks;
pub(crate) use purpose::Purpose;
pub use score::Score;
pub use wdl::Wdl;
