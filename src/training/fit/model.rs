//! A network in floating point, as the trainer holds it.

use std::iter::zip;
use std::path::Path;

use fastrand::Rng;

use super::floats::Floats;
use crate::eval::kernels::{Block, HIDDEN_ONE};
use crate::eval::network::{HEAD_ONE, MAX_HEAD_WEIGHT, Network, Shape, VIEWS};
use crate::eval::setup::{VALUE_HEADS, mirrored_head};
use crate::eval::{Purpose, file};
use crate::output::Fallible;
use crate::training::{at, write_whole};

/// No weight outgrows what a quantised head can hold.
pub(super) const MAX_WEIGHT: f32 = MAX_HEAD_WEIGHT as f32 / HEAD_ONE as f32;
/// What 1.0 becomes in each of a model's parts.
const SCALES: [f32; 3] = [HIDDEN_ONE as f32, HEAD_ONE as f32, (HIDDEN_ONE * HEAD_ONE) as f32];

/// Laid out like [`Network`]. Gradients and the optimiser's moments have the same shape.
#[derive(Clone)]
pub(in crate::training) struct Model {
    pub(super) shape: Shape,
    pub(super) rows: Floats,
    pub(super) heads: Floats,
    pub(super) head_biases: Floats,
}

impl Model {
    pub(super) fn zeros(shape: Shape) -> Self {
        Self {
            shape,
            rows: Floats::zeros((shape.inputs + 1) * shape.width),
            heads: Floats::zeros(shape.heads * VIEWS * shape.width),
            head_biases: Floats::zeros(shape.heads),
        }
    }

    /// The value heads start alike, so that at first they teach the hidden layer the same thing.
    pub(in crate::training) fn random(shape: Shape, rng: &mut Rng) -> Self {
        let mut model = Self::zeros(shape);
        let mut small = || (rng.f32() - 0.5) * 0.12;
        model.rows.fill_with(&mut small);
        let first: Vec<f32> = (0..VIEWS * shape.width).map(|_| small()).collect();
        for head in model.heads.chunks_mut(first.len()).take(VALUE_HEADS) {
            head.copy_from_slice(&first);
        }
        model
    }

    pub(in crate::training) fn from_network(network: &Network) -> Self {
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

    fn quantised(&self) -> Network {
        let blocks = |weights: &[f32], scale: f32| {
            let block =
                |weights: &[f32; Block::LEN]| Block(weights.map(|w| (w * scale).round() as i16));
            weights.as_chunks().0.iter().map(block).collect()
        };
        let biases =
            self.head_biases.iter().map(|bias| (bias * SCALES[2]).round() as i32).collect();
        let (rows, heads) = (blocks(&self.rows, SCALES[0]), blocks(&self.heads, SCALES[1]));
        Network::new(self.shape.width, rows, heads, biases)
    }

    pub(in crate::training) fn load(path: &Path, purpose: Purpose) -> Fallible<Self> {
        match file::load(path).map_err(|error| at(path, &error))? {
            (stated, network) if stated == purpose => Ok(Self::from_network(&network)),
            _ => Err(at(path, &"this network has another purpose").into()),
        }
    }

    pub(in crate::training) fn save(&self, path: &Path, purpose: Purpose) -> Fallible {
        write_whole(path, &file::encode(purpose, &self.quantised()))
    }

    /// Every weight, unrounded.
    pub(in crate::training) fn floats(&self) -> Vec<u8> {
        let weights = self.rows.iter().chain(&*self.heads).chain(&*self.head_biases);
        weights.flat_map(|weight| weight.to_le_bytes()).collect()
    }

    /// Takes what [`floats`](Self::floats) gave, if it has this model's size.
    pub(in crate::training) fn set_floats(&mut self, bytes: &[u8]) -> Option<()> {
        let mut floats = bytes.as_chunks().0.iter();
        for weight in self.parts().into_iter().flatten() {
            *weight = f32::from_le_bytes(*floats.next()?);
        }
        floats.next().is_none().then_some(())
    }

    /// Makes a setup network say the same of mirror images, by the mean of what it said of each.
    pub(in crate::training) fn symmetrise(&mut self) {
        let width = self.shape.width;
        for head in 0..self.shape.heads {
            let image = mirrored_head(head);
            let views = [VIEWS * head, VIEWS * image + 1].map(|row| row * width..(row + 1) * width);
            let [plain, mirrored] = self.heads.get_disjoint_mut(views).expect("two views");
            for (one, other) in zip(plain, mirrored) {
                *one = 0.5 * (*one + *other);
                *other = *one;
            }
            self.head_biases[head] = self.head_biases[head].midpoint(self.head_biases[image]);
            self.head_biases[image] = self.head_biases[head];
        }
    }

    pub(super) fn row(&self, input: u16) -> &[f32] {
        &self.rows[usize::from(input) * self.shape.width..][..self.shape.width]
    }

    pub(super) fn row_mut(&mut self, input: u16) -> &mut [f32] {
        &mut self.rows[usize::from(input) * self.shape.width..][..self.shape.width]
    }

    pub(super) fn head(&self, head: usize) -> &[f32] {
        let length = VIEWS * self.shape.width;
        &self.heads[head * length..][..length]
    }

    pub(super) fn head_mut(&mut self, head: usize) -> &mut [f32] {
        let length = VIEWS * self.shape.width;
        &mut self.heads[head * length..][..length]
    }

    pub(super) fn parts(&mut self) -> [&mut [f32]; 3] {
        [&mut self.rows, &mut self.heads, &mut self.head_biases]
    }
}
