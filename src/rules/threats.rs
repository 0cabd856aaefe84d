//! The squares that men attack, advance to, or share a file or a colour with.

use shakmaty::{Bitboard, Board, Color, File, Rank, Role, attacks};

/// What these pawns attack to one side, and to the other.
#[inline]
pub fn pawn_attacks(color: Color, pawns: Bitboard) -> [Bitboard; 2] {
    let ahead = pawns.shift(color.fold_wb(8, -8));
    [ahead.without(File::A).shift(-1), ahead.without(File::H).shift(1)]
}

/// One step or, from the second rank, two.
#[inline]
pub fn pawn_pushes(color: Color, pawns: Bitboard, occupied: Bitboard) -> Bitboard {
    let step = |pawns: Bitboard| pawns.shift(color.fold_wb(8, -8)) & !occupied;
    let once = step(pawns);
    once | step(once & color.relative_rank(Rank::Third))
}

/// Every square that one of a side's men attacks.
#[inline]
pub fn attacked_by(board: &Board, color: Color) -> Bitboard {
    Threats::of(board, color).all
}

/// What one side attacks. Each set includes those before it.
#[derive(Clone, Copy, Default)]
pub struct Threats {
    by_pawns: Bitboard,
    by_minor_pieces: Bitboard,
    by_rooks: Bitboard,
    /// By any man.
    pub all: Bitboard,
}

impl Threats {
    /// Those of one side's men.
    #[inline]
    pub fn of(board: &Board, color: Color) -> Self {
        let add = |known: Bitboard, role: Role| {
            let reach = |from| attacks::attacks(from, role.of(color), board.occupied());
            board
                .by_piece(role.of(color))
                .into_iter()
                .fold(known, |known, from| known | reach(from))
        };
        let [left, right] = pawn_attacks(color, board.by_piece(color.pawn()));
        let by_pawns = left | right;
        let by_minor_pieces = add(add(by_pawns, Role::Knight), Role::Bishop);
        let by_rooks = add(by_minor_pieces, Role::Rook);
        Self {
            by_pawns,
            by_minor_pieces,
            by_rooks,
            all: add(add(by_rooks, Role::Queen), Role::King),
        }
    }

    /// Where a man of this role could be taken by a cheaper one.
    #[inline]
    pub fn costly_for(&self, role: Role) -> Bitboard {
        let Self { by_pawns, by_minor_pieces, by_rooks, .. } = *self;
        [Bitboard::EMPTY, by_pawns, by_pawns, by_minor_pieces, by_rooks, Bitboard::EMPTY]
            [role as usize - 1]
    }
}

pub(super) const SQUARE_COLOURS: [Bitboard; 2] = [Bitboard::LIGHT_SQUARES, Bitboard::DARK_SQUARES];

/// The squares whose colour one of these men has.
pub(super) fn whole_colours(men: Bitboard) -> Bitboard {
    let taken = SQUARE_COLOURS.into_iter().filter(|squares| squares.intersects(men));
    taken.fold(Bitboard::EMPTY, Bitboard::with)
}

/// The squares whose file one of these men has.
pub(super) fn whole_files(men: Bitboard) -> Bitboard {
    let files = [32, 16, 8].into_iter().fold(men.0, |folded, shift| folded | folded >> shift);
    Bitboard((files & 0xff) * 0x0101_0101_0101_0101)
}
