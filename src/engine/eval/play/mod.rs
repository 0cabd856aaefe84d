//! The inputs of the play network: the men on their squares, as each side sees them.
//!
//! A side looks from its own edge, mirrored so that its king is on the left. The king's square
//! then picks one of several sets of inputs, its bucket.

mod stack;

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Board, Color, File, Piece, Role, Square};

pub(crate) use stack::AccumulatorStack;

pub(crate) const HEADS: usize = 8;
/// The inputs of one king bucket.
pub const BUCKET_INPUTS: usize = 2 * 6 * 64;
const MOST_BUCKETS: usize = 16;
pub(crate) const INPUTS: usize = MOST_BUCKETS * BUCKET_INPUTS;

/// The bucket of a king, by its rank and file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KingBuckets(pub &'static [[u8; 4]; 8]);

impl KingBuckets {
    /// They are part of the file format. Each divides the one before further.
    pub const ALL: [Self; 3] = [
        Self(&[[0; 4]; 8]),
        Self(&[[0, 1, 2, 3], [4, 4, 5, 5], [6; 4], [6, 6, 7, 7], [7; 4], [7; 4], [7; 4], [7; 4]]),
        Self(&[
            [0, 1, 2, 3],
            [4, 5, 6, 7],
            [8, 8, 9, 9],
            [10, 10, 11, 11],
            [12, 12, 13, 13],
            [12, 12, 13, 13],
            [14; 4],
            [15; 4],
        ]),
    ];

    /// Those of a network with so many inputs.
    pub fn with_inputs(inputs: usize) -> Option<Self> {
        Self::ALL.into_iter().find(|buckets| buckets.inputs() == inputs)
    }

    /// How many inputs they have in all.
    pub fn inputs(self) -> usize {
        (usize::from(self.0[7][3]) + 1) * BUCKET_INPUTS
    }

    /// How this side sees this board.
    #[inline]
    pub fn view(self, side: Color, board: &Board) -> View {
        self.view_from(side, board.king_of(side).unwrap_or(Square::A1))
    }

    #[inline]
    fn view_from(self, side: Color, king: Square) -> View {
        let flips = side.fold_wb(0, 0b111_000) | if king.file() >= File::E { 0b111 } else { 0 };
        let seen = usize::from(king as u8 ^ flips);
        View { side, flips, bucket: self.0[seen / 8][seen % 4] }
    }
}

/// How one side sees the board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct View {
    /// Which set of inputs it uses.
    pub bucket: u8,
    /// Turns a square into the square as seen.
    flips: u8,
    side: Color,
}

/// The inputs of a board's men.
pub type Inputs = ArrayVec<u16, 32>;

impl View {
    const COUNT: usize = 2 * 2 * MOST_BUCKETS;

    /// Its place among all views.
    fn index(self) -> usize {
        4 * usize::from(self.bucket) + 2 * usize::from(self.flips & 1) + self.side as usize
    }

    /// The input of one man.
    #[inline]
    fn input(self, piece: Piece, square: Square) -> u16 {
        let kind = 6 * u16::from(piece.color != self.side) + piece.role as u16 - 1;
        BUCKET_INPUTS as u16 * u16::from(self.bucket)
            + 64 * kind
            + u16::from(square as u8 ^ self.flips)
    }

    /// The inputs of some men.
    #[inline]
    pub fn of_men(self, men: &[(Piece, Square)]) -> Inputs {
        men.iter().map(|&(piece, square)| self.input(piece, square)).collect()
    }

    /// The inputs of all the men.
    pub fn inputs(self, board: &Board) -> Inputs {
        self.of_men(&arrivals(&Board::empty(), board))
    }
}

/// The three bits of each man's role, and White's men. From these a man is read without a branch.
#[inline]
pub fn planes(board: &Board) -> [Bitboard; 4] {
    [
        board.pawns() | board.bishops() | board.queens(),
        board.knights() | board.bishops() | board.kings(),
        board.rooks() | board.queens() | board.kings(),
        board.white(),
    ]
}

/// The men that stand on the later board, and not on the earlier.
#[inline]
pub fn arrivals(earlier: &Board, later: &Board) -> ArrayVec<(Piece, Square), 32> {
    let ([a, b, c, white], [old_a, old_b, old_c, old_white]) = (planes(later), planes(earlier));
    let changed = (a ^ old_a) | (b ^ old_b) | (c ^ old_c) | (white ^ old_white);
    let mut men = ArrayVec::new();
    for square in changed & later.occupied() {
        let bit = |squares: Bitboard| usize::from(squares.contains(square));
        let role = Role::ALL[bit(a) + 2 * bit(b) + 4 * bit(c) - 1];
        men.push((role.of(Color::from_white(white.contains(square))), square));
    }
    men
}

/// Each head serves positions with about as many men.
pub fn head(board: &Board) -> usize {
    (board.occupied().count() - 1) / 4
}
