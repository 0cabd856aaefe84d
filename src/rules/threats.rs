//! The squares that a side attacks.

use shakmaty::{Bitboard, Board, Color, File, attacks};

/// What these pawns attack to one side, and to the other.
#[inline]
pub(crate) fn pawn_attacks(color: Color, pawns: Bitboard) -> [Bitboard; 2] {
    let ahead = pawns.shift(color.fold_wb(8, -8));
    [ahead.without(File::A).shift(-1), ahead.without(File::H).shift(1)]
}

#[inline]
pub(crate) fn attacked_by(board: &Board, color: Color) -> Bitboard {
    let (men, occupied) = (board.by_color(color), board.occupied());
    let [left, right] = pawn_attacks(color, men & board.pawns());
    let mut attacked = left | right;
    (men & board.knights()).for_each(|from| attacked |= attacks::knight_attacks(from));
    (men & board.bishops_and_queens())
        .for_each(|from| attacked |= attacks::bishop_attacks(from, occupied));
    (men & board.rooks_and_queens())
        .for_each(|from| attacked |= attacks::rook_attacks(from, occupied));
    (men & board.kings()).for_each(|from| attacked |= attacks::king_attacks(from));
    attacked
}
