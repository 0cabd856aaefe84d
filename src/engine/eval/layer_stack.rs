//! The hidden layers behind a value head: L1 → 16 → 32 → 1.
//!
//! The first is large, and so counts in bytes. The others are floats, summed in a fixed order and
//! never fused, so that every processor gives the same value.

#![expect(clippy::inline_always, reason = "it must take on the instruction set of its caller")]

use std::array::from_fn;
use std::hint::black_box;

use bytemuck::{Pod, Zeroable};

use super::kernels::{Block, L2};

/// The units of the last hidden layer.
pub const L3: usize = 32;
/// With weights no larger than this, no sum is infinite.
pub(super) const MAX_FLOAT: f32 = 1000.0;

/// A quantised stack.
#[derive(Clone, Debug, PartialEq)]
pub struct LayerStack {
    /// A block for each two units of the accumulators. It holds four bytes for each unit of L2:
    /// the first unit's weight in each view, then the second's.
    pub l1_weights: Vec<Block>,
    /// What a step of each integer sum is worth.
    pub l1_scales: [f32; L2],
    /// What follows those sums.
    pub dense: Dense,
}

/// Files with a weight that is not a number are refused.
impl Eq for LayerStack {}

/// The part of a stack that is in floating point.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Dense {
    /// Of the units of L2.
    pub l1_biases: [f32; L2],
    /// A row for each unit of L2, then one for each one's square.
    pub l2_weights: [[f32; L3]; 2 * L2],
    /// Of the units of L3.
    pub l2_biases: [f32; L3],
    /// Of the output, whose bias is the head's.
    pub l3_weights: [f32; L3],
}

/// All that a stack computes, since the trainer needs the steps too.
pub struct Activations {
    /// Each unit clipped to 0..1, then their squares.
    pub l2: [f32; 2 * L2],
    /// Each unit clipped to 0..1.
    pub l3: [f32; L3],
    /// What is added to the head's output.
    pub output: f32,
}

impl LayerStack {
    /// How many units of each view's accumulator it reads.
    pub fn width(&self) -> usize {
        2 * self.l1_weights.len()
    }

    #[inline(always)]
    pub(super) fn output(&self, sums: [i32; L2]) -> f32 {
        self.dense.forward(&from_fn(|unit| sums[unit] as f32 * self.l1_scales[unit])).output
    }
}

impl Dense {
    /// Goes on from the first layer's weighted sums.
    #[inline(always)]
    pub fn forward(&self, sums: &[f32; L2]) -> Activations {
        let mut l2 = [0.0; 2 * L2];
        for unit in 0..L2 {
            l2[unit] = (sums[unit] + self.l1_biases[unit]).clamp(0.0, 1.0);
            l2[L2 + unit] = l2[unit] * l2[unit];
        }
        // Two sums, so that an addition need not wait for the one before.
        let (mut plain, mut squares) = (self.l2_biases, [0.0; L3]);
        let inputs = black_box(&l2);
        for input in 0..L2 {
            keep_loop();
            for unit in 0..L3 {
                plain[unit] += inputs[input] * self.l2_weights[input][unit];
                squares[unit] += inputs[L2 + input] * self.l2_weights[L2 + input][unit];
            }
        }
        let (mut l3, mut products) = ([0.0; L3], [0.0; L3]);
        for unit in 0..L3 {
            l3[unit] = (plain[unit] + squares[unit]).clamp(0.0, 1.0);
        }
        black_box(&mut l3);
        for unit in 0..L3 {
            products[unit] = l3[unit] * self.l3_weights[unit];
        }
        Activations { l2, l3, output: total(black_box(&products)) }
    }
}

/// Keeps the compiler from vectorising across the turns of a loop whose body is whole vectors
/// already. It would gather their lanes one by one, which is ten times slower.
#[inline(always)]
pub fn keep_loop() {
    black_box(());
}

/// A sum whose order is fixed, and suits vectors of any length.
#[inline(always)]
pub fn total(values: &[f32; L3]) -> f32 {
    #[inline(always)]
    fn halved<const N: usize>(values: &[f32]) -> [f32; N] {
        let mut sums = [0.0; N];
        for lane in 0..N {
            sums[lane] = values[lane] + values[lane + N];
        }
        sums
    }
    let [a, b, c, d] = halved(&halved::<8>(&halved::<16>(values)));
    (a + c) + (b + d)
}
