//! The vector arithmetic of the trainer.

use std::iter::zip;
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

/// As many floats as stay in registers together.
const TILE: usize = 64;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([f32; 16]);

/// Floats that start on a cache line, so that no vector load straddles two.
#[derive(Clone)]
pub(super) struct Floats {
    lines: Vec<CacheLine>,
    len: usize,
}

impl Floats {
    pub(super) fn zeros(len: usize) -> Self {
        Self { lines: vec![CacheLine::zeroed(); len.div_ceil(16)], len }
    }
}

impl FromIterator<f32> for Floats {
    fn from_iter<T: IntoIterator<Item = f32>>(values: T) -> Self {
        let values = Vec::from_iter(values);
        let mut floats = Self::zeros(values.len());
        floats.copy_from_slice(&values);
        floats
    }
}

impl Deref for Floats {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        &bytemuck::cast_slice(&self.lines)[..self.len]
    }
}

impl DerefMut for Floats {
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut bytemuck::cast_slice_mut(&mut self.lines)[..self.len]
    }
}

/// In this and what follows, lengths are multiples of [`TILE`].
#[inline]
pub(super) fn add(sums: &mut [f32], terms: &[f32], factor: f32) {
    for (sums, terms) in zip(sums.as_chunks_mut::<TILE>().0, terms.as_chunks::<TILE>().0) {
        zip(sums, terms).for_each(|(sum, term)| *sum += factor * term);
    }
}

/// Sets `sums` to `start` plus each of the table's chosen rows times its factor.
#[inline]
pub(super) fn sum_rows(sums: &mut [f32], start: &[f32], table: &[f32], chosen: &[(u16, f32)]) {
    let (table, stride) = (table.as_chunks::<TILE>().0, sums.len() / TILE);
    for (column, (sums, start)) in
        zip(sums.as_chunks_mut::<TILE>().0, start.as_chunks::<TILE>().0).enumerate()
    {
        let mut tile = *start;
        for &(row, factor) in chosen {
            zip(&mut tile, &table[usize::from(row) * stride + column])
                .for_each(|(sum, term)| *sum += factor * term);
        }
        *sums = tile;
    }
}

/// Many partial sums let the compiler vectorise without reordering additions.
#[inline]
pub(super) fn dot(left: &[f32], right: &[f32]) -> f32 {
    let mut sums = [0.0; 8];
    for (left, right) in zip(left.as_chunks::<TILE>().0, right.as_chunks::<TILE>().0) {
        let product = |i: usize| left[i] * right[i];
        let pair = |i: usize| product(i) + product(i + 8);
        for (lane, sum) in sums.iter_mut().enumerate() {
            *sum += (pair(lane) + pair(lane + 16)) + (pair(lane + 32) + pair(lane + 48));
        }
    }
    sums.iter().sum()
}
