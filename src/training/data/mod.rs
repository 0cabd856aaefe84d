//! Labelled positions, and the games that they come from.

pub(super) mod chunks;
pub(super) mod games;
mod openings;
pub(super) mod play;
mod sample;
pub(super) mod self_play;
pub(super) mod setups;
mod teacher;

pub(super) use sample::Sample;

/// Adding this noise to log-odds and taking the highest draws without replacement.
fn gumbel(rng: &mut fastrand::Rng) -> f32 {
    -(-rng.f32().max(1e-9).ln()).ln()
}
