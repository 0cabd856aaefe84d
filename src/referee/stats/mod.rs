//! What games say about its players.

mod pairs;
mod ratings;
mod sheet;
mod sprt;
mod standings;
mod summary;
mod tally;

pub use sheet::Sheet;
pub use sprt::Sprt;
pub(super) use tally::GameResult;
pub use tally::Tally;

/// Ratings take time with the cube of the number of players.
pub const MOST_PLAYERS: usize = 500;
const JSON_VERSION: u32 = 1;
/// How many standard errors hold 95% of a normal distribution.
pub(crate) const Z_95: f64 = 1.959_964;

/// Points are counted in thousandths, so that sums are exact in any order.
pub(super) const WIN: u32 = 1000;

fn whole(thousandths: u64) -> f64 {
    thousandths as f64 / f64::from(WIN)
}

fn percent(share: Option<f64>) -> String {
    share.map_or_else(|| "unknown".to_owned(), |share| format!("{:.1}%", 100.0 * share))
}

/// The share of the points that a lead in Elo, or a judge's score in centipawns, stands for.
pub fn expected_score(lead: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-lead / 400.0))
}

/// The inverse of [`expected_score`]. A clean sweep has no finite value.
fn elo(score: f64) -> Option<f64> {
    Some(400.0 * (score / (1.0 - score)).log10()).filter(|elo| elo.is_finite())
}
