//! The one shape that all our networks have: an NNUE with two views.
//!
//! Each active input adds a row of weights to a view's accumulator. A head then takes a weighted
//! sum over both accumulators, each value clipped to 0..1 and squared (SCReLU). A value head may
//! also have a stack of hidden layers, whose output is added to that sum.

use std::iter::zip;

use bytemuck::{cast_slice, cast_slice_mut};

use super::kernels::{Block, Kernel, MAX_WIDTH, QA, WIDTH_STEP, activation};
use super::layer_stack::LayerStack;

pub const VIEWS: usize = 2;
/// What 1.0 is in a head, before its shift.
pub const QB: i32 = 64;
/// The largest weight in a head: times [`QA`] it must fit in 16 bits.
pub const MAX_HEAD_WEIGHT: i16 = 127;
/// With a greater shift, a head's sum could outgrow 32 bits.
pub const MAX_HEAD_SHIFT: u8 = 4;
/// Units of value for an output of 1.0.
pub const OUTPUT_SCALE: i32 = 400;

pub fn is_allowed_width(width: usize) -> bool {
    (1..=MAX_WIDTH).contains(&width) && width.is_multiple_of(WIDTH_STEP)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub inputs: usize,
    /// Of one view's accumulator.
    pub width: usize,
    pub heads: usize,
    /// How many units of each accumulator the layer stacks read, or 0 if there are none.
    pub stack_width: usize,
}

/// A quantised network.
#[derive(Clone, PartialEq, Eq)]
pub struct Network {
    /// The length of an accumulator, in blocks.
    pub blocks: usize,
    /// A row for each input, then the accumulator's bias.
    pub rows: Vec<Block>,
    /// For each head, a row for each view.
    pub heads: Vec<Block>,
    /// In units of [`QA`] times [`QB`].
    pub head_biases: Vec<i32>,
    /// How often each head's weights have been doubled, so that small ones keep their precision.
    pub head_shifts: Vec<u8>,
    /// None, or one for each head.
    pub stacks: Vec<LayerStack>,
    /// The heads again, a byte for each weight.
    byte_heads: Vec<Block>,
}

impl Network {
    pub fn new(
        width: usize,
        rows: Vec<Block>,
        heads: Vec<Block>,
        head_biases: Vec<i32>,
        head_shifts: Vec<u8>,
        stacks: Vec<LayerStack>,
    ) -> Self {
        let mut byte_heads = vec![Block::ZERO; heads.len() / 2];
        for (byte, &weight) in zip(cast_slice_mut(&mut byte_heads), cast_slice::<_, i16>(&heads)) {
            *byte = weight as i8;
        }
        Self {
            blocks: width / Block::LEN,
            rows,
            heads,
            head_biases,
            head_shifts,
            stacks,
            byte_heads,
        }
    }

    pub fn shape(&self) -> Shape {
        let inputs = self.rows.len() / self.blocks - 1;
        let stack_width = self.stacks.first().map_or(0, LayerStack::width);
        Shape {
            inputs,
            width: self.blocks * Block::LEN,
            heads: self.head_biases.len(),
            stack_width,
        }
    }

    /// The accumulator of no inputs.
    pub fn bias(&self) -> &[Block] {
        &self.rows[self.rows.len() - self.blocks..]
    }

    /// Many heads' outputs, with activations of only seven bits. That is several times faster than
    /// [`output`](Self::output), and good enough to order drops. The views lie end to end.
    pub(crate) fn rough_outputs(
        &self,
        kernel: Kernel,
        views: &[Block],
        heads: &[u16],
        outputs: &mut [i32],
    ) {
        let mut activations = [Block::ZERO; MAX_WIDTH / Block::LEN];
        let activations = &mut activations[..self.blocks];
        for (byte, &value) in zip(cast_slice_mut(activations), cast_slice::<_, i16>(views)) {
            *byte = activation(value);
        }
        kernel.dot_bytes(activations, &self.byte_heads, heads, outputs);
        for (output, &head) in zip(outputs, heads) {
            // Shifted back and divided by `QA`, the sum has just about doubled.
            *output = self.scaled(2 * *output, head.into());
        }
    }

    #[inline]
    fn scaled(&self, sum: i32, head: usize) -> i32 {
        let biased = i64::from(sum >> self.head_shifts[head]) + i64::from(self.head_biases[head]);
        (biased * i64::from(OUTPUT_SCALE) / i64::from(QA * QB)) as i32
    }

    /// One head's output, in units of value.
    #[inline]
    pub fn output(&self, kernel: Kernel, head: usize, views: [&[Block]; VIEWS]) -> i32 {
        let weights = &self.heads[head * VIEWS * self.blocks..][..VIEWS * self.blocks];
        let deep = self.stacks.get(head).map_or(0.0, |stack| kernel.stack_output(views, stack));
        self.scaled(kernel.screlu_dot(views, weights) / QA, head)
            + (deep * OUTPUT_SCALE as f32) as i32
    }
}
