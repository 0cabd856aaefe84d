//! A position with what the search keeps beside it.

mod query;
mod visit;

use shakmaty::{Color, Move, Piece, Position as _, Role, Square};

pub(super) use query::{NodeType, PLY, Query, Window, log_product};
pub(super) use visit::{Candidate, Pruned, Visit};

use tabiya_rules::{FlatMove, Position, Threats, key, play};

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

/// The keys of the men, in the groups whose evaluation errors are learned apart: Black's pieces,
/// White's, and all pawns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct MenKeys(pub [u64; 3]);

impl MenKeys {
    fn all(&self) -> u64 {
        self.0.iter().fold(0, |all, key| all ^ key)
    }

    #[inline]
    fn toggle(&mut self, piece: Piece, square: Square) {
        let group = if piece.role == Role::Pawn { 2 } else { piece.color as usize };
        self.0[group] ^= key::piece(piece, square);
    }

    #[inline]
    fn play(&mut self, mover: Color, mv: FlatMove) {
        if !mv.is_drop() {
            self.toggle(mv.role().of(mover), mv.origin());
        }
        if let Some(wing) = mv.castling_side() {
            self.toggle(mover.king(), wing.king_to(mover));
            self.toggle(mover.rook(), mv.to());
            return self.toggle(mover.rook(), wing.rook_to(mover));
        }
        self.toggle(mv.final_role().of(mover), mv.to());
        if let Some(victim) = mv.capture() {
            self.toggle(victim.of(!mover), mv.victim_square());
        }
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

    pub fn after(&self, mv: Move) -> Self {
        let mut child = self.clone();
        child.play(mv.into(), |_, _| {});
        child
    }

    /// First calls `announce` with what is known long before the rest: the new key if the move
    /// changes no rights, and the men's keys.
    #[inline]
    pub fn play(&mut self, mv: FlatMove, announce: impl FnOnce(u64, &MenKeys)) {
        let (mover, state) = (self.turn(), self.key ^ self.men.all());
        self.men.play(mover, mv);
        let men = self.men.all();
        let turn = if self.is_drop_phase() { 0 } else { key::WHITE_TO_MOVE };
        announce(men ^ state ^ turn, &self.men);
        self.position.play_unchecked(mv.into());
        self.key = men ^ key::state(&self.position);
        self.is_check = self.position.is_check();
        self.keeps_turn = mv.is_drop() && self.turn() == mover;
        self.reversible_plies = if mv.is_reversible() { self.reversible_plies + 1 } else { 0 };
    }

    /// The position after a null move.
    pub fn passed(&self) -> Option<Self> {
        let passed = play::pass(self.position.chess()?)?;
        Some(Self::new(Position::Play(passed), self.men, 0))
    }

    /// The opponent's, as far as the order of moves cares.
    pub fn threats(&self) -> Threats {
        let chess = self.position.chess();
        chess.map_or_else(Threats::default, |chess| Threats::of(chess.board(), !chess.turn()))
    }

    pub fn turn(&self) -> Color {
        self.position.turn()
    }

    pub fn is_drop_phase(&self) -> bool {
        self.position.is_drop_phase()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tabiya_rules::random_positions;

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
