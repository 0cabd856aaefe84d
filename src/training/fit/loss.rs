//! How wrong a network is.

use std::fmt;
use std::ops::AddAssign;

use crate::eval::network::OUTPUT_SCALE;

/// Sums of losses, and how many examples each is over.
#[derive(Clone, Copy, Default)]
pub(in crate::training) struct Loss {
    /// The squared error of the expected score, which cares little how won a won position is.
    pub(super) value: f64,
    pub(super) values: u32,
    /// The cross-entropy of the best drop.
    pub(super) prior: f64,
    pub(super) priors: u32,
}

impl Loss {
    pub(in crate::training) fn mean_value(self) -> f64 {
        self.value / f64::from(self.values.max(1))
    }

    pub(in crate::training) fn mean_prior(self) -> f64 {
        self.prior / f64::from(self.priors.max(1))
    }
}

impl AddAssign for Loss {
    fn add_assign(&mut self, more: Self) {
        self.value += more.value;
        self.values += more.values;
        self.prior += more.prior;
        self.priors += more.priors;
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.values, self.priors) {
            (0, _) => write!(f, "nothing"),
            (_, 0) => write!(f, "{:.6}", self.mean_value()),
            _ => write!(f, "{:.6} (prior {:.3})", self.mean_value(), self.mean_prior()),
        }
    }
}

pub(super) fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x.clamp(-20.0, 20.0)).exp())
}

/// The share of the points that the trainer takes a value to stand for.
pub(in crate::training) fn expected_score(value: i32) -> f32 {
    sigmoid(value as f32 / OUTPUT_SCALE as f32)
}

/// The inverse of [`expected_score`], short of certainty.
pub(in crate::training) fn value_of(score: f32) -> i32 {
    const LEAST_DOUBT: f32 = 0.001;
    let score = score.clamp(LEAST_DOUBT, 1.0 - LEAST_DOUBT);
    ((score / (1.0 - score)).ln() * OUTPUT_SCALE as f32).round() as i32
}
