//! What a position is worth, in either phase.
//!
//! One network values the play phase, and one for each variant values an unfinished setup and
//! orders its drops. All of them score for the side to move, in the same units.

mod evaluator;
pub mod file;
pub mod kernels;
pub mod layer_stack;
pub mod network;
mod networks;
pub mod play;
mod purpose;
pub mod setup;
pub mod value;
mod wdl;
mod wdl_fit;

pub use evaluator::Evaluator;
pub use networks::Networks;
pub use purpose::Purpose;
pub use value::Score;
pub use wdl::Wdl;
