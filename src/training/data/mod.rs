//! Labelled positions, and the games that they come from.

pub(super) mod chunks;
mod openings;
pub(super) mod play;
mod sample;
pub(super) mod self_play;
pub(super) mod setups;
mod teacher;

pub(super) use sample::Sample;
