//! A slice's share of the outputs, and of the gradient.
//!
//! Every product is fused and every sum has a fixed order, so that all processors agree.

#![expect(clippy::inline_always, reason = "it must take on the instruction set of its caller")]

use std::hint::black_box;
use std::iter::zip;

use bytemuck::{Pod, Zeroable};
use multiversion::multiversion;
use tabiya_engine::eval::kernels::{L2, prefetch};
use tabiya_engine::eval::layer_stack::{keep_loop, total};
use tabiya_engine::eval::network::{Shape, VIEWS};

use super::packet::{Example, Packet, Run, Term};

/// Examples that go through the first hidden layer together, and so share the loads of its weights.
const GROUP: usize = 4;

/// As many floats as stay in registers together.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Tile(pub [f32; Tile::LEN]);

/// A float for each unit of the first hidden layer.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Hidden(pub [f32; L2]);

/// A stack's weights for the units of one slice.
pub(super) type L1Weights = [[Hidden; Tile::LEN]; VIEWS];

/// The weights of a tile's worth of the accumulators' units, or their gradient.
#[derive(Clone)]
pub(super) struct Slice {
    /// One for each input, then the bias.
    pub rows: Vec<Tile>,
    pub heads: Vec<[Tile; VIEWS]>,
    /// One for each head, if the stacks read these units.
    pub l1: Vec<L1Weights>,
}

/// What a packet's heads and stacks sum up, or the loss's gradient at those sums.
pub(super) struct Sums {
    /// In the order of the packet's heads.
    pub heads: Vec<f32>,
    /// One for each example, if there are stacks.
    pub hidden: Vec<Hidden>,
}

/// What a slice makes of a packet.
pub(super) struct Forward {
    pub sums: Sums,
    /// For each run, the accumulators of its common inputs.
    common: Vec<[Tile; VIEWS]>,
}

/// Adds `factor` times the terms to the sums.
#[inline(always)]
pub(super) fn add_scaled<const N: usize>(sums: &mut [f32; N], terms: &[f32; N], factor: f32) {
    let mut new = *sums;
    for lane in 0..N {
        new[lane] = terms[lane].mul_add(factor, new[lane]);
    }
    *sums = new;
}

impl Tile {
    pub(super) const LEN: usize = 64;
    pub(super) const ZERO: Self = Self([0.0; Self::LEN]);

    #[inline(always)]
    pub(super) fn zip_with(mut self, other: &Self, operation: impl Fn(f32, f32) -> f32) -> Self {
        for lane in 0..Self::LEN {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub(super) fn add(&mut self, terms: &Self, factor: f32) {
        add_scaled(&mut self.0, &terms.0, factor);
    }

    #[inline(always)]
    fn with_rows(mut self, rows: &[Self], terms: &[Term]) -> Self {
        for &(input, count) in terms {
            self.add(&rows[usize::from(input)], count);
        }
        self
    }

    #[inline(always)]
    fn screlu(self) -> Self {
        self.zip_with(&self, |value, _| value.clamp(0.0, 1.0) * value.clamp(0.0, 1.0))
    }
}

impl Slice {
    pub(super) fn zeros(shape: Shape, has_stacks: bool) -> Self {
        Self {
            rows: vec![Tile::ZERO; shape.inputs + 1],
            heads: vec![[Tile::ZERO; VIEWS]; shape.heads],
            l1: vec![Zeroable::zeroed(); if has_stacks { shape.heads } else { 0 }],
        }
    }

    /// The accumulator that the heads read first, or second.
    #[inline(always)]
    fn accumulator(
        &self,
        packet: &Packet,
        common: &[Tile; VIEWS],
        example: &Example,
        order: usize,
    ) -> Tile {
        let view = order ^ usize::from(example.first_view);
        common[view].with_rows(&self.rows, example.own[view].of(&packet.terms))
    }
}

/// Fetches rows a little before they are needed. Each batch finds most of them in main memory.
struct Lookahead<'a> {
    terms: &'a [Term],
    fetched: usize,
}

impl<'a> Lookahead<'a> {
    /// More terms than a run has in common.
    const LEAD: usize = 100;

    fn new(packet: &'a Packet) -> Self {
        Self { terms: &packet.terms, fetched: 0 }
    }

    #[inline(always)]
    fn reach<const N: usize>(&mut self, example: &Example, tables: [&[Tile]; N]) {
        let end = self.terms.len().min(example.own[VIEWS - 1].start() + Self::LEAD);
        for &(input, _) in &self.terms[self.fetched..end] {
            for table in tables {
                prefetch(&table[usize::from(input)]);
            }
        }
        self.fetched = end;
    }
}

/// A run's examples in groups that share their value head, each with the index of its first.
#[inline(always)]
fn groups<'a>(packet: &'a Packet, run: &Run) -> impl Iterator<Item = (usize, &'a [Example])> {
    let alike = run.examples.of(&packet.examples).chunk_by(|a, b| a.value_head == b.value_head);
    alike.flat_map(|alike| alike.chunks(GROUP)).scan(run.examples.start(), |next, group| {
        *next += group.len();
        Some((*next - group.len(), group))
    })
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2+fma"))]
pub(super) fn forward(slice: &Slice, packet: &Packet) -> Forward {
    let hidden =
        vec![Hidden::zeroed(); if slice.l1.is_empty() { 0 } else { packet.examples.len() }];
    let mut sums = Sums { heads: vec![0.0; packet.heads.len()], hidden };
    let mut all_common = vec![[Tile::ZERO; VIEWS]; packet.runs.len()];
    let mut activations = [[Tile::ZERO; VIEWS]; GROUP];
    let mut lookahead = Lookahead::new(packet);
    for (run, common) in zip(&packet.runs, &mut all_common) {
        for (sum, terms) in zip(&mut *common, run.common) {
            *sum = Tile::ZERO.with_rows(&slice.rows, terms.of(&packet.terms));
        }
        for (first, group) in groups(packet, run) {
            for (example, activations) in zip(group, &mut activations) {
                lookahead.reach(example, [&slice.rows]);
                let ours = slice.accumulator(packet, common, example, 0).screlu();
                let theirs = slice.accumulator(packet, common, example, 1).screlu();
                *activations = [ours, theirs];
                for (&head, sum) in
                    zip(example.heads.of(&packet.heads), example.heads.of_mut(&mut sums.heads))
                {
                    *sum = dot(&ours, &theirs, &slice.heads[usize::from(head)]);
                }
            }
            if let Some(weights) = slice.l1.get(usize::from(group[0].value_head)) {
                let hidden = black_box(l1_forward(weights, &activations));
                for (sum, hidden) in zip(&mut sums.hidden[first..][..group.len()], hidden) {
                    *sum = hidden;
                }
            }
        }
    }
    Forward { sums, common: all_common }
}

#[inline(always)]
fn dot(ours: &Tile, theirs: &Tile, [for_ours, for_theirs]: &[Tile; VIEWS]) -> f32 {
    const HALF: usize = Tile::LEN / 2;
    let mut sums = [0.0; HALF];
    for (lane, sum) in sums.iter_mut().enumerate() {
        let both = |at: usize| ours.0[at].mul_add(for_ours.0[at], theirs.0[at] * for_theirs.0[at]);
        *sum = both(lane) + both(lane + HALF);
    }
    total(&sums)
}

#[inline(always)]
fn l1_forward(weights: &L1Weights, activations: &[[Tile; VIEWS]; GROUP]) -> [Hidden; GROUP] {
    // In an array, the sums would not stay in registers.
    let [mut a, mut b, mut c, mut d] = [[0.0; L2]; GROUP];
    for view in 0..VIEWS {
        for unit in 0..Tile::LEN {
            keep_loop();
            let weights = weights[view][unit].0;
            add_scaled(&mut a, &weights, activations[0][view].0[unit]);
            add_scaled(&mut b, &weights, activations[1][view].0[unit]);
            add_scaled(&mut c, &weights, activations[2][view].0[unit]);
            add_scaled(&mut d, &weights, activations[3][view].0[unit]);
        }
    }
    [Hidden(a), Hidden(b), Hidden(c), Hidden(d)]
}

/// A stack's weights, with a tile for each hidden unit.
pub(super) type Transposed = [[Tile; L2]; VIEWS];

pub(super) fn transposed(weights: &L1Weights) -> Transposed {
    use std::array::from_fn;
    from_fn(|view| from_fn(|hidden| Tile(from_fn(|unit| weights[view][unit].0[hidden]))))
}

/// Adds to `gradient`, given that at the sums. Adding an example's own rows again costs less than
/// fetching its accumulators from memory.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2+fma"))]
pub(super) fn backward(
    slice: &Slice,
    l1: &[Transposed],
    packet: &Packet,
    forward: &Forward,
    at_sums: &Sums,
    gradient: &mut Slice,
) {
    let mut activations = [[Tile::ZERO; VIEWS]; GROUP];
    let mut lookahead = Lookahead::new(packet);
    for (index, (run, common)) in zip(&packet.runs, &forward.common).enumerate() {
        forward.common.get(index + 2).into_iter().flatten().for_each(prefetch);
        let mut at_common = [Tile::ZERO; VIEWS];
        for (first, group) in groups(packet, run) {
            let stack = usize::from(group[0].value_head);
            let mut at_hidden = [Hidden::zeroed(); GROUP];
            for (at, example) in group.iter().enumerate() {
                lookahead.reach(example, [&slice.rows, &gradient.rows]);
                let heads = zip(example.heads.of(&packet.heads), example.heads.of(&at_sums.heads));
                for order in 0..VIEWS {
                    let accumulator = slice.accumulator(packet, common, example, order);
                    let (activation, mut delta) = (accumulator.screlu(), Tile::ZERO);
                    activations[at][order] = activation;
                    for (&head, &at_head) in heads.clone().filter(|&(_, &it)| it != 0.0) {
                        gradient.heads[usize::from(head)][order].add(&activation, at_head);
                        delta.add(&slice.heads[usize::from(head)][order], at_head);
                    }
                    if let Some(weights) = l1.get(stack) {
                        at_hidden[at] = at_sums.hidden[first + at];
                        for (weights, &factor) in
                            zip(&weights[order], &at_sums.hidden[first + at].0)
                        {
                            delta.add(weights, factor);
                        }
                    }
                    let delta = delta.zip_with(&accumulator, |it, value| it * screlu_slope(value));
                    let view = order ^ usize::from(example.first_view);
                    at_common[view].add(&delta, 1.0);
                    scatter(delta, example.own[view].of(&packet.terms), &mut gradient.rows);
                }
            }
            if !l1.is_empty() {
                l1_backward(&activations, at_hidden, &mut gradient.l1[stack]);
            }
        }
        for (delta, terms) in zip(at_common, run.common) {
            scatter(delta, terms.of(&packet.terms), &mut gradient.rows);
        }
    }
}

#[inline(always)]
fn l1_backward(
    activations: &[[Tile; VIEWS]; GROUP],
    at_hidden: [Hidden; GROUP],
    gradient: &mut L1Weights,
) {
    for view in 0..VIEWS {
        for (unit, gradient) in gradient[view].iter_mut().enumerate() {
            keep_loop();
            let mut sums = gradient.0;
            for at in 0..GROUP {
                add_scaled(&mut sums, &at_hidden[at].0, activations[at][view].0[unit]);
            }
            gradient.0 = sums;
        }
    }
}

#[inline(always)]
fn screlu_slope(value: f32) -> f32 {
    if value > 0.0 && value < 1.0 { 2.0 * value } else { 0.0 }
}

#[inline(always)]
fn scatter(delta: Tile, terms: &[Term], rows: &mut [Tile]) {
    for &(input, count) in terms {
        rows[usize::from(input)].add(&delta, count);
    }
}
