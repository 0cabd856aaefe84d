//! Move numbers. Most drops are legal for either side, so only they show that one was left out.

use super::moves::{Parse, play_token};
use super::{MoveError, ScoreError};
use crate::rules::{Game, Position};

pub(super) const DOTS: [char; 2] = ['.', '…'];

/// The number written before a drop or move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct MoveNumber {
    pub value: u32,
    /// Whether it has the three dots that mark Black's move. Many writers leave them out.
    pub marks_black: bool,
}

impl MoveNumber {
    /// `dots` is what stands between the number and its move.
    pub(super) fn new(value: u32, dots: &str) -> Self {
        Self { value, marks_black: !matches!(dots.trim(), "" | ".") }
    }
}

/// Follows a score, and checks that its numbers run on.
#[derive(Default)]
pub(super) struct Numbering {
    /// Written numbers less true ones: some programs start every game at 1, whatever its FEN says.
    offset: Option<i64>,
    was_dropping: bool,
}

impl Numbering {
    /// Plays the score's next token, if the number before it fits.
    pub(super) fn play(
        &mut self,
        game: &mut Game,
        number: Option<MoveNumber>,
        token: &str,
        parse: Parse,
    ) -> Result<(), ScoreError> {
        self.check(game.position(), number)
            .map_err(MoveError::Misnumbered)
            .and_then(|()| play_token(game, token, parse))
            .map_err(|cause| ScoreError::new(game.position(), token, cause))
    }

    fn check(&mut self, position: &Position, number: Option<MoveNumber>) -> Result<(), String> {
        let was_dropping = std::mem::replace(&mut self.was_dropping, position.is_drop_phase());
        let Some(MoveNumber { value: found, marks_black }) = number else { return Ok(()) };
        if was_dropping && !position.is_drop_phase() && found == 1 {
            self.offset = None;
        }
        let actual = i64::from(position.move_number());
        let expected = actual + *self.offset.get_or_insert(i64::from(found) - actual);
        if i64::from(found) != expected {
            Err(format!("move number {found} stands where {expected} is due"))
        } else if marks_black && position.turn().is_white() {
            Err(format!("{found}... marks a move of Black's where White's is due"))
        } else {
            Ok(())
        }
    }
}
