//! Labelled positions, and the games that they come from.

pub(super) mod chunks;
pub(super) mod games;
pub(super) mod openings;
pub(super) mod play;
mod sample;
pub(super) mod self_play;
pub(super) mod setups;
pub(super) mod teacher;

use fastrand::Rng;
use shakmaty::Move;
use tabiya_engine::eval::Evaluator;
use tabiya_engine::eval::network::OUTPUT_SCALE;
use tabiya_rules::{MAX_MOVES, Setup};

pub(super) use sample::Sample;

/// So many different drops, drawn by the prior. A temperature above 1 favours the unlikely ones.
fn draw_drops(
    evaluator: &mut Evaluator,
    setup: &Setup,
    temperature: f32,
    count: usize,
    rng: &mut Rng,
) -> Vec<Move> {
    let (scale, mut drops) = (OUTPUT_SCALE as f32 * temperature, Vec::with_capacity(MAX_MOVES));
    evaluator
        .rate_drops(setup, |drop, prior| drops.push((drop, -gumbel(rng) - prior as f32 / scale)));
    if drops.len() > count {
        drops.select_nth_unstable_by(count, |a, b| a.1.total_cmp(&b.1));
    }
    drops.iter().take(count).map(|&(drop, _)| drop).collect()
}

/// Adding this noise to log-odds and taking the highest draws without replacement.
fn gumbel(rng: &mut Rng) -> f32 {
    -(-rng.f32().max(1e-9).ln()).ln()
}
