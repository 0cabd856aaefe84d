//! The inputs of the play network: the men on their squares, as each side sees them.
//!
//! A side looks from its own edge, mirrored so that its king is on the left. The king's square
//! then picks one of several sets of inputs, its bucket.

mod stack;

use arrayvec::ArrayVec;
use shakmaty::{Board, Color, File, Piece, Role, Square};

pub(crate) use stack::AccumulatorStack;

pub(crate) const HEADS: usize = 8;
const BUCKETS: usize = 8;
/// By the king's rank and file. It is part of the file format.
const KING_BUCKETS: [[u8; 4]; 8] = [
    [0, 1, 2, 3],
    [4, 4, 5, 5],
    [6, 6, 6, 6],
    [6, 6, 7, 7],
    [7, 7, 7, 7],
    [7, 7, 7, 7],
    [7, 7, 7, 7],
    [7, 7, 7, 7],
];
pub const BUCKET_INPUTS: usize = 2 * 6 * 64;
pub(crate) const INPUTS: usize = BUCKETS * BUCKET_INPUTS;

/// How one side sees the board.
#[derive(Clone, Copy, PartialEq, Eq)]
struct View {
    side: Color,
    /// Turns a square into the square as seen.
    flips: u8,
    bucket: u8,
}

impl View {
    const COUNT: usize = 2 * 2 * BUCKETS;

    #[inline]
    fn of(side: Color, board: &Board) -> Self {
        Self::with_king(side, board.king_of(side).unwrap_or(Square::A1))
    }

    #[inline]
    fn with_king(side: Color, king: Square) -> Self {
        let flips = side.fold_wb(0, 0b111_000) | if king.file() >= File::E { 0b111 } else { 0 };
        let seen = usize::from(king as u8 ^ flips);
        Self { side, flips, bucket: KING_BUCKETS[seen / 8][seen % 4] }
    }

    /// Its place among all views.
    fn index(self) -> usize {
        4 * usize::from(self.bucket) + 2 * usize::from(self.flips & 1) + self.side as usize
    }

    #[inline]
    fn input(self, piece: Piece, square: Square) -> u16 {
        let kind = 6 * u16::from(piece.color != self.side) + piece.role as u16 - 1;
        BUCKET_INPUTS as u16 * u16::from(self.bucket)
            + 64 * kind
            + u16::from(square as u8 ^ self.flips)
    }
}

pub fn inputs(side: Color, board: &Board) -> ArrayVec<u16, 32> {
    let view = View::of(side, board);
    let mut inputs = ArrayVec::new();
    for color in Color::ALL {
        for piece in Role::ALL.map(|role| role.of(color)) {
            board.by_piece(piece).for_each(|square| inputs.push(view.input(piece, square)));
        }
    }
    inputs
}

/// Each head serves positions with about as many men.
pub fn head(board: &Board) -> usize {
    (board.occupied().count() - 1) / 4
}
