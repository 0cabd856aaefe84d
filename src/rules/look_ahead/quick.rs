//! The dead ends of Placement and Equinox, in a few bit operations.

use shakmaty::{Bitboard, Board, Color, Piece, Role, Square};

use crate::threats::{SQUARE_COLOURS, whole_colours};
use crate::variant::{ADVANCED_PIECES, FOURTH_RANK_PAWNS, THIRD_RANK_PAWNS};

/// A piece on the last square that a bishop could use.
pub(super) fn placement(board: &Board, Piece { color, role }: Piece) -> Bitboard {
    if role == Role::Bishop {
        return Bitboard::EMPTY;
    }
    let open =
        !board.occupied() & !whole_colours(board.by_piece(color.bishop())) & color.backrank();
    SQUARE_COLOURS.into_iter().filter_map(|colour| (open & colour).single_square()).collect()
}

pub(super) fn equinox(board: &Board, Piece { color, role }: Piece, among: Bitboard) -> Bitboard {
    let army = Army::of(board, color);
    let is_dead_end = |&square: &Square| {
        !army.with(role, color.fold_wb(square, square.flip_vertical())).can_finish()
    };
    among.into_iter().filter(is_dead_end).collect()
}

/// Whether this dead end of Equinox is the pawns'. Any other is the rooks'.
pub(crate) fn strands_a_pawn(board: &Board, Piece { color, role }: Piece, square: Square) -> bool {
    !Army::of(board, color).with(role, color.fold_wb(square, square.flip_vertical())).pawns_fit()
}

/// One side's men, seen from its own edge: a byte for each of its four ranks, a bit for each file.
#[derive(Clone, Copy)]
struct Army {
    pawns: [u8; 4],
    pieces: [u8; 4],
    rooks: [u8; 4],
}

impl Army {
    fn of(board: &Board, color: Color) -> Self {
        let ranks = |men: Bitboard| {
            let ours = men & board.by_color(color);
            (color.fold_wb(ours, ours.flip_vertical()).0 as u32).to_le_bytes()
        };
        Self {
            pawns: ranks(board.pawns()),
            pieces: ranks(!board.pawns()),
            rooks: ranks(board.rooks()),
        }
    }

    fn with(self, role: Role, square: Square) -> Self {
        let add_if = |is_added: bool, ranks: [u8; 4]| {
            (u32::from_le_bytes(ranks) | u32::from(is_added) << square.to_u32()).to_le_bytes()
        };
        Self {
            pawns: add_if(role == Role::Pawn, self.pawns),
            pieces: add_if(role != Role::Pawn, self.pieces),
            rooks: add_if(role == Role::Rook, self.rooks),
        }
    }

    fn pawn_files(self) -> u8 {
        self.pawns[1] | self.pawns[2] | self.pawns[3]
    }

    fn advanced_pieces(self) -> u32 {
        (u32::from_le_bytes(self.pieces) >> 8).count_ones()
    }

    /// The exact dead-end test. The first rank has a square for every piece, so only the pawns and
    /// the rook rule can make an army impossible, and the two never compete for a square.
    fn can_finish(self) -> bool {
        self.pawns_fit() && self.rooks_can_part()
    }

    /// A pawn costs no quota on the second rank, so only files blocked there matter.
    fn pawns_fit(self) -> bool {
        let pushed = !self.pawn_files() & self.pieces[1];
        if pushed == 0 {
            return true;
        }
        let (need_fourth, need_third) = (pushed & self.pieces[2], pushed & self.pieces[3]);
        let left = |quota: u8, rank: u8| u32::from(quota).saturating_sub(rank.count_ones());
        let third = left(THIRD_RANK_PAWNS, self.pawns[2]);
        let fourth = left(FOURTH_RANK_PAWNS, self.pawns[3]);
        need_fourth & need_third == 0
            && need_third.count_ones() <= third
            && need_fourth.count_ones() <= fourth
            && pushed.count_ones() <= third + fourth
    }

    fn rooks_can_part(self) -> bool {
        // With one rook advanced, the first rank has a spare square on another file. If one may
        // still advance, some file has no piece, and so has room for both that rook and its pawn.
        let has_advanced_rook = self.rooks[1..] != [0; 3];
        if has_advanced_rook || self.advanced_pieces() < ADVANCED_PIECES.into() {
            return true;
        }
        let (placed, open) = (self.rooks[0], !self.pieces[0]);
        if placed.count_ones() == 2 {
            return true;
        }
        // Both go on the first rank, and the widest pair is the easiest to part.
        let placed_others = self.pieces[0] & !placed;
        let holds_separator = placed_others.count_ones() + self.advanced_pieces() < 6;
        let separators = placed_others | if holds_separator { open } else { 0 };
        let (leftmost, rightmost) = (open.trailing_zeros(), open.ilog2());
        let is_parted = |one: u32, other: u32| {
            let between = (1u32 << one.max(other)).saturating_sub(2 << one.min(other));
            between & u32::from(separators) != 0
        };
        match placed.checked_ilog2() {
            Some(rook) => is_parted(rook, leftmost) || is_parted(rook, rightmost),
            None => is_parted(leftmost, rightmost),
        }
    }
}
