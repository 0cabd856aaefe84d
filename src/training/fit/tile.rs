//! The vector arithmetic of the trainer.

#![expect(clippy::inline_always, reason = "it must take on the instruction set of its caller")]

use std::iter::zip;

use bytemuck::{Pod, Zeroable};

/// As many floats as stay in registers together.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Tile(pub [f32; Tile::LEN]);

impl Tile {
    pub(super) const LEN: usize = 64;
    pub(super) const ZERO: Self = Self([0.0; Self::LEN]);

    #[inline(always)]
    pub(super) fn combined(mut self, other: &Self, operation: impl Fn(f32, f32) -> f32) -> Self {
        for (value, &other) in zip(&mut self.0, &other.0) {
            *value = operation(*value, other);
        }
        self
    }

    #[inline(always)]
    pub(super) fn add(&mut self, terms: &Self, factor: f32) {
        *self = self.combined(terms, |sum, term| sum + factor * term);
    }

    /// Adds each of the table's chosen rows times its factor.
    #[inline(always)]
    pub(super) fn with_rows(mut self, table: &[Self], chosen: &[(u16, f32)]) -> Self {
        for &(row, factor) in chosen {
            self.add(&table[usize::from(row)], factor);
        }
        self
    }

    /// The order of the additions is fixed, so every instruction set gives the same sum.
    #[inline(always)]
    pub(super) fn total(&self) -> f32 {
        #[inline(always)]
        fn halved<const N: usize>(values: &[f32]) -> [f32; N] {
            std::array::from_fn(|lane| values[lane] + values[lane + N])
        }
        let [a, b, c, d] = halved(&halved::<8>(&halved::<16>(&halved::<32>(&self.0))));
        (a + c) + (b + d)
    }
}
