//! Which moves leave the mover's king safe.

use shakmaty::{Bitboard, Chess, Position, Role, Square, attacks};

/// The mover's men that stand alone between their king and an enemy slider.
pub(crate) struct Pins {
    king: Square,
    pub pinned: Bitboard,
}

impl Pins {
    #[inline]
    pub fn of(chess: &Chess) -> Self {
        let board = chess.board();
        let king = board.king_of(chess.turn()).expect("legal chess has both kings");
        let straight = attacks::rook_attacks(king, Bitboard::EMPTY) & board.rooks_and_queens();
        let diagonal = attacks::bishop_attacks(king, Bitboard::EMPTY) & board.bishops_and_queens();
        let mut pinned = Bitboard::EMPTY;
        for slider in (straight | diagonal) & chess.them() {
            let between = attacks::between(king, slider) & board.occupied();
            pinned |= if between.more_than_one() { Bitboard::EMPTY } else { between };
        }
        Self { king, pinned }
    }

    /// Where a man other than the king may go, unless the mover is in check.
    #[inline]
    pub(crate) fn leeway(&self, from: Square) -> Bitboard {
        if self.pinned.contains(from) { attacks::ray(self.king, from) } else { Bitboard::FULL }
    }
}

/// For any move but castling and en passant, in check or not.
#[inline]
pub(crate) fn keeps_king_safe(chess: &Chess, role: Role, from: Square, to: Square) -> bool {
    let board = chess.board();
    let king = if role == Role::King { Some(to) } else { board.king_of(chess.turn()) };
    let occupied = board.occupied().without(from).with(to);
    king.is_some_and(|king| board.attacks_to(king, !chess.turn(), occupied).without(to).is_empty())
}
