//! The kernels in plain Rust, for any processor. The compiler vectorises what it can.

use std::array::from_fn;
use std::iter::zip;

use bytemuck::{cast_slice, cast_slice_mut};

use super::{ACTIVATION_SHIFT, Block, Change, L2, QA, WIDTH_STEP};
use crate::eval::layer_stack::LayerStack;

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

/// SCReLU in seven bits.
#[inline]
pub(crate) fn activation(value: i16) -> u8 {
    let clipped = value.clamp(0, QA as i16) as u16;
    ((clipped * clipped + (1 << (ACTIVATION_SHIFT - 1))) >> ACTIVATION_SHIFT) as u8
}

pub(super) fn affine(activations: &[Block], weights: &[Block]) -> [i32; L2] {
    group_sums(cast_slice(activations), weights)
}

fn group_sums(activations: &[[u8; 4]], weights: &[Block]) -> [i32; L2] {
    let mut sums = [0; L2];
    for (group, block) in zip(activations, cast_slice::<_, [[i8; 4]; L2]>(weights)) {
        if *group != [0; 4] {
            for (sum, weights) in zip(&mut sums, block) {
                *sum +=
                    zip(group, weights).map(|(&a, &w)| i32::from(a) * i32::from(w)).sum::<i32>();
            }
        }
    }
    sums
}

pub(super) fn stack_output(views: [&[Block]; 2], stack: &LayerStack) -> f32 {
    let [first, second] = views.map(cast_slice::<_, [i16; WIDTH_STEP]>);
    let mut sums = [0; L2];
    for ((first, second), weights) in
        zip(first, second).zip(stack.l1_weights.chunks(WIDTH_STEP / 2))
    {
        let pairs: [_; WIDTH_STEP] = from_fn(|unit| [first[unit], second[unit]].map(activation));
        zip(&mut sums, group_sums(cast_slice(&pairs), weights))
            .for_each(|(sum, part)| *sum += part);
    }
    stack.output(sums)
}
