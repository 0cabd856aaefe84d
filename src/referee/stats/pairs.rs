//! The results of colour-swapped pairs.
//!
//! The two games of a pair share a start, so only whole pairs are independent samples.

use std::collections::BTreeMap;

use super::{WIN, Z_95};

/// How many pairs gave the first player each number of points.
#[derive(Clone, Debug, Default)]
pub(super) struct Pairs(BTreeMap<u32, u64>);

impl Pairs {
    pub(super) fn add(&mut self, points: u32) {
        *self.0.entry(points).or_default() += 1;
    }

    pub(super) fn count(&self) -> u64 {
        self.0.values().sum()
    }

    /// The pairs that gave 0, ½, 1, 1½ and 2 points.
    pub(super) fn pentanomial(&self) -> [u64; 5] {
        [0, 1, 2, 3, 4].map(|halves| self.0.get(&(halves * WIN / 2)).copied().unwrap_or(0))
    }

    /// The sum over all pairs of a function of the score, which runs from 0 to 1.
    pub(super) fn sum(&self, term: impl Fn(f64) -> f64) -> f64 {
        let score = |points| f64::from(points) / f64::from(2 * WIN);
        self.0.iter().map(|(&points, &count)| count as f64 * term(score(points))).sum()
    }

    pub(super) fn mean(&self) -> Option<f64> {
        (!self.0.is_empty()).then(|| self.sum(|score| score) / self.count() as f64)
    }

    /// Half the width of the mean's 95% interval. Pairs that all scored alike give no estimate.
    pub(super) fn margin(&self) -> Option<f64> {
        let (mean, count) = (self.mean().filter(|_| self.0.len() > 1)?, self.count() as f64);
        let variance = self.sum(|score| (score - mean).powi(2)) / (count - 1.0);
        Some(Z_95 * (variance / count).sqrt())
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::stats::expected_score;

    pub(in crate::stats) fn pentanomial(counts: [u64; 5]) -> Pairs {
        Pairs((0..).map(|halves| halves * WIN / 2).zip(counts).filter(|&(_, n)| n > 0).collect())
    }

    /// A pair between players `elo` apart, from a start that favours one colour, with draws.
    pub(in crate::stats) fn simulated_pair(elo: f64, rng: &mut fastrand::Rng) -> u32 {
        let bias = rng.f64() * 0.2;
        let points = [bias, -bias].map(|bias| {
            let luck = expected_score(elo) + bias - rng.f64();
            if luck.abs() < 0.15 { WIN / 2 } else { WIN * u32::from(luck > 0.0) }
        });
        points.iter().sum()
    }

    #[test]
    fn the_interval_holds_the_true_score_95_times_in_100() {
        let mut rng = fastrand::Rng::with_seed(1);
        let covers = |_: &u32| {
            let mut pairs = Pairs::default();
            (0..100).for_each(|_| pairs.add(simulated_pair(60.0, &mut rng)));
            (pairs.mean().unwrap() - expected_score(60.0)).abs() <= pairs.margin().unwrap()
        };
        let covered = (0..2000).filter(covers).count();
        assert!((1870..=1930).contains(&covered), "{covered} of 2000");
    }

    #[test]
    fn pairs_that_all_scored_alike_have_no_margin() {
        assert_eq!(pentanomial([0, 0, 9, 0, 0]).margin(), None);
        assert_eq!(Pairs::default().mean(), None);
    }
}
