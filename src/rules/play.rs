//! Where the play phase needs more than shakmaty's idea of a legal chess position.

use std::num::NonZeroU32;

use shakmaty::{CastlingMode, Chess, Color, Position as _, PositionError, PositionErrorKinds};

use super::{Hand, Setup};

/// The first position of play.
pub(super) fn begin(finished: &Setup) -> Chess {
    let setup = shakmaty::Setup {
        board: finished.board().clone(),
        turn: finished.rules().drops().first,
        castling_rights: finished.castling_rooks(),
        fullmoves: NonZeroU32::new(finished.move_number()).unwrap_or(NonZeroU32::MIN),
        ..shakmaty::Setup::empty()
    };
    let chess = setup.position(finished.rules().castling_mode());
    chess
        .or_else(PositionError::ignore_too_much_material)
        .or_else(PositionError::ignore_impossible_check)
        .expect("legal drops leave two kings, no pawn on an edge rank and the waiting king safe")
}

/// Any position that can be played on, whether or not a game could reach it. Rights that nothing
/// backs are dropped.
///
/// The limit on men is also what keeps the moves within shakmaty's list of 270: a king and fifteen
/// queens have about 250 at most, and it takes more queens to overflow it.
pub(crate) fn validated(
    mut setup: shakmaty::Setup,
    mode: CastlingMode,
) -> Result<Chess, PositionErrorKinds> {
    if Color::ALL.into_iter().any(|color| setup.board.by_color(color).count() > Hand::ARMY.len()) {
        return Err(PositionErrorKinds::TOO_MUCH_MATERIAL);
    }
    // Such a check shows that no pawn has just advanced, and shakmaty's en passant would ignore it.
    let faults = setup.clone().position::<Chess>(mode).err().map(|error| error.kinds());
    if faults.is_some_and(|kinds| kinds.contains(PositionErrorKinds::IMPOSSIBLE_CHECK)) {
        setup.ep_square = None;
    }
    setup
        .position(mode)
        .or_else(PositionError::ignore_too_much_material)
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_impossible_check)
        .map_err(|error| error.kinds())
}

/// The same position with the other side to move, unless the mover is in check.
pub fn pass(chess: &Chess) -> Option<Chess> {
    chess.clone().swap_turn().or_else(PositionError::ignore_too_much_material).ok()
}
