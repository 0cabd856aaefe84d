//! White's score as a function of the engine's verdict on an opening.
//!
//! The engine's 0.00 need not be a level game, least of all under rules that it was not trained
//! for. Games tell where the level lies.

use crate::stats::expected_score;

/// The lead, in centipawns, at which the prior's games stand. It is also the unit of the fit.
const SCALE: f64 = 300.0;
/// The engine's own word counts as so many games on each side of 0.00. It keeps the fit finite.
const PRIOR_GAMES: usize = 2;
const NEWTON_STEPS: usize = 30;

/// A logistic curve.
#[derive(Clone, Copy, Debug)]
pub(super) struct Curve {
    intercept: f64,
    slope: f64,
}

impl Curve {
    /// The likeliest, given White's lead before each game and White's points after it.
    pub(super) fn fit(games: &[(f64, f64)]) -> Self {
        let prior = [-SCALE, SCALE].map(|lead| (lead, expected_score(lead))).repeat(PRIOR_GAMES);
        let games = [games, &prior].concat();
        (0..NEWTON_STEPS).fold(Self { intercept: 0.0, slope: 0.0 }, |it, _| it.improved(&games))
    }

    pub(super) fn white_score(self, lead: f64) -> f64 {
        1.0 / (1.0 + (-self.intercept - self.slope * lead / SCALE).exp())
    }

    /// One step of Newton's method.
    fn improved(self, games: &[(f64, f64)]) -> Self {
        let moment = |power: i32, weight: fn(f64, f64) -> f64| -> f64 {
            let term = |&(lead, points): &(f64, f64)| {
                (lead / SCALE).powi(power) * weight(points, self.white_score(lead))
            };
            games.iter().map(term).sum()
        };
        let [g0, g1] = [0, 1].map(|power| moment(power, |points, expected| points - expected));
        let [h0, h1, h2] = [0, 1, 2].map(|power| moment(power, |_, it| it * (1.0 - it)));
        let determinant = h0 * h2 - h1 * h1;
        Self {
            intercept: self.intercept + (h2 * g0 - h1 * g1) / determinant,
            slope: self.slope + (h0 * g1 - h1 * g0) / determinant,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn games_show_where_a_biased_engine_s_level_lies() {
        let mut rng = fastrand::Rng::with_seed(1);
        let game = |_| {
            let lead = 1000.0 * rng.f64() - 500.0;
            (lead, f64::from(rng.f64() < expected_score(2.0 * (lead - 150.0))))
        };
        let curve = Curve::fit(&(0..4000).map(game).collect::<Vec<_>>());
        assert!((curve.white_score(150.0) - 0.5).abs() < 0.04, "{curve:?}");
        assert!((curve.white_score(0.0) - expected_score(-300.0)).abs() < 0.04, "{curve:?}");
    }

    #[test]
    fn without_games_it_takes_the_engine_s_word_and_a_clean_sweep_stays_finite() {
        assert!((Curve::fit(&[]).white_score(100.0) - expected_score(100.0)).abs() < 1e-9);
        for lead in [-576.0, 0.0, 576.0] {
            let score = Curve::fit(&vec![(lead, 1.0); 1000]).white_score(lead);
            assert!((0.98..=1.0).contains(&score), "{score} at {lead}");
        }
    }
}
