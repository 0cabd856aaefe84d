//! The loss of a run of examples, and its gradient.
//!
//! Neighbouring samples have most of their inputs in common. Those rows are summed once for the
//! run, and their gradient is spread once, which makes training several times faster.

use std::iter::zip;

use super::example::Example;
use super::floats::{Floats, add, dot, sum_rows};
use super::model::Model;
use crate::eval::network::Shape;

/// How much the prior's cross-entropy counts beside the value's squared error.
const PRIOR_WEIGHT: f32 = 0.003;

/// Sums of losses, and how many examples each is over.
#[derive(Clone, Copy, Default)]
pub(super) struct Loss {
    pub value: f64,
    pub values: u64,
    pub prior: f64,
    pub priors: u64,
}

/// Scratch space. Every vector of floats holds a layer for each view.
pub(super) struct Backprop {
    pub loss: Loss,
    counts: Vec<i16>,
    common_inputs: [Vec<(u16, f32)>; 2],
    /// How often each input that differs from the common ones must be added.
    own_inputs: [Vec<(u16, f32)>; 2],
    common_layers: Floats,
    common_slopes: Floats,
    layers: Floats,
    activations: Floats,
    slopes: Floats,
}

impl Backprop {
    pub(super) fn new(shape: Shape) -> Self {
        let layers = Floats::zeros(shape.views * shape.width);
        Self {
            loss: Loss::default(),
            counts: vec![0; shape.inputs],
            common_inputs: Default::default(),
            own_inputs: Default::default(),
            common_layers: layers.clone(),
            common_slopes: layers.clone(),
            activations: layers.clone(),
            slopes: layers.clone(),
            layers,
        }
    }

    /// Adds the run's loss to [`Self::loss`], and its gradient to `gradient`.
    pub(super) fn run(&mut self, model: &Model, examples: &[Example], gradient: &mut Model) {
        let Shape { width, views, inputs: bias, .. } = model.shape;
        for view in 0..views {
            self.find_common_inputs(examples, view);
            let layer = &mut self.common_layers[view * width..][..width];
            sum_rows(layer, model.row(bias as u16), &model.rows, &self.common_inputs[view]);
        }
        self.common_slopes.fill(0.0);
        for example in examples {
            self.forward(model, example);
            self.slopes.fill(0.0);
            self.learn_value(model, example, gradient);
            self.learn_prior(model, example, gradient);
            self.backward(model.shape, example, gradient);
        }
        for (inputs, slopes) in zip(&self.common_inputs, self.common_slopes.chunks(width)) {
            for &(input, _) in inputs.iter().chain(&[(bias as u16, 1.0)]) {
                add(gradient.row_mut(input), slopes, 1.0);
            }
        }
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
        let Shape { width, views, .. } = model.shape;
        for view in 0..views {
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

    fn backward(
        &mut self,
        Shape { width, views, .. }: Shape,
        example: &Example,
        gradient: &mut Model,
    ) {
        for (slope, &value) in zip(&mut *self.slopes, &*self.layers) {
            *slope *= if value < 1.0 { 2.0 * value.max(0.0) } else { 0.0 };
        }
        for view in 0..views {
            let slopes = &self.slopes[(view ^ example.first_view) * width..][..width];
            add(&mut self.common_slopes[view * width..][..width], slopes, 1.0);
            for &(input, count) in &self.own_inputs[view] {
                add(gradient.row_mut(input), slopes, count);
            }
        }
    }

    /// The squared error of the expected score, which cares little how won a won position is.
    fn learn_value(&mut self, model: &Model, example: &Example, gradient: &mut Model) {
        let said = sigmoid(self.output(model, example.value_head));
        let error = said - sigmoid(example.value);
        self.loss.value += f64::from(error * error);
        self.loss.values += 1;
        self.teach(model, example.value_head, 2.0 * error * said * (1.0 - said), gradient);
    }

    fn learn_prior(&mut self, model: &Model, example: &Example, gradient: &mut Model) {
        if example.drops.is_empty() {
            return;
        }
        // Many drops share a head, which is then read and taught only once.
        let mut outputs = vec![None; model.shape.heads];
        let mut output =
            |head: usize| *outputs[head].get_or_insert_with(|| self.output(model, head));
        let logits: Vec<f32> =
            example.drops.iter().map(|heads| output(heads[0]) + output(heads[1])).collect();
        let highest = logits.iter().copied().fold(f32::MIN, f32::max);
        let odds: Vec<f32> =
            logits.iter().map(|logit| (logit - highest).max(-30.0).exp()).collect();
        let total: f32 = odds.iter().sum();
        self.loss.prior -= f64::from((odds[0] / total).ln());
        self.loss.priors += 1;

        let mut errors = vec![0.0; model.shape.heads];
        for (index, (heads, odds)) in zip(&example.drops, odds).enumerate() {
            let error = odds / total - f32::from(index == 0);
            for &head in heads {
                errors[head] += error;
            }
        }
        for (head, error) in errors.into_iter().enumerate().filter(|(_, error)| error.abs() > 2e-3)
        {
            self.teach(model, head, PRIOR_WEIGHT * error, gradient);
        }
    }

    fn output(&self, model: &Model, head: usize) -> f32 {
        dot(&self.activations, model.head(head)) + model.head_biases[head]
    }

    /// Takes the loss's slope at one head's output back to its weights and to the activations.
    fn teach(&mut self, model: &Model, head: usize, slope: f32, gradient: &mut Model) {
        gradient.head_biases[head] += slope;
        add(gradient.head_mut(head), &self.activations, slope);
        add(&mut self.slopes, model.head(head), slope);
    }
}

pub(super) fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x.clamp(-20.0, 20.0)).exp())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_matches_finite_differences() {
        let shape = Shape { inputs: 6, width: 64, views: 2, heads: 4 };
        let mut model = Model::random(shape, &mut fastrand::Rng::with_seed(1));
        model.rows.iter_mut().chain(&mut *model.heads).for_each(|weight| *weight *= 4.0);
        let example = |inputs: [&[u16]; 2], first_view, drops: &[[usize; 2]]| Example {
            inputs: inputs.map(<[u16]>::to_vec),
            first_view,
            value_head: 0,
            value: 1.0,
            drops: drops.to_vec(),
        };
        let examples = [
            example([&[0, 1, 1], &[2, 3]], 0, &[[1, 3], [2, 3]]),
            example([&[0, 4], &[2, 5]], 1, &[]),
            example([&[1, 4], &[2]], 0, &[]),
        ];
        let run = |model: &Model| {
            let (mut backprop, mut gradient) = (Backprop::new(shape), Model::zeros(shape));
            backprop.run(model, &examples, &mut gradient);
            (backprop.loss.value + f64::from(PRIOR_WEIGHT) * backprop.loss.prior, gradient)
        };
        let (_, gradient) = run(&model);
        assert!(gradient.rows.iter().any(|slope| slope.abs() > 0.01));
        for index in 0..model.rows.len() {
            let nudged = |by: f32| {
                let mut nudged = model.clone();
                nudged.rows[index] += by;
                run(&nudged).0
            };
            let measured = (nudged(1e-3) - nudged(-1e-3)) / 2e-3;
            assert!(
                (measured - f64::from(gradient.rows[index])).abs() < 3e-4,
                "row weight {index}"
            );
        }
    }
}
