//! The value of an unfinished setup, and a prior over its drops.
//!
//! One view is of the setup and the other of its mirror image. The trainer gives a head the same
//! weights for both, so that left and right are exactly alike unless castling is possible.

mod accumulator;
mod attack_map;
mod drops;
mod inputs;
mod layout;

pub(crate) use accumulator::SetupAccumulator;
pub use accumulator::{mirrored, value_head};
pub use attack_map::AttackMap;
pub use drops::{PriorHeads, for_each_drop};
pub use inputs::inputs;
pub(crate) use layout::{HEADS, INPUTS, VERSION_1_HEADS, VERSION_1_INPUTS};
pub use layout::{VALUE_HEADS, mirrored_head};
