//! A drop or move as the search holds it.

use std::num::NonZeroU32;

use shakmaty::{Bitboard, Board, CastlingSide, Move, Role, Square};

/// All that a [`Move`] says, with each field at a fixed place in one word. To read or compare one
/// takes no branch, and the search does so dozens of times at each node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FlatMove(NonZeroU32);

// Where the fields start. The target is at 0, and a role of 0 is none.
const ROLE: u32 = 6;
const FROM: u32 = 9;
const CAPTURE: u32 = 15;
const PROMOTION: u32 = 18;
const DROP: u32 = 1 << 21;
const CASTLING: u32 = 1 << 22;
const EN_PASSANT: u32 = 1 << 23;

/// By their numbers, with padding at both ends. A `match` would be compiled into branches.
const ROLES: [Role; 8] = {
    use Role::{Bishop, King, Knight, Pawn, Queen, Rook};
    [Pawn, Pawn, Knight, Bishop, Rook, Queen, King, King]
};

impl FlatMove {
    /// A move to an empty square.
    #[inline]
    pub fn step(role: Role, from: Square, to: Square) -> Self {
        let role = NonZeroU32::new((role as u32) << ROLE).expect("roles count from 1");
        Self(role | (from as u32) << FROM | to as u32)
    }

    /// A move that takes whatever stands on its target.
    #[inline]
    pub fn onto(board: &Board, role: Role, from: Square, to: Square) -> Self {
        // The bits of the victim's number. Asking role by role would be mispredicted.
        let bit = |men: Bitboard| u32::from(men.contains(to));
        let victim = bit(board.pawns() | board.bishops() | board.queens())
            | bit(board.knights() | board.bishops() | board.kings()) << 1
            | bit(board.rooks() | board.queens() | board.kings()) << 2;
        Self::step(role, from, to).with(victim << CAPTURE)
    }

    /// The same move, with this promotion.
    #[inline]
    pub fn promoting(self, promotion: Option<Role>) -> Self {
        self.with(promotion.map_or(0, u32::from) << PROMOTION)
    }

    /// For castling it is the rook's square, as in shakmaty.
    #[inline]
    pub fn to(self) -> Square {
        Square::new(self.0.get() % 64)
    }

    /// For a drop it is the target.
    #[inline]
    pub fn origin(self) -> Square {
        Square::new((self.0.get() >> FROM) % 64)
    }

    /// That of the man before it moves.
    #[inline]
    pub fn role(self) -> Role {
        ROLES[self.field(ROLE)]
    }

    /// The role's number times 64, plus the target's.
    #[inline]
    pub fn role_and_target(self) -> u16 {
        self.0.get() as u16 % (1 << FROM)
    }

    /// What it takes.
    #[inline]
    pub fn capture(self) -> Option<Role> {
        self.role_at(CAPTURE)
    }

    /// What the pawn becomes.
    #[inline]
    pub fn promotion(self) -> Option<Role> {
        self.role_at(PROMOTION)
    }

    /// The role of the man once it has moved.
    #[inline]
    pub fn final_role(self) -> Role {
        self.promotion().unwrap_or(self.role())
    }

    /// Where the man that is captured stands.
    #[inline]
    pub fn victim_square(self) -> Square {
        Square::new(self.to() as u32 ^ if self.is_en_passant() { 8 } else { 0 })
    }

    /// `None` unless it castles.
    #[inline]
    pub fn castling_side(self) -> Option<CastlingSide> {
        self.has(CASTLING).then(|| CastlingSide::from_king_side(self.origin() < self.to()))
    }

    /// Whether the man comes from the hand.
    #[inline]
    pub fn is_drop(self) -> bool {
        self.has(DROP)
    }

    /// Whether it takes a pawn in passing.
    #[inline]
    pub fn is_en_passant(self) -> bool {
        self.has(EN_PASSANT)
    }

    /// A capture or a promotion to a queen. Underpromotions count as quiet even when they capture:
    /// they are hardly ever best.
    #[inline]
    pub fn is_noisy(self) -> bool {
        // The two fields lie side by side.
        let both = (self.0.get() >> CAPTURE) % 64;
        (1..8).contains(&both) || both / 8 == Role::Queen as u32
    }

    /// Whether a later move could bring the position back.
    #[inline]
    pub fn is_reversible(self) -> bool {
        !self.has(7 << CAPTURE | DROP) & (self.role() != Role::Pawn)
    }

    #[inline]
    fn with(self, bits: u32) -> Self {
        Self(self.0 | bits)
    }

    #[inline]
    fn has(self, bits: u32) -> bool {
        self.0.get() & bits != 0
    }

    #[inline]
    fn role_at(self, start: u32) -> Option<Role> {
        self.has(7 << start).then_some(ROLES[self.field(start)])
    }

    #[inline]
    fn field(self, start: u32) -> usize {
        (self.0.get() >> start) as usize % ROLES.len()
    }
}

impl From<Move> for FlatMove {
    #[inline]
    fn from(mv: Move) -> Self {
        let flag = match mv {
            Move::Normal { .. } => 0,
            Move::EnPassant { .. } => EN_PASSANT,
            Move::Castle { .. } => CASTLING,
            Move::Put { .. } => DROP,
        };
        Self::step(mv.role(), mv.from().unwrap_or(mv.to()), mv.to())
            .with(flag | mv.capture().map_or(0, u32::from) << CAPTURE)
            .promoting(mv.promotion())
    }
}

impl From<FlatMove> for Move {
    #[inline]
    fn from(mv: FlatMove) -> Self {
        let (role, from, to) = (mv.role(), mv.origin(), mv.to());
        if !mv.has(DROP | CASTLING | EN_PASSANT) {
            Self::Normal { role, from, capture: mv.capture(), to, promotion: mv.promotion() }
        } else if mv.is_drop() {
            Self::Put { role, to }
        } else if mv.is_en_passant() {
            Self::EnPassant { from, to }
        } else {
            Self::Castle { king: from, rook: to }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random_positions;

    #[test]
    fn a_flat_move_says_what_the_move_does() {
        for position in random_positions(7).take(20_000) {
            for mv in position.legal_moves() {
                let (flat, board) = (FlatMove::from(mv), position.board());
                assert_eq!(mv, flat.into());
                assert_eq!(flat.castling_side(), mv.castling_side());
                assert_eq!(flat.is_reversible(), !mv.is_zeroing() && !mv.is_put());
                if mv.is_capture() {
                    assert_eq!(board.role_at(flat.victim_square()), mv.capture());
                }
                if let Move::Normal { role, from, to, promotion, .. } = mv {
                    assert_eq!(FlatMove::onto(board, role, from, to).promoting(promotion), flat);
                }
            }
        }
    }
}
