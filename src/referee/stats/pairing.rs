//! The games between two players, and the units that they are scored in.
//!
//! The two games of a pair share a start, so they make one sample. So does a game without its twin.

use std::collections::BTreeMap;

use tabiya_analysis::estimate::margin;

/// Points are counted in thousandths, so that sums are exact in any order.
pub(crate) const WIN: u32 = 1000;

pub(super) fn whole(thousandths: u64) -> f64 {
    thousandths as f64 / f64::from(WIN)
}

/// The share of the points that a lead in Elo, or a judge's score in centipawns, stands for.
pub fn expected_score(lead: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-lead / 400.0))
}

/// The distinct games of two players, from the first one's side.
#[derive(Clone, Debug, Default)]
pub(super) struct Pairing {
    pub games: u64,
    pub thousandths: u64,
    /// How many samples have each number of games and of points.
    samples: BTreeMap<(u32, u32), u64>,
}

impl Pairing {
    /// `twin` is the points of the game, already added, that this one makes a pair with.
    pub(super) fn add(&mut self, points: u32, twin: Option<u32>) {
        self.change(points, twin, 1);
    }

    /// Undoes [`add`](Self::add).
    pub(super) fn remove(&mut self, points: u32, twin: Option<u32>) {
        self.change(points, twin, -1);
    }

    fn change(&mut self, points: u32, twin: Option<u32>, games: i64) {
        let shift = |count: &mut u64, by: i64| *count = count.strict_add_signed(by);
        shift(&mut self.games, games);
        shift(&mut self.thousandths, games * i64::from(points));
        let sample = twin.map_or((1, points), |twin| (2, twin + points));
        shift(self.samples.entry(sample).or_default(), games);
        if let Some(twin) = twin {
            shift(self.samples.entry((1, twin)).or_default(), -games);
        }
    }

    pub(super) fn samples(&self) -> f64 {
        self.samples.values().sum::<u64>() as f64
    }

    /// The sum of the samples' squared distances from what this score a game would give them.
    pub(super) fn scatter(&self, score: f64) -> f64 {
        let miss = |(games, points): (u32, u32)| whole(points.into()) - f64::from(games) * score;
        self.samples.iter().map(|(&sample, &count)| count as f64 * miss(sample).powi(2)).sum()
    }

    /// The sum over the whole pairs of a function of the score, which runs from 0 to 1.
    pub(super) fn sum(&self, term: impl Fn(f64) -> f64) -> f64 {
        let pairs = self.samples.range((2, 0)..).filter(|&(_, &count)| count > 0);
        pairs.map(|(&(_, points), &count)| count as f64 * term(whole(points.into()) / 2.0)).sum()
    }

    pub(super) fn pairs(&self) -> u64 {
        self.games - self.samples() as u64
    }

    /// The pairs that gave 0, ½, 1, 1½ and 2 points.
    pub(super) fn pentanomial(&self) -> [u64; 5] {
        [0, 1, 2, 3, 4].map(|halves| *self.samples.get(&(2, halves * WIN / 2)).unwrap_or(&0))
    }

    pub(super) fn score(&self) -> Option<f64> {
        (self.games > 0).then(|| whole(self.thousandths) / self.games as f64)
    }

    /// Half the width of the score's 95% interval. Two samples give no estimate, nor any number
    /// that all scored alike.
    pub(super) fn margin(&self) -> Option<f64> {
        let (scatter, freedom) = (self.scatter(self.score()?), self.samples() - 1.0);
        let variance = scatter * self.samples() / freedom / (self.games as f64).powi(2);
        (freedom >= 2.0 && scatter > 1e-9).then(|| margin(variance, freedom))
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub fn pentanomial(counts: [u64; 5]) -> Pairing {
        let mut pairing = Pairing::default();
        for (halves, count) in (0..).zip(counts) {
            (0..count).for_each(|_| add_pair(&mut pairing, [halves * WIN / 4; 2]));
        }
        pairing
    }

    pub fn add_pair(pairing: &mut Pairing, [first, second]: [u32; 2]) {
        pairing.add(first, None);
        pairing.add(second, Some(first));
    }

    /// A pair between players `elo` apart, from a start that favours one colour, with draws.
    pub fn simulated_pair(elo: f64, rng: &mut fastrand::Rng) -> [u32; 2] {
        let bias = rng.f64() * 0.2;
        [bias, -bias].map(|bias| {
            let luck = expected_score(elo) + bias - rng.f64();
            if luck.abs() < 0.15 { WIN / 2 } else { WIN * u32::from(luck > 0.0) }
        })
    }

    #[test]
    fn the_interval_holds_the_true_score_95_times_in_100() {
        let mut rng = fastrand::Rng::with_seed(1);
        let covers = |_: &u32| {
            let mut pairs = Pairing::default();
            (0..100).for_each(|_| add_pair(&mut pairs, simulated_pair(60.0, &mut rng)));
            (pairs.score().unwrap() - expected_score(60.0)).abs() <= pairs.margin().unwrap()
        };
        let covered = (0..2000).filter(covers).count();
        assert!((1870..=1930).contains(&covered), "{covered} of 2000");
    }

    #[test]
    fn pairs_that_all_scored_alike_have_no_margin() {
        assert_eq!(pentanomial([0, 0, 9, 0, 0]).margin(), None);
        assert_eq!(Pairing::default().score(), None);
    }
}
