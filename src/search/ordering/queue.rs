//! Moves by score. Most nodes take only a few, so finding the best each time beats sorting.

use arrayvec::ArrayVec;
use shakmaty::Move;

use crate::rules::MAX_MOVES;

#[derive(Default)]
pub(super) struct Queue {
    moves: ArrayVec<Move, MAX_MOVES>,
    /// A move's score with its index in the low bits, so that a plain maximum finds both.
    ranks: ArrayVec<i32, MAX_MOVES>,
    last_taken: usize,
}

impl Queue {
    const INDEX_BITS: u32 = MAX_MOVES.next_power_of_two().ilog2();
    const TAKEN: i32 = i32::MIN;

    #[inline]
    pub(super) fn push(&mut self, mv: Move, score: i32) {
        self.ranks.push(score << Self::INDEX_BITS | self.moves.len() as i32);
        self.moves.push(mv);
    }

    #[inline]
    pub(super) fn pop_above(&mut self, floor: i32) -> Option<(Move, i32)> {
        let rank = self.ranks.iter().fold(Self::TAKEN, |best, &rank| best.max(rank));
        let score = rank >> Self::INDEX_BITS;
        (rank != Self::TAKEN && score > floor).then(|| {
            self.last_taken = rank as usize % (1 << Self::INDEX_BITS);
            self.ranks[self.last_taken] = Self::TAKEN;
            (self.moves[self.last_taken], score)
        })
    }

    pub(super) fn put_back(&mut self, score: i32) {
        self.ranks[self.last_taken] = score << Self::INDEX_BITS | self.last_taken as i32;
    }

    pub(super) fn discard_unless(&mut self, is_kept: impl Fn(Move) -> bool) {
        // Noisy moves are pushed first, so the rest can be cut off without moving an index.
        let kept = self.moves.iter().take_while(|&&mv| is_kept(mv)).count();
        self.moves.truncate(kept);
        self.ranks.truncate(kept);
    }
}
