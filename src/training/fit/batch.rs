//! The examples of one step: their loss, and its gradient.
//!
//! The threads share out whole packets and whole slices, so no result depends on their number.

use std::iter::zip;

use rayon::prelude::*;
use tabiya_engine::eval::network::Shape;
use tabiya_rules::RuleSet;

use super::backprop::{backward, forward};
use super::example::Example;
use super::loss::{Loss, judge};
use super::model::{Model, Slice};
use super::packet::{Packer, Packet};
use crate::data::Sample;

const RUNS_IN_A_PACKET: usize = 128;

pub(super) struct Batch {
    shape: Shape,
    packets: Vec<Packet>,
    /// For each packet, the loss's slope at each output.
    slopes: Vec<Vec<f32>>,
    pub loss: Loss,
}

impl Batch {
    pub(super) fn new(model: &Model, rules: RuleSet, runs: &[&[Sample]]) -> Self {
        let packets = runs.par_chunks(RUNS_IN_A_PACKET).map(|runs| {
            let (mut packer, mut examples) = (Packer::new(model.shape), Vec::new());
            for &run in runs {
                examples.resize_with(run.len(), Example::default);
                zip(&mut examples, run).for_each(|(example, sample)| example.set(rules, sample));
                packer.push(&examples);
            }
            packer.packet
        });
        Self::of(model, packets.collect())
    }

    fn of(model: &Model, packets: Vec<Packet>) -> Self {
        let share = |slice| packets.iter().map(|packet| forward(slice, packet)).collect();
        let shares: Vec<Vec<Vec<f32>>> = model.slices.par_iter().map(share).collect();
        let judged = packets.par_iter().enumerate().map(|(index, packet)| {
            let bias = |&head: &u16| model.head_biases[usize::from(head)];
            let mut outputs: Vec<f32> = packet.heads.iter().map(bias).collect();
            for share in &shares {
                zip(&mut outputs, &share[index]).for_each(|(output, part)| *output += part);
            }
            judge(packet, &outputs)
        });
        let (losses, slopes): (Vec<Loss>, _) = judged.unzip();
        Self { shape: model.shape, packets, slopes, loss: losses.into_iter().sum() }
    }

    pub(super) fn gradient(&self, slice: &Slice) -> Slice {
        let mut gradient = Slice::zeros(self.shape);
        for (packet, slopes) in zip(&self.packets, &self.slopes) {
            backward(slice, packet, slopes, &mut gradient);
        }
        gradient
    }

    pub(super) fn bias_gradient(&self) -> Vec<f32> {
        let mut gradient = vec![0.0; self.shape.heads];
        let heads = self.packets.iter().flat_map(|packet| &packet.heads);
        for (&head, slope) in zip(heads, self.slopes.iter().flatten()) {
            gradient[usize::from(head)] += slope;
        }
        gradient
    }
}

#[cfg(test)]
mod tests {
    use super::super::loss::PRIOR_WEIGHT;
    use super::*;
    use tabiya_engine::eval::setup::PriorHeads;

    #[test]
    fn the_gradient_of_every_weight_matches_finite_differences() {
        let shape = Shape { inputs: 6, width: 128, heads: 5 };
        let mut rng = fastrand::Rng::with_seed(1);
        let mut model = Model::random(shape, &mut rng);
        model.weights().for_each(|weight| *weight = (rng.f32() - 0.5) / 2.0);
        let example = |inputs: [&[u16]; 2], first_view, drops: &[PriorHeads]| Example {
            inputs: inputs.map(<[u16]>::to_vec),
            first_view,
            value_head: 0,
            value: 2.2,
            drops: drops.to_vec(),
        };
        let examples = [
            example([&[0, 1, 1], &[2, 3]], 0, &[[1, 3, 4], [2, 3, 4], [2, 4, 4]]),
            example([&[0, 4], &[2, 5]], 1, &[]),
            example([&[1, 4], &[2]], 0, &[]),
        ];
        let batch_of = |model: &Model| {
            let mut packer = Packer::new(shape);
            packer.push(&examples);
            Batch::of(model, vec![packer.packet])
        };
        let batch = batch_of(&model);
        let slices: Vec<Slice> = model.slices.iter().map(|slice| batch.gradient(slice)).collect();
        // The prior's heads have the smallest slopes, which must still stand out.
        let of_priors: &[f32] = bytemuck::cast_slice(&slices[0].heads[1..]);
        assert!(of_priors.iter().any(|slope| slope.abs() > 5e-4));

        let mut gradient = Model { shape, slices, head_biases: batch.bias_gradient() };
        let (in_rows, in_a_slice) = (7 * 64, (7 + 2 * 5) * 64);
        for (index, slope) in gradient.weights().enumerate() {
            let nudged = |by: f32| {
                let mut nudged = model.clone();
                *nudged.weights().nth(index).unwrap() += by;
                let loss = batch_of(&nudged).loss;
                loss.value + f64::from(PRIOR_WEIGHT) * loss.prior
            };
            let measured = (nudged(2e-3) - nudged(-2e-3)) / 4e-3;
            let is_of_a_row = index < 2 * in_a_slice && index % in_a_slice < in_rows;
            let tolerance = if is_of_a_row { 3e-4 } else { 5e-5 };
            assert!((measured - f64::from(*slope)).abs() < tolerance, "{index}");
        }
    }
}
