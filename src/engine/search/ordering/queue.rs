//! Moves by score. Most nodes take only a few, so finding the best each time beats sorting.

use arrayvec::ArrayVec;
use tabiya_rules::{FlatMove, MAX_MOVES};

#[derive(Default)]
pub(super) struct Queue {
    moves: ArrayVec<FlatMove, MAX_MOVES>,
    /// A move's score with its index in the low bits, so that a plain maximum finds both.
    ranks: ArrayVec<i32, MAX_MOVES>,
}

impl Queue {
    /// A score within twice this, in either direction, leaves room for its index.
    pub(super) const LIMIT: i32 = 1 << 20;
    const INDICES: i32 = MAX_MOVES.next_power_of_two() as i32;

    #[inline]
    pub(super) fn push(&mut self, mv: FlatMove, score: i32) {
        self.ranks.push(score * Self::INDICES + self.moves.len() as i32);
        self.moves.push(mv);
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<FlatMove> {
        let last = self.ranks.pop()?;
        let best = self.ranks.iter().fold(last, |best, &rank| best.max(rank));
        let index = best.rem_euclid(Self::INDICES);
        if let Some(gap) = self.ranks.get_mut(index as usize) {
            *gap = last & -Self::INDICES | index;
        }
        Some(self.moves.swap_remove(index as usize))
    }
}
