//! A position with what the search keeps beside it.

mod query;
mod visit;

use shakmaty::{ByColor, CastlingSide, Color, Move, Piece, Position as _, Role, Square};

pub(super) use query::{NodeType, PLY, Query, Window, log_product};
pub(super) use visit::{Candidate, Pruned, Visit};

use crate::rules::{Position, Threats, key, play};

#[derive(Clone)]
pub(crate) struct Node {
    pub position: Position,
    pub key: u64,
    pub men: MenKeys,
    pub is_check: bool,
    /// Whether the side that made the last drop is also the first to move.
    pub keeps_turn: bool,
    /// How many plies back this position could have stood before.
    pub reversible_plies: usize,
}

/// The keys of the men, in the groups whose evaluation errors are learned apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct MenKeys {
    pub pawns: u64,
    pub pieces: ByColor<u64>,
}

impl MenKeys {
    fn all(self) -> u64 {
        self.pawns ^ self.pieces.white ^ self.pieces.black
    }

    #[inline]
    fn toggle(&mut self, piece: Piece, square: Square) {
        let group =
            if piece.role == Role::Pawn { &mut self.pawns } else { &mut self.pieces[piece.color] };
        *group ^= key::piece(piece, square);
    }

    #[inline]
    fn after(mut self, mover: Color, mv: Move) -> Self {
        match mv {
            Move::Normal { role, from, capture, to, promotion } => {
                self.toggle(role.of(mover), from);
                self.toggle(promotion.unwrap_or(role).of(mover), to);
                if let Some(victim) = capture {
                    self.toggle(victim.of(!mover), to);
                }
            }
            Move::EnPassant { from, to } => {
                self.toggle(mover.pawn(), from);
                self.toggle(mover.pawn(), to);
                self.toggle((!mover).pawn(), Square::from_coords(to.file(), from.rank()));
            }
            Move::Castle { king, rook } => {
                let wing = CastlingSide::from_king_side(king < rook);
                self.toggle(mover.king(), king);
                self.toggle(mover.king(), wing.king_to(mover));
                self.toggle(mover.rook(), rook);
                self.toggle(mover.rook(), wing.rook_to(mover));
            }
            Move::Put { role, to } => self.toggle(role.of(mover), to),
        }
        self
    }
}

impl Node {
    /// A root that has this many earlier positions to repeat.
    pub(crate) fn root(position: Position, reversible_plies: usize) -> Self {
        let mut men = MenKeys::default();
        position.board().iter().for_each(|(square, piece)| men.toggle(piece, square));
        Self::new(position, men, reversible_plies)
    }

    #[inline]
    fn new(position: Position, men: MenKeys, reversible_plies: usize) -> Self {
        let key = men.all() ^ key::state(&position);
        Self {
            is_check: position.is_check(),
            keeps_turn: false,
            position,
            key,
            men,
            reversible_plies,
        }
    }

    #[inline]
    pub(crate) fn after(&self, mv: Move) -> Self {
        self.after_announcing(mv, |_, _| {})
    }

    /// First calls `announce` with what is known long before the child itself: its key if the move
    /// changes no rights, and its men's keys.
    #[inline]
    pub(crate) fn after_announcing(&self, mv: Move, announce: impl FnOnce(u64, &MenKeys)) -> Self {
        let men = self.men.after(self.turn(), mv);
        let turn = if self.is_drop_phase() { 0 } else { key::WHITE_TO_MOVE };
        announce(self.key ^ self.men.all() ^ men.all() ^ turn, &men);
        let reversible_plies =
            if mv.is_zeroing() || mv.is_put() { 0 } else { self.reversible_plies + 1 };
        let mut child = Self::new(self.position.after(mv), men, reversible_plies);
        child.keeps_turn = mv.is_put() && child.turn() == self.turn();
        child
    }

    /// The position after a null move.
    pub(crate) fn passed(&self) -> Option<Self> {
        let passed = play::pass(self.position.chess()?)?;
        Some(Self::new(Position::Play(passed), self.men, 0))
    }

    /// The opponent's, as far as the order of moves cares.
    pub(crate) fn threats(&self) -> Threats {
        let chess = self.position.chess();
        chess.map_or_else(Threats::default, |chess| Threats::of(chess.board(), !chess.turn()))
    }

    pub(crate) fn turn(&self) -> Color {
        self.position.turn()
    }

    pub(crate) fn is_drop_phase(&self) -> bool {
        self.position.is_drop_phase()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::random_positions;

    #[test]
    fn updated_keys_equal_fresh_ones() {
        for position in random_positions(3).take(5000) {
            let node = Node::root(position, 0);
            for child in node.position.legal_moves().into_iter().map(|mv| node.after(mv)) {
                assert_eq!(child.key, key::of(&child.position));
                assert_eq!(child.men, Node::root(child.position, 0).men);
            }
        }
    }
}
