//! The kernels for WebAssembly's 128-bit vectors.
//!
//! Their only multiplication that also adds takes 16-bit lanes, so bytes are widened as they load.

use std::arch::wasm32::{
    i16x8_add, i16x8_extend_low_i8x16, i16x8_max, i16x8_min, i16x8_mul, i16x8_q15mulr_sat,
    i16x8_shl, i16x8_splat, i16x8_sub, i32x4_add, i32x4_bitmask, i32x4_dot_i16x8, i32x4_gt,
    i32x4_shuffle, i32x4_splat, u32x4_splat, u64x2, v128, v128_or,
};
use std::array::from_fn;
use std::iter::zip;

use bytemuck::{cast, cast_slice, cast_slice_mut};

use super::{ACTIVATION_SHIFT, Block, Change, L2, QA, WIDTH_STEP};
use crate::eval::layer_stack::LayerStack;

const ZERO: v128 = u64x2(0, 0);

/// A stretch of a layer that stays in registers, of which x86 has only sixteen.
type Tile = [v128; 8];

fn tiles(blocks: &[Block]) -> &[Tile] {
    cast_slice(blocks)
}

#[inline]
fn apply(sums: &mut Tile, row: &Tile, operation: impl Fn(v128, v128) -> v128) {
    zip(sums, row).for_each(|(sum, &weights)| *sum = operation(*sum, weights));
}

#[inline]
fn clipped(values: v128) -> v128 {
    i16x8_min(i16x8_max(values, ZERO), i16x8_splat(QA as i16))
}

#[inline]
fn widened(bytes: u64) -> v128 {
    i16x8_extend_low_i8x16(u64x2(bytes, 0))
}

/// The sums of neighbouring lanes: two from the first vector, then two from the second.
#[inline]
fn pairwise(first: v128, second: v128) -> v128 {
    i32x4_add(
        i32x4_shuffle::<0, 2, 4, 6>(first, second),
        i32x4_shuffle::<1, 3, 5, 7>(first, second),
    )
}

/// The sum of each vector's lanes.
#[inline]
fn totals([a, b, c, d]: [v128; 4]) -> [i32; 4] {
    cast(pairwise(pairwise(a, b), pairwise(c, d)))
}

pub(super) fn add_rows(layer: &mut [Block], table: &[Block], added: &[u16], removed: &[u16]) {
    let (layer, table): (&mut [Tile], _) = (cast_slice_mut(layer), tiles(table));
    let stride = layer.len();
    for (column, tile) in layer.iter_mut().enumerate() {
        let part = |row: u16| &table[usize::from(row) * stride + column];
        let mut sums = *tile;
        for &row in added {
            apply(&mut sums, part(row), |sum, weights| i16x8_add(sum, weights));
        }
        for &row in removed {
            apply(&mut sums, part(row), |sum, weights| i16x8_sub(sum, weights));
        }
        *tile = sums;
    }
}

pub(super) fn update<const LAYERS: usize, const REMOVED: usize>(
    layers: &mut [Block],
    parents: &[Block],
    table: &[Block],
    changes: [Change<REMOVED>; LAYERS],
) {
    for change in changes {
        let (layer, parent, added, removed) = change.parts::<Tile>(layers, parents, table);
        for (column, tile) in layer.iter_mut().enumerate() {
            for (at, sum) in tile.iter_mut().enumerate() {
                let gained = i16x8_add(parent[column][at], added[column][at]);
                *sum = removed.iter().fold(gained, |sum, row| i16x8_sub(sum, row[column][at]));
            }
        }
    }
}

pub(super) fn screlu_dot<const VIEWS: usize>(layers: [&[Block]; VIEWS], weights: &[Block]) -> i32 {
    let mut sum = ZERO;
    for (view, layer) in layers.into_iter().enumerate() {
        for (values, weights) in zip(tiles(layer), tiles(&weights[view * layer.len()..])) {
            for (&value, &weight) in zip(values, weights) {
                // The weight goes in first: that product fits 16 bits, a square does not.
                let value = clipped(value);
                sum = i32x4_add(sum, i32x4_dot_i16x8(i16x8_mul(value, weight), value));
            }
        }
    }
    totals([sum; 4])[0]
}

pub(super) fn dot_bytes(activations: &[Block], table: &[Block], chosen: &[u16], sums: &mut [i32]) {
    let (activations, table): (&[[u64; 4]], &[[u64; 4]]) =
        (cast_slice(activations), cast_slice(table));
    let length = activations.len();
    // Four rows at once share the work on the activations. The last may repeat.
    for (chosen, sums) in zip(chosen.chunks(4), sums.chunks_mut(4)) {
        let rows: [_; 4] = from_fn(|at| {
            &table[usize::from(chosen[at.min(chosen.len() - 1)]) * length..][..length]
        });
        let mut wide = [ZERO; 4];
        for (column, activations) in activations.iter().enumerate() {
            for (at, &activation) in activations.iter().enumerate() {
                let activation = widened(activation);
                for (sum, row) in zip(&mut wide, rows) {
                    *sum = i32x4_add(*sum, i32x4_dot_i16x8(activation, widened(row[column][at])));
                }
            }
        }
        zip(sums, totals(wide)).for_each(|(sum, total)| *sum = total);
    }
}

/// For each output, two lanes that are yet to be added.
type HalfSums = [v128; L2 / 2];

/// Adds 32 groups of four activations, but for those that are all zero.
#[inline]
fn add_groups(sums: &mut HalfSums, activations: &Tile, weights: &[Block]) {
    let (groups, weights): (&[u32], &[[u64; L2 / 2]]) =
        (cast_slice(activations), cast_slice(&weights[..32]));
    let mask = |mask, &four| mask << 4 | u32::from(i32x4_bitmask(i32x4_gt(four, i32x4_splat(0))));
    let mut left: u32 = activations.iter().rev().fold(0, mask);
    while left != 0 {
        let at = left.trailing_zeros() as usize;
        left &= left - 1;
        let group = i16x8_extend_low_i8x16(u32x4_splat(groups[at]));
        for (sum, &weights) in zip(&mut *sums, &weights[at]) {
            *sum = i32x4_add(*sum, i32x4_dot_i16x8(group, widened(weights)));
        }
    }
}

#[inline]
fn outputs(sums: HalfSums) -> [i32; L2] {
    cast::<[v128; L2 / 4], _>(from_fn(|at| pairwise(sums[2 * at], sums[2 * at + 1])))
}

pub(super) fn affine(activations: &[Block], weights: &[Block]) -> [i32; L2] {
    let mut sums = [ZERO; _];
    for (activations, weights) in zip(tiles(activations), weights.chunks(WIDTH_STEP / 4)) {
        add_groups(&mut sums, activations, weights);
    }
    outputs(sums)
}

pub(super) fn stack_output(views: [&[Block]; 2], stack: &LayerStack) -> f32 {
    let activation = |values| {
        let values = clipped(values);
        i16x8_q15mulr_sat(i16x8_shl(values, 15 - ACTIVATION_SHIFT), values)
    };
    let (mut sums, [first, second]) = ([ZERO; _], views.map(tiles));
    for ((first, second), weights) in
        zip(first, second).zip(stack.l1_weights.chunks(WIDTH_STEP / 4))
    {
        let pairs =
            from_fn(|at| v128_or(activation(first[at]), i16x8_shl(activation(second[at]), 8)));
        add_groups(&mut sums, &pairs, weights);
    }
    stack.output(outputs(sums))
}
