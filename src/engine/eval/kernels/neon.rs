//! The kernels for Arm's NEON.

use std::arch::aarch64::{
    int8x16_t, int16x8_t, int32x4_t, vaddq_s16, vaddq_s32, vaddvq_s32, vdupq_n_s16, vdupq_n_s32,
    vdupq_n_u32, vget_low_s8, vget_low_s16, vmaxq_s16, vminq_s16, vmlal_high_s8, vmlal_high_s16,
    vmlal_s16, vmull_high_s8, vmull_s8, vmulq_s16, vpadalq_s16, vpaddq_s16, vqrdmulhq_s16,
    vshlq_n_s16, vsliq_n_s16, vsubq_s16,
};
use std::iter::zip;

use bytemuck::{cast, cast_slice, cast_slice_mut};

use super::{ACTIVATION_SHIFT, Block, Change, L2, QA, WIDTH_STEP};
use crate::eval::layer_stack::LayerStack;

/// A stretch of a layer that stays in registers.
type Tile = [int16x8_t; WIDTH_STEP / 8];

fn tiles(blocks: &[Block]) -> &[Tile] {
    cast_slice(blocks)
}

#[inline]
#[target_feature(enable = "neon")]
fn combined<'a>(
    mut sums: Tile,
    added: impl Iterator<Item = &'a Tile>,
    removed: impl Iterator<Item = &'a Tile>,
) -> Tile {
    for row in added {
        zip(&mut sums, row).for_each(|(sum, &weights)| *sum = vaddq_s16(*sum, weights));
    }
    for row in removed {
        zip(&mut sums, row).for_each(|(sum, &weights)| *sum = vsubq_s16(*sum, weights));
    }
    sums
}

#[target_feature(enable = "neon")]
pub(super) fn add_rows(layer: &mut [Block], table: &[Block], added: &[u16], removed: &[u16]) {
    let (layer, table): (&mut [Tile], _) = (cast_slice_mut(layer), tiles(table));
    let stride = layer.len();
    for (column, tile) in layer.iter_mut().enumerate() {
        let part = |&row: &u16| &table[usize::from(row) * stride + column];
        *tile = combined(*tile, added.iter().map(part), removed.iter().map(part));
    }
}

#[target_feature(enable = "neon")]
pub(super) fn update<const LAYERS: usize, const REMOVED: usize>(
    layers: &mut [Block],
    parents: &[Block],
    table: &[Block],
    changes: [Change<REMOVED>; LAYERS],
) {
    for change in changes {
        let (layer, parent, added, removed) = change.parts::<Tile>(layers, parents, table);
        for (column, tile) in layer.iter_mut().enumerate() {
            let removed = removed.into_iter().map(|row| &row[column]);
            *tile = combined(parent[column], std::iter::once(&added[column]), removed);
        }
    }
}

#[target_feature(enable = "neon")]
pub(super) fn screlu_dot<const VIEWS: usize>(layers: [&[Block]; VIEWS], weights: &[Block]) -> i32 {
    let (zero, one) = (vdupq_n_s16(0), vdupq_n_s16(QA as i16));
    let (mut low, mut high) = (vdupq_n_s32(0), vdupq_n_s32(0));
    for (view, layer) in layers.into_iter().enumerate() {
        for (values, weights) in zip(tiles(layer), tiles(&weights[view * layer.len()..])) {
            for (&value, &weight) in zip(values, weights) {
                // The weight goes in first: that product fits 16 bits, a square does not.
                let clipped = vminq_s16(vmaxq_s16(value, zero), one);
                let weighted = vmulq_s16(clipped, weight);
                low = vmlal_s16(low, vget_low_s16(weighted), vget_low_s16(clipped));
                high = vmlal_high_s16(high, weighted, clipped);
            }
        }
    }
    vaddvq_s32(vaddq_s32(low, high))
}

#[target_feature(enable = "neon")]
pub(super) fn dot_bytes(activations: &[Block], table: &[Block], chosen: &[u16], sums: &mut [i32]) {
    let (activations, table): (&[int8x16_t], &[int8x16_t]) =
        (cast_slice(activations), cast_slice(table));
    for (&row, sum) in zip(chosen, sums) {
        let mut wide = vdupq_n_s32(0);
        for (&activation, &weight) in
            zip(activations, &table[usize::from(row) * activations.len()..])
        {
            let low = vmull_s8(vget_low_s8(activation), vget_low_s8(weight));
            wide = vpadalq_s16(wide, vmlal_high_s8(low, activation, weight));
        }
        *sum = vaddvq_s32(wide);
    }
}

#[inline]
#[target_feature(enable = "neon")]
fn add_groups(sums: &mut [int32x4_t; L2 / 4], activations: &[[u8; 4]], weights: &[Block]) {
    for (&group, block) in zip(activations, cast_slice::<_, [int8x16_t; L2 / 4]>(weights)) {
        let group: int8x16_t = cast(vdupq_n_u32(u32::from_le_bytes(group)));
        for (sum, &weights) in zip(&mut *sums, block) {
            let low = vmull_s8(vget_low_s8(group), vget_low_s8(weights));
            *sum = vpadalq_s16(*sum, vpaddq_s16(low, vmull_high_s8(group, weights)));
        }
    }
}

#[target_feature(enable = "neon")]
pub(super) fn affine(activations: &[Block], weights: &[Block]) -> [i32; L2] {
    let mut sums = [vdupq_n_s32(0); _];
    add_groups(&mut sums, cast_slice(activations), weights);
    cast(sums)
}

#[target_feature(enable = "neon")]
pub(super) fn stack_output(views: [&[Block]; 2], stack: &LayerStack) -> f32 {
    let activation = |value| {
        let clipped = vminq_s16(vmaxq_s16(value, vdupq_n_s16(0)), vdupq_n_s16(QA as i16));
        vqrdmulhq_s16(vshlq_n_s16::<{ 15 - ACTIVATION_SHIFT as i32 }>(clipped), clipped)
    };
    let (mut sums, [first, second]) = ([vdupq_n_s32(0); _], views.map(tiles));
    for ((first, second), weights) in
        zip(first, second).zip(stack.l1_weights.chunks(WIDTH_STEP / 2))
    {
        let pairs: Tile = std::array::from_fn(|at| {
            vsliq_n_s16::<8>(activation(first[at]), activation(second[at]))
        });
        add_groups(&mut sums, cast_slice(&pairs), weights);
    }
    stack.output(cast(sums))
}
