//! Placement chess's dead ends: a piece on the last square that a bishop could use.

use shakmaty::{Bitboard, Piece, Role};

use crate::Setup;
use crate::bans::{SQUARE_COLOURS, whole_colours};

pub(super) fn dead_ends(setup: &Setup, Piece { color, role }: Piece) -> Bitboard {
    if role == Role::Bishop {
        return Bitboard::EMPTY;
    }
    let (board, bishop) = (setup.board(), color.bishop());
    let open = setup.zone(bishop) & !board.occupied() & !whole_colours(board.by_piece(bishop));
    SQUARE_COLOURS.into_iter().filter_map(|colour| (open & colour).single_square()).collect()
}
