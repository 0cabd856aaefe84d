//! The legal moves of a position, held without an allocation.

use std::ops::{Deref, DerefMut};
use std::slice;

use arrayvec::ArrayVec;
use shakmaty::Move;

/// The most legal moves in any position: five kinds of piece on any square, and a pawn on six ranks.
pub const MAX_MOVES: usize = 5 * 64 + 48;

/// Legal moves or drops, to be used as a slice. A drop is a [`Move::Put`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MoveList(pub(super) ArrayVec<Move, MAX_MOVES>);

impl MoveList {
    /// Keeps only the moves that pass the test, in their order.
    pub fn retain(&mut self, mut keep: impl FnMut(&Move) -> bool) {
        self.0.retain(|mv| keep(mv));
    }
}

impl Deref for MoveList {
    type Target = [Move];

    fn deref(&self) -> &[Move] {
        &self.0
    }
}

impl DerefMut for MoveList {
    fn deref_mut(&mut self) -> &mut [Move] {
        &mut self.0
    }
}

impl<'a> IntoIterator for &'a MoveList {
    type Item = &'a Move;
    type IntoIter = slice::Iter<'a, Move>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl IntoIterator for MoveList {
    type Item = Move;
    type IntoIter = Moves;

    fn into_iter(self) -> Moves {
        Moves(self.0.into_iter())
    }
}

/// The moves of a [`MoveList`], by value.
#[derive(Clone, Debug)]
pub struct Moves(arrayvec::IntoIter<Move, MAX_MOVES>);

impl Iterator for Moves {
    type Item = Move;

    fn next(&mut self) -> Option<Move> {
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for Moves {}
