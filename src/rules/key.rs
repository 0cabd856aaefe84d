//! Zobrist keys. A position's key is the keys of its men, combined with its [`state`].

use shakmaty::zobrist::{Zobrist64, ZobristValue};
use shakmaty::{Piece, Position as _, Square};

use super::Position;
use super::drop_rules::scramble;

/// The part of the state that a move of play always flips.
pub const WHITE_TO_MOVE: u64 = scramble(0x200);

/// That of one man.
#[inline]
pub fn piece(piece: Piece, square: Square) -> u64 {
    Zobrist64::zobrist_for_piece(square, piece).0
}

/// Everything that tells two positions with the same board apart.
#[inline]
pub fn state(position: &Position) -> u64 {
    match position {
        // The board already fixes the hands and the turn.
        Position::Drops(setup) => {
            let rules = setup.rules();
            let game = if rules.is_built_in() { rules.base() as u64 } else { rules.fingerprint() };
            scramble(0x100 ^ game << 1 ^ u64::from(setup.earns_castling()))
        }
        // shakmaty's castling keys ignore the rook's file, which differs between variants.
        Position::Play(chess) => {
            let mut state = chess.castles().castling_rights().0;
            if chess.maybe_ep_square().is_some() {
                state |= chess.legal_ep_square().map_or(0, |square| 1 << square.to_u32());
            }
            scramble(state) ^ chess.turn().fold_wb(WHITE_TO_MOVE, 0)
        }
    }
}

/// The whole key, worked out afresh.
pub fn of(position: &Position) -> u64 {
    position.board().iter().fold(state(position), |key, (square, man)| key ^ piece(man, square))
}
