//! A network in floating point, as the trainer holds it.

use std::iter::zip;

use fastrand::Rng;

use super::floats::Floats;
use crate::eval::kernels::Block;
use crate::eval::network::{HEAD_ONE, HIDDEN_ONE, MAX_HEAD_WEIGHT, Network, Purpose, Shape};
use crate::eval::setup::VALUE_HEADS;

/// No weight outgrows what a quantised head can hold.
pub(super) const MAX_WEIGHT: f32 = MAX_HEAD_WEIGHT as f32 / HEAD_ONE as f32;
/// What 1.0 becomes in each of a model's parts.
const SCALES: [f32; 3] = [HIDDEN_ONE as f32, HEAD_ONE as f32, (HIDDEN_ONE * HEAD_ONE) as f32];

/// Laid out like [`Network`]. Gradients and the optimiser's moments have the same shape.
#[derive(Clone)]
pub(super) struct Model {
    pub shape: Shape,
    pub rows: Floats,
    pub heads: Floats,
    pub head_biases: Floats,
}

impl Model {
    pub(super) fn zeros(shape: Shape) -> Self {
        Self {
            shape,
            rows: Floats::zeros((shape.inputs + 1) * shape.width),
            heads: Floats::zeros(shape.heads * shape.views * shape.width),
            head_biases: Floats::zeros(shape.heads),
        }
    }

    /// The value heads start alike, so that at first they teach the hidden layer the same thing.
    pub(super) fn random(shape: Shape, rng: &mut Rng) -> Self {
        let mut model = Self::zeros(shape);
        let mut small = || (rng.f32() - 0.5) * 0.12;
        model.rows.fill_with(&mut small);
        let first: Vec<f32> = (0..shape.views * shape.width).map(|_| small()).collect();
        for head in model.heads.chunks_mut(first.len()).take(VALUE_HEADS) {
            head.copy_from_slice(&first);
        }
        model
    }

    pub(super) fn from_network(network: &Network) -> Self {
        let weights = |blocks: &[Block], scale: f32| {
            blocks
                .iter()
                .flat_map(|block| block.0)
                .map(|weight| f32::from(weight) / scale)
                .collect()
        };
        Self {
            shape: network.shape(),
            rows: weights(&network.rows, SCALES[0]),
            heads: weights(&network.heads, SCALES[1]),
            head_biases: network.head_biases.iter().map(|&bias| bias as f32 / SCALES[2]).collect(),
        }
    }

    pub(super) fn quantised(&self, purpose: Purpose) -> Network {
        let blocks = |weights: &[f32], scale: f32| {
            let block =
                |weights: &[f32; Block::LEN]| Block(weights.map(|w| (w * scale).round() as i16));
            weights.as_chunks().0.iter().map(block).collect()
        };
        let biases =
            self.head_biases.iter().map(|bias| (bias * SCALES[2]).round() as i32).collect();
        let (rows, heads) = (blocks(&self.rows, SCALES[0]), blocks(&self.heads, SCALES[1]));
        Network::new(purpose, self.shape.width, rows, heads, biases)
    }

    pub(super) fn row(&self, input: u16) -> &[f32] {
        &self.rows[usize::from(input) * self.shape.width..][..self.shape.width]
    }

    pub(super) fn row_mut(&mut self, input: u16) -> &mut [f32] {
        &mut self.rows[usize::from(input) * self.shape.width..][..self.shape.width]
    }

    pub(super) fn head(&self, head: usize) -> &[f32] {
        let length = self.shape.views * self.shape.width;
        &self.heads[head * length..][..length]
    }

    pub(super) fn head_mut(&mut self, head: usize) -> &mut [f32] {
        let length = self.shape.views * self.shape.width;
        &mut self.heads[head * length..][..length]
    }

    fn parts(&mut self) -> [&mut [f32]; 3] {
        [&mut self.rows, &mut self.heads, &mut self.head_biases]
    }
}

/// Adam, with decoupled weight decay.
pub(super) struct Optimiser {
    momentum: Model,
    variance: Model,
    steps: i32,
}

impl Optimiser {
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
