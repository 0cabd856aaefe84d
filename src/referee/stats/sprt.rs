//! The generalised sequential probability ratio test, on pairs, in logistic Elo.

use serde::Serialize;

use super::pairing::{Pairing, expected_score};

/// Tests H1, that the first player leads by `elo1`, against H0, that it leads by `elo0`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Sprt {
    /// The lead under H0.
    pub elo0: f64,
    /// The lead under H1.
    pub elo1: f64,
    /// The chance of accepting H1 when H0 holds.
    pub alpha: f64,
    /// The chance of accepting H0 when H1 holds.
    pub beta: f64,
}

/// One of the test's two claims.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(super) enum Hypothesis {
    H0,
    H1,
}

/// Where a test stands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) struct SprtState {
    #[serde(flatten)]
    pub test: Sprt,
    /// The kind of Elo that the bounds are in, by fastchess's name for it.
    pub model: &'static str,
    /// The logarithm of the likelihood ratio. The test ends when it passes a bound.
    pub llr: f64,
    pub lower: f64,
    pub upper: f64,
    pub accepted: Option<Hypothesis>,
}

impl Sprt {
    pub(super) fn state(self, pairs: &Pairing) -> SprtState {
        let [against_h0, against_h1] =
            [self.elo0, self.elo1].map(|elo| evidence_against(expected_score(elo), pairs));
        let llr = against_h0 - against_h1;
        let lower = (self.beta / (1.0 - self.alpha)).ln();
        let upper = ((1.0 - self.beta) / self.alpha).ln();
        let accepted =
            (llr <= lower).then_some(Hypothesis::H0).or((llr >= upper).then_some(Hypothesis::H1));
        SprtState { test: self, model: "logistic", llr, lower, upper, accepted }
    }
}

impl SprtState {
    pub(super) fn line(self) -> String {
        let Self { test: Sprt { elo0, elo1, .. }, model, llr, lower, upper, accepted } = self;
        let verdict = accepted.map_or_else(|| "undecided".into(), |it| format!("{it:?} accepted"));
        let bounds = format!("({lower:.2}, {upper:.2})");
        format!("SPRT      [{elo0}, {elo1}] in {model} Elo, LLR {llr:.2} {bounds}: {verdict}")
    }
}

/// How much log-likelihood the best distribution on [0, 1] loses by having to have this mean.
///
/// That distribution divides each observed frequency by `1 + λ(score - mean)`, for the λ that makes
/// the loss greatest. No variance is estimated, so a few like results cannot end a test early, and
/// judged scores need nothing special.
fn evidence_against(mean: f64, pairs: &Pairing) -> f64 {
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    for _ in 0..40 {
        let lambda = f64::midpoint(low, high);
        let slope = pairs.sum(|score| (score - mean) / (1.0 + lambda * (score - mean)));
        *(if slope > 0.0 { &mut low } else { &mut high }) = lambda;
    }
    pairs.sum(|score| (f64::midpoint(low, high) * (score - mean)).ln_1p())
}

#[cfg(test)]
mod tests {
    use super::super::pairing::tests::{add_pair, pentanomial, simulated_pair};
    use super::*;

    fn sprt(elo0: f64, elo1: f64) -> Sprt {
        Sprt { elo0, elo1, alpha: 0.05, beta: 0.05 }
    }

    /// The two logistic pentanomial cases that fastchess publishes in its test suite.
    #[test]
    fn the_ratio_matches_published_values() {
        for (test, counts, llr) in [
            (sprt(0.5, 2.5), [223, 9863, 21279, 10037, 246], -3.07),
            (sprt(0.0, 2.0), [871, 26175, 55983, 26678, 821], -4.98),
        ] {
            let state = test.state(&pentanomial(counts));
            assert!((state.llr - llr).abs() < 0.01, "{} is not {llr}", state.llr);
            assert!((state.upper - 2.944).abs() < 0.001 && (state.lower + 2.944).abs() < 0.001);
            assert_eq!(state.accepted, Some(Hypothesis::H0));
        }
    }

    #[test]
    fn it_errs_about_as_often_as_it_promises() {
        let mut rng = fastrand::Rng::with_seed(2);
        for (elo, truth) in [(0.0, Hypothesis::H0), (60.0, Hypothesis::H1)] {
            let errs = |_: &u32| {
                let mut pairs = Pairing::default();
                loop {
                    add_pair(&mut pairs, simulated_pair(elo, &mut rng));
                    if let Some(accepted) = sprt(0.0, 60.0).state(&pairs).accepted {
                        return accepted != truth;
                    }
                }
            };
            let errors = (0..600).filter(errs).count();
            assert!((12..=42).contains(&errors), "{errors} of 600 at {elo} Elo");
        }
    }

    #[test]
    fn a_few_like_results_decide_nothing() {
        for counts in [[0; 5], [0, 0, 20, 0, 0], [0, 0, 0, 0, 5]] {
            assert_eq!(sprt(0.0, 5.0).state(&pentanomial(counts)).accepted, None);
        }
    }
}
