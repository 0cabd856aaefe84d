//! The optimiser: Adam, with decoupled weight decay.

use std::iter::zip;

use super::model::{MAX_WEIGHT, Model};
use crate::eval::network::Shape;

pub(super) struct Adam {
    momentum: Model,
    variance: Model,
    steps: i32,
}

impl Adam {
    const MOMENTUM_KEPT: f32 = 0.9;
    const VARIANCE_KEPT: f32 = 0.999;

    pub(super) fn new(shape: Shape) -> Self {
        Self { momentum: Model::zeros(shape), variance: Model::zeros(shape), steps: 0 }
    }

    /// Moves the model against the gradient, and clears the gradient.
    pub(super) fn step(&mut self, model: &mut Model, gradient: &mut Model, rate: f32, decay: f32) {
        self.steps += 1;
        let unbiased_rate = rate * (1.0 - Self::VARIANCE_KEPT.powi(self.steps)).sqrt()
            / (1.0 - Self::MOMENTUM_KEPT.powi(self.steps));
        let moments = zip(self.momentum.parts(), self.variance.parts());
        for ((weights, slopes), (momenta, variances)) in
            zip(zip(model.parts(), gradient.parts()), moments)
        {
            for ((weight, slope), (momentum, variance)) in
                zip(zip(weights, slopes), zip(momenta, variances))
            {
                // The offset keeps the moments of unused weights out of the slow subnormal range.
                let pull = std::mem::take(slope) + 1e-12;
                *momentum += (1.0 - Self::MOMENTUM_KEPT) * (pull - *momentum);
                *variance += (1.0 - Self::VARIANCE_KEPT) * (pull * pull - *variance);
                let change = unbiased_rate * *momentum / (variance.sqrt() + 1e-4);
                *weight = (*weight * (1.0 - rate * decay) - change).clamp(-MAX_WEIGHT, MAX_WEIGHT);
            }
        }
    }
}
