//! How wrong a network is.

use std::fmt;
use std::iter::{Sum, zip};
use std::ops::AddAssign;

use tabiya_engine::eval::network::OUTPUT_SCALE;
use tabiya_engine::eval::setup::PriorHeads;

use super::packet::Packet;

/// Of the sigmoid that turns an output into an expected score, as games between equals bear out.
/// A label is a mean of such scores, which only the same sigmoid in the loss keeps unbiased.
const STEEPNESS: f32 = 1.5;
/// How much the prior's cross-entropy counts beside the value's squared error.
pub(super) const PRIOR_WEIGHT: f32 = 0.005;
/// A head whose share of the prior's error is smaller than this is not worth teaching.
const LEAST_PRIOR_ERROR: f32 = 2e-3;

/// The loss, and its slope at each output.
pub(super) fn judge(packet: &Packet, outputs: &[f32]) -> (Loss, Vec<f32>) {
    let (mut loss, mut slopes) = (Loss::default(), vec![0.0; outputs.len()]);
    for lesson in &packet.lessons {
        let (outputs, slopes) = (&outputs[lesson.heads.clone()], &mut slopes[lesson.heads.clone()]);
        if !lesson.drops.is_empty() {
            loss += prior_loss(&packet.drops[lesson.drops.clone()], outputs, slopes);
        }
        let said = sigmoid(STEEPNESS * outputs[0]);
        let error = said - sigmoid(STEEPNESS * lesson.value);
        slopes[0] = 2.0 * error * STEEPNESS * said * (1.0 - said);
        loss += Loss { value: (error * error).into(), values: 1, ..Loss::default() };
    }
    (loss, slopes)
}

fn prior_loss(drops: &[PriorHeads], outputs: &[f32], slopes: &mut [f32]) -> Loss {
    let logit = |places: &PriorHeads| places.iter().map(|&at| outputs[usize::from(at)]).sum();
    let mut odds: Vec<f32> = drops.iter().map(logit).collect();
    let highest = odds.iter().copied().fold(f32::MIN, f32::max);
    for logit in &mut odds {
        *logit = (*logit - highest).max(-30.0).exp();
    }
    let total: f32 = odds.iter().sum();
    for (index, (places, odds)) in zip(drops, &odds).enumerate() {
        for &place in places {
            slopes[usize::from(place)] += odds / total - f32::from(index == 0);
        }
    }
    for error in slopes {
        *error = if error.abs() > LEAST_PRIOR_ERROR { PRIOR_WEIGHT * *error } else { 0.0 };
    }
    Loss { prior: (-(odds[0] / total).ln()).into(), priors: 1, ..Loss::default() }
}

/// Sums of losses, and how many examples each is over.
#[derive(Clone, Copy, Default)]
pub(crate) struct Loss {
    /// The squared error of the expected score, which cares little how won a won position is.
    pub(super) value: f64,
    pub(super) values: u32,
    /// The cross-entropy of the best drop.
    pub(super) prior: f64,
    pub(super) priors: u32,
}

impl Loss {
    pub(crate) fn mean_value(self) -> f64 {
        self.value / f64::from(self.values.max(1))
    }

    pub(crate) fn mean_prior(self) -> f64 {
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

impl Sum for Loss {
    fn sum<I: Iterator<Item = Self>>(losses: I) -> Self {
        let mut total = Self::default();
        losses.for_each(|loss| total += loss);
        total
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

fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x.clamp(-20.0, 20.0)).exp())
}

/// The share of the points that the trainer takes a value to stand for.
pub(crate) fn expected_score(value: i32) -> f32 {
    sigmoid(STEEPNESS * value as f32 / OUTPUT_SCALE as f32)
}

/// The inverse of [`expected_score`], short of certainty.
pub(crate) fn value_of(score: f32) -> i32 {
    const LEAST_DOUBT: f32 = 0.001;
    let score = score.clamp(LEAST_DOUBT, 1.0 - LEAST_DOUBT);
    ((score / (1.0 - score)).ln() * OUTPUT_SCALE as f32 / STEEPNESS).round() as i32
}
