//! Where the play phase needs more than shakmaty's idea of a legal chess position.

use std::num::NonZeroU32;

use shakmaty::{Board, CastlingMode, Chess, Color, Position as _, PositionError};
use shakmaty::{PositionErrorKinds, Role};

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

/// Legal chess, allowing for what drops can bring about: bishops of one colour beside eight pawns,
/// and a check on the first move that no move could have given. Rights that nothing backs are dropped.
#[expect(clippy::result_large_err, reason = "shakmaty's error carries the position")]
pub fn validated(setup: shakmaty::Setup, mode: CastlingMode) -> Result<Chess, PositionErrorKinds> {
    if !Color::ALL.into_iter().all(|color| pawns_explain_extra_pieces(&setup.board, color)) {
        return Err(PositionErrorKinds::TOO_MUCH_MATERIAL);
    }
    let may_follow_drops = may_follow_drops(&setup);
    setup
        .position(mode)
        .or_else(PositionError::ignore_too_much_material)
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(
            |error| if may_follow_drops { error.ignore_impossible_check() } else { Err(error) },
        )
        .map_err(|error| error.kinds())
}

/// Under a rule file either side may move first, with any army. Its move number gives it away.
fn may_follow_drops(setup: &shakmaty::Setup) -> bool {
    let (board, drops_each) = (&setup.board, setup.fullmoves.get() as usize - 1);
    let (men, are_alike) =
        (board.white().count(), board.material().white == board.material().black);
    (setup.turn == Color::White && board.occupied().count() == 32)
        || (are_alike && [drops_each, drops_each + 8].contains(&men))
}

fn pawns_explain_extra_pieces(board: &Board, color: Color) -> bool {
    let material = board.material_side(color);
    let promoted = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen]
        .map(|role| material[role].saturating_sub(Hand::ARMY.count(role)));
    material.pawn + promoted.iter().sum::<u8>() <= Hand::ARMY.count(Role::Pawn)
}

/// The same position with the other side to move, unless the mover is in check.
pub fn pass(chess: &Chess) -> Option<Chess> {
    chess.clone().swap_turn().or_else(PositionError::ignore_too_much_material).ok()
}
