//! A network in floating point, as the trainer holds it.
//!
//! Up to the first hidden layer's sums, a network is the sum of narrower ones. Each such slice fits
//! in a core's cache and learns on its own, which is several times faster than whole rows.

use std::iter::zip;
use std::path::Path;

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use fastrand::Rng;
use tabiya_engine::eval::kernels::{Block, L2, QA};
use tabiya_engine::eval::layer_stack::{Dense, LayerStack};
use tabiya_engine::eval::network::{MAX_HEAD_SHIFT, MAX_HEAD_WEIGHT, Network, QB, Shape, VIEWS};
use tabiya_engine::eval::play::{BUCKET_INPUTS, KingBuckets};
use tabiya_engine::eval::setup::{VALUE_HEADS, mirrored_head};
use tabiya_engine::eval::{Purpose, file};

use super::backprop::{Slice, Tile};
use crate::{Error, Result, at, write_whole};

/// No weight outgrows what a quantised head can hold.
pub(super) const MAX_WEIGHT: f32 = MAX_HEAD_WEIGHT as f32 / QB as f32;
/// What 1.0 becomes in a network's rows, heads and head biases.
const ROW_SCALE: f32 = QA as f32;
const HEAD_SCALE: f32 = QB as f32;
/// What 1.0 becomes in a byte, be it an activation or the largest weight of a hidden unit.
const BYTE_SCALE: f32 = 127.0;
const BIAS_SCALE: f32 = ROW_SCALE * HEAD_SCALE;

#[derive(Clone)]
pub struct Model {
    pub(super) shape: Shape,
    pub(super) slices: Vec<Slice>,
    pub(super) head_biases: Vec<f32>,
    /// One for each head, if there are stacks.
    pub(super) dense: Vec<Dense>,
}

impl Slice {
    /// The value heads start alike, so that at first they teach the hidden layer the same thing.
    fn random(shape: Shape, head_size: f32, rng: &mut Rng) -> Self {
        const ROW_SIZE: f32 = 0.12;
        let mut small = |size: f32| Tile(std::array::from_fn(|_| noise(size, rng)));
        let mut slice = Self::zeros(shape, false);
        slice.rows.fill_with(|| small(ROW_SIZE));
        slice.heads[..VALUE_HEADS.min(shape.heads)].fill([small(head_size), small(head_size)]);
        slice
    }

    /// Makes a setup network say the same of mirror images, by the mean of what it said of each.
    pub(super) fn symmetrise(&mut self) {
        for head in 0..self.heads.len() {
            let image = mirrored_head(head);
            self.heads[head][0] = self.heads[head][0].zip_with(&self.heads[image][1], mean);
            self.heads[image][1] = self.heads[head][0];
        }
    }
}

/// Likewise for the heads' biases.
pub(super) fn symmetrise_biases(biases: &mut [f32]) {
    for head in 0..biases.len() {
        biases[head] = mean(biases[head], biases[mirrored_head(head)]);
        biases[mirrored_head(head)] = biases[head];
    }
}

fn read(path: &Path) -> Result<(Purpose, Network)> {
    let decoded = tabiya_files::rule_file::read_network(path).and_then(|it| file::decode(&it));
    decoded.map_err(|error| at(path, error))
}

fn noise(size: f32, rng: &mut Rng) -> f32 {
    (rng.f32() - 0.5) * size
}

fn mean(one: f32, other: f32) -> f32 {
    0.5 * (one + other)
}

fn gain(shift: u8) -> f32 {
    f32::from(1_u8 << shift)
}

/// The accumulator's unit, the view and the hidden unit that a byte of a stack's weights joins.
fn l1_place(at: usize) -> (usize, usize, usize) {
    (at / (4 * L2) * 2 + at / VIEWS % 2, at % VIEWS, at / 4 % L2)
}

impl Model {
    pub fn random(shape: Shape, rng: &mut Rng) -> Self {
        let slices = (0..shape.width / Tile::LEN).map(|_| Slice::random(shape, 0.12, rng));
        let (slices, head_biases) = (slices.collect(), vec![0.0; shape.heads]);
        let shallow = Shape { stack_width: 0, ..shape };
        let mut model = Self { shape: shallow, slices, head_biases, dense: Vec::new() };
        model.deepen(shape.stack_width, rng);
        model
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Gives it a larger shape, in which it says just what it did.
    pub fn grow(&mut self, shape: Shape, rng: &mut Rng) -> Result {
        let old = self.shape;
        if shape.width < old.width
            || shape.inputs < old.inputs
            || shape.stack_width < old.stack_width
        {
            return Err(Error::Shrinks);
        }
        if shape.stack_width > shape.width {
            return Err(Error::StacksTooWide);
        }
        if let [Some(coarse), Some(fine)] =
            [old, shape].map(|it| KingBuckets::with_inputs(it.inputs))
        {
            self.divide_buckets(coarse, fine);
        }
        self.shape.width = shape.width;
        self.slices.resize_with(shape.width / Tile::LEN, || Slice::random(self.shape, 0.0, rng));
        self.deepen(shape.stack_width, rng);
        Ok(())
    }

    fn divide_buckets(&mut self, coarse: KingBuckets, fine: KingBuckets) {
        let start = |bucket: u8| usize::from(bucket) * BUCKET_INPUTS;
        for Slice { rows, .. } in &mut self.slices {
            let mut divided = vec![rows[coarse.inputs()]; fine.inputs() + 1];
            for (&old, &new) in zip(coarse.0.as_flattened(), fine.0.as_flattened()) {
                divided[start(new)..][..BUCKET_INPUTS]
                    .copy_from_slice(&rows[start(old)..][..BUCKET_INPUTS]);
            }
            *rows = divided;
        }
        self.shape.inputs = fine.inputs();
    }

    /// New stacks start alike, with every unit unclipped and no say in the output.
    fn deepen(&mut self, stack_width: usize, rng: &mut Rng) {
        let is_new = self.dense.is_empty() && stack_width > 0;
        if is_new {
            let l2_weights = std::array::from_fn(|_| std::array::from_fn(|_| noise(0.5, rng)));
            let dense = Dense {
                l1_biases: [0.4; _],
                l2_weights,
                l2_biases: [0.4; _],
                l3_weights: [0.0; _],
            };
            self.dense = vec![dense; self.shape.heads];
        }
        for slice in &mut self.slices[self.shape.stack_width / Tile::LEN..stack_width / Tile::LEN] {
            let mut weights = [Zeroable::zeroed()];
            cast_slice_mut(&mut weights).fill_with(|| noise(if is_new { 0.2 } else { 0.0 }, rng));
            slice.l1 = weights.repeat(self.shape.heads);
        }
        self.shape.stack_width = stack_width;
    }

    pub(crate) fn from_network(network: &Network) -> Self {
        let shape = network.shape();
        let count = shape.width / Tile::LEN;
        let column = |blocks: &[Block], index: usize, scale: f32| -> Vec<Tile> {
            let tiles = cast_slice::<_, [i16; Tile::LEN]>(blocks).iter().skip(index).step_by(count);
            tiles.map(|tile| Tile(tile.map(|weight| f32::from(weight) / scale))).collect()
        };
        let slice = |index| Slice {
            rows: column(&network.rows, index, ROW_SCALE),
            heads: column(&network.heads, index, HEAD_SCALE).as_chunks().0.to_vec(),
            l1: vec![
                Zeroable::zeroed();
                if index * Tile::LEN < shape.stack_width { shape.heads } else { 0 }
            ],
        };
        let head_biases =
            network.head_biases.iter().map(|&bias| bias as f32 / BIAS_SCALE).collect();
        let dense = network.stacks.iter().map(|stack| stack.dense).collect();
        let mut model = Self { shape, slices: (0..count).map(slice).collect(), head_biases, dense };
        for (head, stack) in network.stacks.iter().enumerate() {
            for (at, &byte) in cast_slice::<_, i8>(&stack.l1_weights).iter().enumerate() {
                let (unit, view, hidden) = l1_place(at);
                model.slices[unit / Tile::LEN].l1[head][view][unit % Tile::LEN].0[hidden] =
                    f32::from(byte) * stack.l1_scales[hidden] * BYTE_SCALE;
            }
        }
        model.change_heads(&network.head_shifts, |weight, gain| weight / gain);
        model
    }

    pub(super) fn quantised(&self) -> Network {
        let (mut shifted, shifts) = (self.clone(), self.head_shifts());
        shifted.change_heads(&shifts, |weight, gain| weight * gain);
        let blocks = |part: fn(&Slice) -> &[Tile], scale: f32| {
            let slices = &shifted.slices;
            let row = |index: usize| slices.iter().flat_map(move |slice| part(slice)[index].0);
            let weights = (0..part(&slices[0]).len()).flat_map(row);
            let rounded: Vec<i16> = weights.map(|weight| (weight * scale).round() as i16).collect();
            bytemuck::pod_collect_to_vec(&rounded)
        };
        Network::new(
            self.shape.width,
            blocks(|slice| &slice.rows, ROW_SCALE),
            blocks(|slice| slice.heads.as_flattened(), HEAD_SCALE),
            self.head_biases.iter().map(|bias| (bias * BIAS_SCALE).round() as i32).collect(),
            shifts,
            (0..self.dense.len()).map(|head| self.quantised_stack(head)).collect(),
        )
    }

    /// Each hidden unit's weights are scaled to fill a byte.
    fn quantised_stack(&self, head: usize) -> LayerStack {
        let weight = |at: usize| {
            let (unit, view, hidden) = l1_place(at);
            (self.slices[unit / Tile::LEN].l1[head][view][unit % Tile::LEN].0[hidden], hidden)
        };
        let weights = (0..self.shape.stack_width * VIEWS * L2).map(weight);
        let mut steps = [f32::EPSILON; L2];
        for (weight, hidden) in weights.clone() {
            steps[hidden] = steps[hidden].max(weight.abs() / BYTE_SCALE);
        }
        let bytes: Vec<i8> =
            weights.map(|(it, hidden)| (it / steps[hidden]).round() as i8).collect();
        LayerStack {
            l1_weights: bytemuck::pod_collect_to_vec(&bytes),
            l1_scales: steps.map(|step| step / BYTE_SCALE),
            dense: self.dense[head],
        }
    }

    /// Gives the heads the values that they will have in a file.
    pub(super) fn round_heads(&mut self) {
        self.change_heads(&self.head_shifts(), |weight, gain| {
            (weight * gain * HEAD_SCALE).round() / (gain * HEAD_SCALE)
        });
    }

    /// For each head, the greatest shift with which its weights still fit in a file.
    fn head_shifts(&self) -> Vec<u8> {
        let shift = |head: usize| {
            let weights =
                self.slices.iter().flat_map(|slice| slice.heads[head]).flat_map(|it| it.0);
            let largest = weights.map(f32::abs).fold(0.0, f32::max);
            (1..=MAX_HEAD_SHIFT).rfind(|&shift| largest * gain(shift) <= MAX_WEIGHT).unwrap_or(0)
        };
        (0..self.shape.heads).map(shift).collect()
    }

    /// Calls `change` with each weight of a head, and the gain of that head's shift.
    fn change_heads(&mut self, shifts: &[u8], change: impl Fn(f32, f32) -> f32) {
        for (head, &shift) in self.slices.iter_mut().flat_map(|it| zip(&mut it.heads, shifts)) {
            for weight in cast_slice_mut::<_, f32>(head) {
                *weight = change(*weight, gain(shift));
            }
        }
    }

    pub(crate) fn symmetrise(&mut self) {
        self.slices.iter_mut().for_each(Slice::symmetrise);
        symmetrise_biases(&mut self.head_biases);
    }

    /// As [`load`](Self::load), but any setup network can start a general one, blind to the rules.
    pub fn start_from(path: &Path, purpose: Purpose) -> Result<Self> {
        if purpose != Purpose::General {
            return Self::load(path, purpose);
        }
        match read(path)? {
            (Purpose::Play, _) => Err(at(path, Error::OtherPurpose)),
            (_, network) => {
                let relabelled = file::decode(&file::encode(purpose, &network));
                Ok(Self::from_network(&relabelled.map_err(|error| at(path, error))?.1))
            }
        }
    }

    pub fn load(path: &Path, purpose: Purpose) -> Result<Self> {
        match read(path)? {
            (stated, network) if stated == purpose => Ok(Self::from_network(&network)),
            _ => Err(at(path, Error::OtherPurpose)),
        }
    }

    pub fn save(&self, path: &Path, purpose: Purpose) -> Result {
        write_whole(path, &file::encode(purpose, &self.quantised()))
    }

    /// Every weight, unrounded.
    pub(crate) fn floats(&self) -> Vec<u8> {
        self.clone().weights().flat_map(|weight| weight.to_le_bytes()).collect()
    }

    /// Takes what [`floats`](Self::floats) gave, if it has this model's shape. As in a network
    /// file, the newest inputs may be missing.
    pub(crate) fn set_floats(&mut self, bytes: &[u8]) -> Option<()> {
        let Shape { inputs, width, .. } = self.shape;
        let missing = (size_of::<f32>() * self.weights().count()).checked_sub(bytes.len())?;
        let stored = inputs.checked_sub(missing / (size_of::<f32>() * width))?;
        missing.is_multiple_of(size_of::<f32>() * width).then_some(())?;
        self.slices.iter_mut().for_each(|slice| drop(slice.rows.drain(stored..inputs)));
        zip(self.weights(), bytes.as_chunks().0)
            .for_each(|(weight, &bytes)| *weight = f32::from_le_bytes(bytes));
        for slice in &mut self.slices {
            slice.rows.splice(stored..stored, vec![Tile::ZERO; inputs - stored]);
        }
        Some(())
    }

    pub(super) fn weights(&mut self) -> impl Iterator<Item = &mut f32> {
        self.lists().flatten()
    }

    /// The order is that of the files in `learn`'s folders.
    pub(super) fn lists(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let parts = self.slices.iter_mut().flat_map(|Slice { rows, heads, l1 }| {
            [cast_slice_mut::<_, f32>(rows), cast_slice_mut(heads), cast_slice_mut(l1)]
        });
        parts.chain([&mut self.head_biases[..], cast_slice_mut(&mut self.dense)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tabiya_engine::eval::kernels::Kernel;
    use tabiya_engine::eval::{Evaluator, Networks};
    use tabiya_rules::random_positions;

    #[test]
    fn a_model_survives_being_written_as_a_network() {
        let model = Model::from_network(Networks::embedded().get(Purpose::Placement));
        assert!(Model::from_network(&model.quantised()).floats() == model.floats());
    }

    #[test]
    fn floats_from_before_the_newest_inputs_give_the_same_network() {
        let shape = Purpose::Equinox.shape(128);
        let old = Model::random(Shape { inputs: 2509, ..shape }, &mut Rng::with_seed(1));
        let mut new = Model::random(shape, &mut Rng::with_seed(2));
        assert!(new.set_floats(&old.floats()[4..]).is_none());
        new.set_floats(&old.floats()).unwrap();
        let (_, padded) = file::decode(&file::encode(Purpose::Equinox, &old.quantised())).unwrap();
        assert!(new.quantised() == padded);
    }

    #[test]
    fn a_grown_network_says_what_it_did() {
        let mut rng = Rng::with_seed(1);
        let small = Shape { inputs: 8 * BUCKET_INPUTS, ..Purpose::Play.shape(128) };
        let mut model = Model::from_network(&Model::random(small, &mut rng).quantised());
        let values = |model: &Model| -> Vec<i32> {
            let mut networks = Networks::embedded();
            networks.add(&file::encode(Purpose::Play, &model.quantised())).unwrap();
            let mut evaluator = Evaluator::new(&networks, Kernel::fastest());
            random_positions(1).take(1500).map(|it| evaluator.evaluate_afresh(&it)).collect()
        };
        let before = values(&model);
        model.grow(Shape { stack_width: 128, ..Purpose::Play.shape(256) }, &mut rng).unwrap();
        assert_eq!(values(&model), before);
        assert!(model.grow(small, &mut rng).is_err());
    }

    #[test]
    fn small_heads_are_rounded_finely_and_say_the_same() {
        let shape = Shape { inputs: 1, width: 128, heads: 2, stack_width: 0 };
        let mut model = Model::random(shape, &mut Rng::with_seed(1));
        for slice in &mut model.slices {
            slice.rows[1] = Tile([1.0; Tile::LEN]);
            slice.heads = [0.005, 0.5].map(|weight| [Tile([weight; Tile::LEN]); VIEWS]).into();
        }
        let network = model.quantised();
        let output = |head| network.output(Kernel::fastest(), head, [network.bias(); VIEWS]);
        assert_eq!(network.head_shifts, [MAX_HEAD_SHIFT, 1]);
        // Unshifted, the small weights would round to nothing.
        assert_eq!([0, 1].map(output), [500, 256 * 200]);
    }
}
