//! The kernels in plain Rust, for any processor. The compiler vectorises what it can.

use std::iter::zip;

use bytemuck::{cast_slice, cast_slice_mut};

use super::{Block, Change, QA};

fn apply(layer: &mut [Block], row: &[Block], operation: impl Fn(i16, i16) -> i16) {
    for (value, &weight) in zip(cast_slice_mut::<_, i16>(layer), cast_slice::<_, i16>(row)) {
        *value = operation(*value, weight);
    }
}

pub(super) fn add_rows(layer: &mut [Block], table: &[Block], added: &[u16], removed: &[u16]) {
    let blocks = layer.len();
    for &row in added {
        apply(layer, &table[usize::from(row) * blocks..], i16::wrapping_add);
    }
    for &row in removed {
        apply(layer, &table[usize::from(row) * blocks..], i16::wrapping_sub);
    }
}

pub(super) fn update<const LAYERS: usize, const REMOVED: usize>(
    layers: &mut [Block],
    parents: &[Block],
    table: &[Block],
    changes: [Change<REMOVED>; LAYERS],
) {
    for change in changes {
        let (layer, parent, added, removed) = change.parts(layers, parents, table);
        layer.copy_from_slice(parent);
        apply(layer, added, i16::wrapping_add);
        for row in removed {
            apply(layer, row, i16::wrapping_sub);
        }
    }
}

pub(super) fn screlu_dot<const VIEWS: usize>(layers: [&[Block]; VIEWS], weights: &[Block]) -> i32 {
    let mut sum = 0i32;
    for (view, layer) in layers.into_iter().enumerate() {
        let weights: &[i16] = cast_slice(&weights[view * layer.len()..]);
        for (&value, &weight) in zip(cast_slice::<_, i16>(layer), weights) {
            let clipped = value.clamp(0, QA as i16);
            sum = sum.wrapping_add(i32::from(clipped.wrapping_mul(weight)) * i32::from(clipped));
        }
    }
    sum
}

pub(super) fn dot_bytes(activations: &[Block], table: &[Block], chosen: &[u16], sums: &mut [i32]) {
    for (&row, sum) in zip(chosen, sums) {
        let weights: &[i8] = cast_slice(&table[usize::from(row) * activations.len()..]);
        let pairs = zip(cast_slice::<_, i8>(activations), weights);
        *sum = pairs.map(|(&activation, &weight)| i32::from(activation) * i32::from(weight)).sum();
    }
}
