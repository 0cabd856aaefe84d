//! What a match's games say about its players.

mod pairs;
mod sprt;
mod summary;
mod tally;

pub(crate) use sprt::Sprt;
pub(crate) use summary::Summary;
pub(super) use tally::{GameResult, Tally};

/// Points are counted in thousandths, so that sums are exact in any order.
pub(super) const WIN: u32 = 1000;

/// The share of the points that a lead in Elo, or a judge's score in centipawns, stands for.
pub(super) fn expected_score(lead: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-lead / 400.0))
}

/// The inverse of [`expected_score`]. A clean sweep has no finite value.
fn elo(score: f64) -> Option<f64> {
    Some(400.0 * (score / (1.0 - score)).log10()).filter(|elo| elo.is_finite())
}
