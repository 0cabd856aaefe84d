//! The optimiser: Adam, with decoupled weight decay.

use std::iter::zip;

use multiversion::multiversion;

use super::model::MAX_WEIGHT;

const MOMENTUM_KEPT: f32 = 0.9;
const VARIANCE_KEPT: f32 = 0.999;

#[derive(Clone, Copy)]
pub(super) struct Step {
    /// From 1.
    pub number: usize,
    pub rate: f32,
    pub decay: f32,
}

/// The moments of one list of weights.
#[derive(Clone, Default)]
pub(super) struct Adam {
    momenta: Vec<f32>,
    variances: Vec<f32>,
}

impl Adam {
    /// Moves the weights against their slopes.
    pub(super) fn step(&mut self, weights: &mut [f32], slopes: &[f32], step: Step) {
        self.momenta.resize(weights.len(), 0.0);
        self.variances.resize(weights.len(), 0.0);
        descend(weights, slopes, &mut self.momenta, &mut self.variances, step);
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn descend(
    weights: &mut [f32],
    slopes: &[f32],
    momenta: &mut [f32],
    variances: &mut [f32],
    step: Step,
) {
    let seen = |kept: f32| 1.0 - kept.powi(step.number as i32);
    let unbiased_rate = step.rate * seen(VARIANCE_KEPT).sqrt() / seen(MOMENTUM_KEPT);
    let kept = 1.0 - step.rate * step.decay;
    for ((weight, slope), (momentum, variance)) in
        zip(zip(weights, slopes), zip(momenta, variances))
    {
        // The offset keeps the moments of unused weights out of the slow subnormal range.
        let pull = slope + 1e-12;
        *momentum += (1.0 - MOMENTUM_KEPT) * (pull - *momentum);
        *variance += (1.0 - VARIANCE_KEPT) * (pull * pull - *variance);
        let change = unbiased_rate * *momentum / (variance.sqrt() + 1e-4);
        *weight = (*weight * kept - change).clamp(-MAX_WEIGHT, MAX_WEIGHT);
    }
}
