//! The one shape that all our networks have.
//!
//! Each active input adds a row of weights to a hidden layer. A head then takes a weighted sum of
//! the layer's values, each clipped to 0..1 and squared. A network with two views has one layer for
//! each side, and its heads read the mover's layer first.

use std::iter::zip;
use std::str::FromStr;

use bytemuck::{cast_slice, cast_slice_mut};

use super::kernels::{Block, Kernel};
use super::{play, setup, setup_features};
use crate::rules::Variant;

/// What 1.0 is in the hidden layer.
pub(crate) const HIDDEN_ONE: i32 = 255;
/// What 1.0 is in a head.
pub(crate) const HEAD_ONE: i32 = 64;
/// The largest weight in a head: times [`HIDDEN_ONE`] it must fit in 16 bits.
pub(crate) const MAX_HEAD_WEIGHT: i16 = 127;
/// Units of value for an output of 1.0.
pub(crate) const OUTPUT_SCALE: i32 = 400;
/// The width of a hidden layer is a multiple of the first number, and at most the second.
pub(crate) const WIDTH_STEP: usize = 128;
pub(crate) const MAX_WIDTH: usize = 2048;

pub(crate) fn is_allowed_width(width: usize) -> bool {
    (1..=MAX_WIDTH).contains(&width) && width.is_multiple_of(WIDTH_STEP)
}

/// What a network evaluates. The numbers are part of the file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Play = 0,
    RandomOpening = 1,
    Equinox = 2,
    Placement = 3,
}

impl Purpose {
    pub(crate) const ALL: [Self; 4] =
        [Self::Play, Self::RandomOpening, Self::Equinox, Self::Placement];

    pub(crate) fn name(self) -> &'static str {
        ["play", "randomopening", "equinox", "placement"][self as usize]
    }

    pub(crate) fn for_drops(variant: Variant) -> Self {
        match variant {
            Variant::Chess => Self::Play,
            Variant::RandomOpening => Self::RandomOpening,
            Variant::Equinox | Variant::EquinoxG1 => Self::Equinox,
            Variant::Placement => Self::Placement,
        }
    }

    pub(crate) fn shape(self, width: usize) -> Shape {
        match self {
            Self::Play => Shape { inputs: play::INPUTS, width, views: 2, heads: play::HEADS },
            _ => Shape { inputs: setup_features::INPUTS, width, views: 1, heads: setup::HEADS },
        }
    }
}

impl FromStr for Purpose {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let named = Self::ALL.into_iter().find(|purpose| purpose.name() == name);
        named.ok_or_else(|| format!("choose from {}", Self::ALL.map(Self::name).join(", ")))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub inputs: usize,
    pub width: usize,
    pub views: usize,
    pub heads: usize,
}

/// A quantised network.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Network {
    pub purpose: Purpose,
    /// The length of a hidden layer, in blocks.
    pub blocks: usize,
    /// A row for each input, then the layer's bias.
    pub rows: Vec<Block>,
    /// For each head, a row for each view.
    pub heads: Vec<Block>,
    /// In units of [`HIDDEN_ONE`] times [`HEAD_ONE`].
    pub head_biases: Vec<i32>,
    /// The heads again, a byte for each weight.
    byte_heads: Vec<Block>,
}

impl Network {
    pub(crate) fn new(
        purpose: Purpose,
        width: usize,
        rows: Vec<Block>,
        heads: Vec<Block>,
        head_biases: Vec<i32>,
    ) -> Self {
        let mut byte_heads = vec![Block::ZERO; heads.len() / 2];
        for (byte, &weight) in zip(cast_slice_mut(&mut byte_heads), cast_slice::<_, i16>(&heads)) {
            *byte = weight as i8;
        }
        Self { purpose, blocks: width / Block::LEN, rows, heads, head_biases, byte_heads }
    }

    pub(crate) fn shape(&self) -> Shape {
        self.purpose.shape(self.blocks * Block::LEN)
    }

    #[inline]
    pub(crate) fn row(&self, input: u16) -> &[Block] {
        &self.rows[usize::from(input) * self.blocks..][..self.blocks]
    }

    /// Computes a hidden layer afresh.
    #[inline]
    pub(crate) fn fill(&self, kernel: Kernel, layer: &mut [Block], inputs: &[u16]) {
        kernel.sum_rows(layer, &self.rows, inputs);
    }

    /// Many heads' outputs for a single view, with activations of only seven bits. That is several
    /// times faster than [`output`](Self::output), and good enough to order drops.
    pub(crate) fn rough_outputs(
        &self,
        kernel: Kernel,
        layer: &[Block],
        heads: &[u16],
        outputs: &mut [i32],
    ) {
        const SHIFT: u32 = 9;
        let mut activations = [Block::ZERO; MAX_WIDTH / Block::LEN / 2];
        let activations = &mut activations[..self.blocks / 2];
        for (activation, &value) in zip(cast_slice_mut(activations), cast_slice::<_, i16>(layer)) {
            let clipped = value.clamp(0, HIDDEN_ONE as i16) as u16;
            *activation = ((clipped * clipped + (1 << (SHIFT - 1))) >> SHIFT) as u8;
        }
        kernel.weigh_bytes(activations, &self.byte_heads, heads, outputs);
        for (output, &head) in zip(outputs, heads) {
            // Shifted back and divided by `HIDDEN_ONE`, the sum has just about doubled.
            *output = self.scaled(2 * *output, head.into());
        }
    }

    #[inline]
    fn scaled(&self, sum: i32, head: usize) -> i32 {
        let biased = i64::from(sum) + i64::from(self.head_biases[head]);
        (biased * i64::from(OUTPUT_SCALE) / i64::from(HIDDEN_ONE * HEAD_ONE)) as i32
    }

    /// One head's output, in units of value.
    #[inline]
    pub(crate) fn output<const VIEWS: usize>(
        &self,
        kernel: Kernel,
        head: usize,
        layers: [&[Block]; VIEWS],
    ) -> i32 {
        let weights = &self.heads[head * VIEWS * self.blocks..][..VIEWS * self.blocks];
        self.scaled(kernel.weigh(layers, weights) / HIDDEN_ONE, head)
    }
}
