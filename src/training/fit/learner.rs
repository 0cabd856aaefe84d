//! One step of descent, with the ties between weights that each kind of network has.

use std::iter::zip;

use bytemuck::{cast_slice, cast_slice_mut};
use rayon::prelude::*;
use tabiya_engine::eval::play::BUCKET_INPUTS;

use super::adam::{Adam, Step};
use super::batch::Batch;
use super::model::{Model, Slice, symmetrise_biases};
use super::tile::Tile;

/// A king bucket sees only a part of the data, so what is its own changes more slowly.
const BUCKET_RATE: f32 = 0.6;

pub(super) struct Learner {
    is_for_play: bool,
    slices: Vec<Optimisers>,
    head_biases: Adam,
    are_heads_frozen: bool,
}

#[derive(Clone, Default)]
struct Optimisers {
    rows: Adam,
    all_buckets: Adam,
    heads: Adam,
}

impl Learner {
    pub(super) fn new(model: &mut Model, is_for_play: bool) -> Self {
        // Weights that start alike and get the same gradient stay alike.
        if !is_for_play {
            model.symmetrise();
        }
        let slices = vec![Optimisers::default(); model.slices.len()];
        Self { is_for_play, slices, head_biases: Adam::default(), are_heads_frozen: false }
    }

    /// A file's heads are coarse. Fixed at those values, they let the rows make up for it.
    pub(super) fn freeze_heads(&mut self, model: &mut Model) {
        model.round_heads();
        self.are_heads_frozen = true;
    }

    pub(super) fn step(&mut self, model: &mut Model, batch: &Batch, step: Step) {
        model.slices.par_iter_mut().zip(&mut self.slices).for_each(|(slice, adam)| {
            let (mut gradient, mut for_rows) = (batch.gradient(slice), step);
            if self.is_for_play {
                move_all_buckets(&mut adam.all_buckets, slice, &gradient, step);
                for_rows.rate *= BUCKET_RATE;
            } else {
                gradient.symmetrise();
            }
            adam.rows.step(cast_slice_mut(&mut slice.rows), cast_slice(&gradient.rows), for_rows);
            if !self.are_heads_frozen {
                let slopes = cast_slice(&gradient.heads);
                adam.heads.step(cast_slice_mut(&mut slice.heads), slopes, step);
            }
        });
        let mut slopes = batch.bias_gradient();
        if !self.is_for_play {
            symmetrise_biases(&mut slopes);
        }
        self.head_biases.step(&mut model.head_biases, &slopes, step);
    }
}

/// The factoriser: what is learned of a man on a square holds wherever the king is.
fn move_all_buckets(adam: &mut Adam, slice: &mut Slice, gradient: &Slice, step: Step) {
    let (mut slopes, mut changes) =
        (vec![Tile::ZERO; BUCKET_INPUTS], vec![Tile::ZERO; BUCKET_INPUTS]);
    for bucket in gradient.rows.chunks_exact(BUCKET_INPUTS) {
        zip(&mut slopes, bucket).for_each(|(sum, slope)| sum.add(slope, 1.0));
    }
    adam.step(cast_slice_mut(&mut changes), cast_slice(&slopes), step);
    for bucket in slice.rows.chunks_exact_mut(BUCKET_INPUTS) {
        zip(bucket, &changes).for_each(|(row, change)| row.add(change, 1.0));
    }
}
