//! A slice's share of the outputs, and of the gradient.

#![expect(clippy::inline_always, reason = "it must take on the instruction set of its caller")]

use std::iter::zip;

use multiversion::multiversion;
use tabiya_engine::eval::network::VIEWS;

use super::model::Slice;
use super::packet::{Lesson, Packet, Run};
use super::tile::Tile;

/// What the slice adds to the output of each of the packet's heads.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub(super) fn forward(slice: &Slice, packet: &Packet) -> Vec<f32> {
    let mut outputs = vec![0.0; packet.heads.len()];
    for run in &packet.runs {
        let common = common_layers(slice, packet, run);
        for lesson in &packet.lessons[run.lessons.clone()] {
            let first = activated(layer(slice, packet, &common, lesson, 0));
            let second = activated(layer(slice, packet, &common, lesson, 1));
            for place in lesson.heads.clone() {
                let weights = &slice.heads[usize::from(packet.heads[place])];
                let products = first.combined(&weights[0], |value, weight| value * weight);
                let more = second.combined(&weights[1], |value, weight| value * weight);
                outputs[place] = products.combined(&more, |one, other| one + other).total();
            }
        }
    }
    outputs
}

/// Adds to `gradient`, given the loss's slope at each output. Summing the layers again costs less
/// than fetching them from memory.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub(super) fn backward(slice: &Slice, packet: &Packet, slopes: &[f32], gradient: &mut Slice) {
    for run in &packet.runs {
        let common = common_layers(slice, packet, run);
        let mut common_slopes = [Tile::ZERO; VIEWS];
        for lesson in &packet.lessons[run.lessons.clone()] {
            let heads = zip(&packet.heads[lesson.heads.clone()], &slopes[lesson.heads.clone()]);
            for order in 0..VIEWS {
                let layer = layer(slice, packet, &common, lesson, order);
                let (activations, mut pull) = (activated(layer), Tile::ZERO);
                for (&head, &slope) in heads.clone().filter(|&(_, &slope)| slope != 0.0) {
                    gradient.heads[usize::from(head)][order].add(&activations, slope);
                    pull.add(&slice.heads[usize::from(head)][order], slope);
                }
                let pull = pull.combined(&layer, |pull, value| pull * activation_slope(value));
                let view = order ^ lesson.first_view;
                common_slopes[view].add(&pull, 1.0);
                spread(pull, &packet.terms[lesson.own[view].clone()], gradient);
            }
        }
        for (pull, terms) in zip(common_slopes, &run.common) {
            spread(pull, &packet.terms[terms.clone()], gradient);
        }
    }
}

#[inline(always)]
fn common_layers(slice: &Slice, packet: &Packet, run: &Run) -> [Tile; VIEWS] {
    let [first, second] = run.common.clone().map(|terms| &packet.terms[terms]);
    [Tile::ZERO.with_rows(&slice.rows, first), Tile::ZERO.with_rows(&slice.rows, second)]
}

/// The layer that the heads read first, or second.
#[inline(always)]
fn layer(
    slice: &Slice,
    packet: &Packet,
    common: &[Tile; VIEWS],
    lesson: &Lesson,
    order: usize,
) -> Tile {
    let view = order ^ lesson.first_view;
    common[view].with_rows(&slice.rows, &packet.terms[lesson.own[view].clone()])
}

#[inline(always)]
fn activated(layer: Tile) -> Tile {
    layer.combined(&layer, |value, _| value.clamp(0.0, 1.0) * value.clamp(0.0, 1.0))
}

#[inline(always)]
fn activation_slope(value: f32) -> f32 {
    if value > 0.0 && value < 1.0 { 2.0 * value } else { 0.0 }
}

#[inline(always)]
fn spread(pull: Tile, terms: &[(u16, f32)], gradient: &mut Slice) {
    for &(input, count) in terms {
        gradient.rows[usize::from(input)].add(&pull, count);
    }
}
