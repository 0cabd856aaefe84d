//! A score, and how far chance may have moved it.

use serde::Serialize;
use shakmaty::Color;

/// So many imagined wins for each side keep a short, one-sided run from looking certain, as in
/// Agresti and Coull's interval. They widen the margin and leave the score alone.
const IMAGINED_WINS: f64 = 2.0;

/// Half the width of the 95% interval of a figure with this variance. `freedom` is the degrees of
/// freedom that the variance was estimated with: infinite if it is known.
pub fn margin(variance: f64, freedom: f64) -> f64 {
    // Student's t, by Fisher's expansion.
    let t = 1.959_964 + 2.372 / freedom + 2.823 / freedom.powi(2) + 2.556 / freedom.powi(3);
    t * variance.sqrt()
}

/// A share of the points or a difference of two, with half the width of its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// What was measured.
    pub value: f64,
    /// How far the truth may be from it.
    pub margin: f64,
}

impl Estimate {
    /// The mean of games that gave 0, ½ or 1 point, and are worth so many independent ones.
    pub fn of(points: &[f64], effective_games: f64) -> Self {
        let (count, sum) = (points.len() as f64, points.iter().sum::<f64>());
        let squares: f64 = points.iter().map(|points| points * points).sum();
        let padded_mean = |total: f64| {
            (total * effective_games / count + IMAGINED_WINS)
                / (effective_games + 2.0 * IMAGINED_WINS)
        };
        let variance = padded_mean(squares) - padded_mean(sum).powi(2);
        Self { value: sum / count, margin: margin(variance / effective_games, f64::INFINITY) }
    }

    /// For estimates from separate games.
    pub fn minus(self, other: Self) -> Self {
        Self { value: self.value - other.value, margin: self.margin.hypot(other.margin) }
    }

    /// Whether the value lies outside the interval.
    pub fn differs_from(self, value: f64) -> bool {
        (self.value - value).abs() > self.margin
    }

    /// The side that White's score shows to be ahead.
    pub fn edge(self) -> Option<Color> {
        self.differs_from(0.5).then(|| Color::from_white(self.value > 0.5))
    }
}

/// How many independent games are worth as much as groups of these sizes (Kish's effective sample
/// size). The engines play a setup in the same way each time, so its repeats add nothing.
pub fn effective_games(groups: &[usize]) -> f64 {
    let sum = |power| groups.iter().map(|&size| (size as f64).powi(power)).sum::<f64>();
    sum(1).powi(2) / sum(2)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    /// In how many of 2,000 runs the interval holds the truth. Each group repeats one game.
    fn covered(score: f64, draws: f64, groups: &[usize]) -> usize {
        let mut rng = Rng::with_seed(1);
        let mut game = || match rng.f64() {
            luck if luck < draws => 0.5,
            luck => f64::from(luck < score + draws / 2.0),
        };
        let covers = |_: &u32| {
            let points: Vec<f64> = groups.iter().flat_map(|&size| vec![game(); size]).collect();
            !Estimate::of(&points, effective_games(groups)).differs_from(score)
        };
        (0..2000).filter(covers).count()
    }

    #[test]
    fn the_interval_holds_the_true_score_95_times_in_100() {
        for (score, draws) in [(0.5, 0.0), (0.68, 0.05), (0.4, 0.45), (0.95, 0.0)] {
            let covered = covered(score, draws, &[1; 400]);
            assert!((1870..=1950).contains(&covered), "{covered} of 2000 at {score}");
        }
    }

    #[test]
    fn neither_a_short_run_nor_repeated_games_look_more_certain_than_they_are() {
        let lopsided: Vec<usize> = (1..=60).map(|rank| 60 / rank).collect();
        for groups in [&[1; 5][..], &[1; 20], &[10; 30], &lopsided, &[300]] {
            for (score, draws) in [(0.5, 0.0), (0.5, 0.9), (0.68, 0.05), (0.9, 0.0)] {
                let covered = covered(score, draws, groups);
                assert!(covered >= 1860, "{covered} of 2000 at {score}, in {groups:?}");
            }
        }
    }

    #[test]
    fn the_margin_is_never_nothing_and_shrinks_with_the_games() {
        let even = Estimate::of(&[0.0, 1.0].repeat(50), 100.0);
        assert_eq!(even, Estimate { value: 0.5, margin: margin(0.0025, f64::INFINITY) });
        let [few, many] =
            [4, 400].map(|games| Estimate::of(&vec![1.0; games], games as f64).margin);
        assert!(few > 0.34 && many > 0.0 && many < 0.019);
    }

    #[test]
    fn few_samples_widen_the_margin_as_in_student_s_table() {
        for (freedom, t) in [(3.0, 3.182), (10.0, 2.228), (100.0, 1.984), (f64::INFINITY, 1.960)] {
            assert!((margin(1.0, freedom) / t - 1.0).abs() < 0.01, "{freedom}");
        }
    }

    #[test]
    fn the_margins_of_a_difference_add_in_squares() {
        let [one, other] =
            [(0.75, 0.375), (0.5, 0.5)].map(|(value, margin)| Estimate { value, margin });
        assert_eq!(one.minus(other), Estimate { value: 0.25, margin: 0.625 });
    }
}
