//! The loss of a run of examples, and its gradient.
//!
//! Neighbouring samples have most of their inputs in common. Those rows are summed once for the
//! run, and their gradient is spread once, which makes training several times faster.

use std::iter::zip;

use super::example::Example;
use super::floats::{Floats, add, dot, sum_rows};
use super::loss::{Loss, sigmoid};
use super::model::Model;
use crate::eval::network::{Shape, VIEWS};

/// How much the prior's cross-entropy counts beside the value's squared error.
const PRIOR_WEIGHT: f32 = 0.003;

/// A head whose share of the prior's error is smaller than this is not worth teaching.
const LEAST_PRIOR_ERROR: f32 = 2e-3;

/// Scratch space. Every vector of floats holds a layer for each view.
pub(super) struct Backprop {
    counts: Vec<i16>,
    common_inputs: [Vec<(u16, f32)>; VIEWS],
    /// How often each input that differs from the common ones must be added.
    own_inputs: [Vec<(u16, f32)>; VIEWS],
    common_layers: Floats,
    common_slopes: Floats,
    layers: Floats,
    activations: Floats,
    slopes: Floats,
    /// The loss's slope at the output of each head that matters.
    head_slopes: Vec<(usize, f32)>,
}

impl Backprop {
    pub(super) fn new(shape: Shape) -> Self {
        let layers = Floats::zeros(VIEWS * shape.width);
        Self {
            counts: vec![0; shape.inputs],
            common_inputs: Default::default(),
            own_inputs: Default::default(),
            common_layers: layers.clone(),
            common_slopes: layers.clone(),
            activations: layers.clone(),
            slopes: layers.clone(),
            head_slopes: Vec::new(),
            layers,
        }
    }

    /// Returns the run's loss, and adds its gradient to `gradient`.
    pub(super) fn run(
        &mut self,
        model: &Model,
        examples: &[Example],
        mut gradient: Option<&mut Model>,
    ) -> Loss {
        let Shape { width, inputs: bias, .. } = model.shape;
        for view in 0..VIEWS {
            self.find_common_inputs(examples, view);
            let layer = &mut self.common_layers[view * width..][..width];
            sum_rows(layer, model.row(bias as u16), &model.rows, &self.common_inputs[view]);
        }
        self.common_slopes.fill(0.0);
        let mut loss = Loss::default();
        for example in examples {
            self.forward(model, example);
            self.head_slopes.clear();
            loss += self.value_loss(model, example);
            loss += self.prior_loss(model, example);
            if let Some(gradient) = &mut gradient {
                self.backward(model, example, gradient);
            }
        }
        if let Some(gradient) = gradient {
            for (inputs, slopes) in zip(&self.common_inputs, self.common_slopes.chunks(width)) {
                for &(input, _) in inputs.iter().chain(&[(bias as u16, 1.0)]) {
                    add(gradient.row_mut(input), slopes, 1.0);
                }
            }
        }
        loss
    }

    fn find_common_inputs(&mut self, examples: &[Example], view: usize) {
        let all = || examples.iter().flat_map(|example| &example.inputs[view]);
        self.common_inputs[view].clear();
        all().for_each(|&input| self.counts[usize::from(input)] += 1);
        for &input in all() {
            if 2 * std::mem::take(&mut self.counts[usize::from(input)]) as usize > examples.len() {
                self.common_inputs[view].push((input, 1.0));
            }
        }
    }

    fn find_own_inputs(&mut self, example: &Example, view: usize) {
        let (active, common) = (&example.inputs[view], &self.common_inputs[view]);
        for &input in active {
            self.counts[usize::from(input)] += 1;
        }
        for &(input, _) in common {
            self.counts[usize::from(input)] -= 1;
        }
        self.own_inputs[view].clear();
        for &input in active.iter().chain(common.iter().map(|(input, _)| input)) {
            let count = std::mem::take(&mut self.counts[usize::from(input)]);
            if count != 0 {
                self.own_inputs[view].push((input, count.into()));
            }
        }
    }

    fn forward(&mut self, model: &Model, example: &Example) {
        let width = model.shape.width;
        for view in 0..VIEWS {
            self.find_own_inputs(example, view);
            let layer = &mut self.layers[(view ^ example.first_view) * width..][..width];
            sum_rows(
                layer,
                &self.common_layers[view * width..],
                &model.rows,
                &self.own_inputs[view],
            );
        }
        for (activation, value) in zip(&mut *self.activations, &*self.layers) {
            *activation = value.clamp(0.0, 1.0).powi(2);
        }
    }

    fn backward(&mut self, model: &Model, example: &Example, gradient: &mut Model) {
        let width = model.shape.width;
        self.slopes.fill(0.0);
        for &(head, slope) in &self.head_slopes {
            gradient.head_biases[head] += slope;
            add(gradient.head_mut(head), &self.activations, slope);
            add(&mut self.slopes, model.head(head), slope);
        }
        for (slope, &value) in zip(&mut *self.slopes, &*self.layers) {
            *slope *= if value < 1.0 { 2.0 * value.max(0.0) } else { 0.0 };
        }
        for view in 0..VIEWS {
            let slopes = &self.slopes[(view ^ example.first_view) * width..][..width];
            add(&mut self.common_slopes[view * width..][..width], slopes, 1.0);
            for &(input, count) in &self.own_inputs[view] {
                add(gradient.row_mut(input), slopes, count);
            }
        }
    }

    fn value_loss(&mut self, model: &Model, example: &Example) -> Loss {
        let said = sigmoid(self.output(model, example.value_head));
        let error = said - example.score;
        self.head_slopes.push((example.value_head, 2.0 * error * said * (1.0 - said)));
        Loss { value: (error * error).into(), values: 1, ..Loss::default() }
    }

    fn prior_loss(&mut self, model: &Model, example: &Example) -> Loss {
        if example.drops.is_empty() {
            return Loss::default();
        }
        // Many drops share a head, which is then read and taught only once.
        let mut outputs = vec![None; model.shape.heads];
        let mut output = |head: u16| {
            *outputs[usize::from(head)].get_or_insert_with(|| self.output(model, head.into()))
        };
        let logits: Vec<f32> =
            example.drops.iter().map(|heads| heads.map(&mut output).iter().sum()).collect();
        let highest = logits.iter().copied().fold(f32::MIN, f32::max);
        let odds: Vec<f32> =
            logits.iter().map(|logit| (logit - highest).max(-30.0).exp()).collect();
        let total: f32 = odds.iter().sum();

        let mut errors = vec![0.0; model.shape.heads];
        for (index, (heads, odds)) in zip(&example.drops, &odds).enumerate() {
            for &head in heads {
                errors[usize::from(head)] += odds / total - f32::from(index == 0);
            }
        }
        let wrong =
            errors.into_iter().enumerate().filter(|(_, error)| error.abs() > LEAST_PRIOR_ERROR);
        self.head_slopes.extend(wrong.map(|(head, error)| (head, PRIOR_WEIGHT * error)));
        Loss { prior: (-(odds[0] / total).ln()).into(), priors: 1, ..Loss::default() }
    }

    fn output(&self, model: &Model, head: usize) -> f32 {
        dot(&self.activations, model.head(head)) + model.head_biases[head]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::setup::PriorHeads;

    #[test]
    fn the_gradient_of_every_weight_matches_finite_differences() {
        let shape = Shape { inputs: 6, width: 64, heads: 5 };
        let mut rng = fastrand::Rng::with_seed(1);
        let mut model = Model::zeros(shape);
        model.parts().into_iter().flatten().for_each(|weight| *weight = (rng.f32() - 0.5) / 2.0);
        let example = |inputs: [&[u16]; 2], first_view, drops: &[PriorHeads]| Example {
            inputs: inputs.map(<[u16]>::to_vec),
            first_view,
            value_head: 0,
            score: 0.9,
            drops: drops.to_vec(),
        };
        let examples = [
            example([&[0, 1, 1], &[2, 3]], 0, &[[1, 3, 4], [2, 3, 4], [2, 4, 4]]),
            example([&[0, 4], &[2, 5]], 1, &[]),
            example([&[1, 4], &[2]], 0, &[]),
        ];
        let mut gradient = Model::zeros(shape);
        Backprop::new(shape).run(&model, &examples, Some(&mut gradient));
        for (part, slopes) in gradient.parts().into_iter().enumerate() {
            // The prior's heads have the smallest slopes, which must still stand out.
            assert!(slopes[slopes.len() / 5..].iter().any(|slope| slope.abs() > 5e-4));
            for (index, &slope) in slopes.iter().enumerate() {
                let nudged = |by: f32| {
                    let mut nudged = model.clone();
                    nudged.parts()[part][index] += by;
                    let loss = Backprop::new(shape).run(&nudged, &examples, None);
                    loss.value + f64::from(PRIOR_WEIGHT) * loss.prior
                };
                let measured = (nudged(2e-3) - nudged(-2e-3)) / 4e-3;
                let tolerance = if part == 0 { 3e-4 } else { 5e-5 };
                assert!((measured - f64::from(slope)).abs() < tolerance, "{part}, {index}");
            }
        }
    }
}
