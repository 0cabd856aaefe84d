//! Move numbers. Most drops are legal for either side, so only they show that one was left out.

use crate::rules::Position;

/// The number written before a drop or move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MoveNumber {
    pub value: u32,
    /// Whether it has the three dots that mark Black's move. Many writers leave them out.
    pub marks_black: bool,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Misnumbered {
    #[error("move number {found} stands where {expected} is due, so a move is missing or extra")]
    Value { found: u32, expected: i64 },
    #[error("{0}... marks a move of Black's where White's is due, so a move is missing or extra")]
    Side(u32),
}

/// Follows a score, and checks that its numbers run on.
#[derive(Default)]
pub(crate) struct Numbering {
    /// Written numbers less true ones: some programs start every game at 1, whatever its FEN says.
    offset: Option<i64>,
    was_dropping: bool,
}

impl Numbering {
    /// Call it before each drop or move, with the position in which that is made.
    pub(crate) fn check(
        &mut self,
        position: &Position,
        number: Option<MoveNumber>,
    ) -> Result<(), Misnumbered> {
        let was_dropping = std::mem::replace(&mut self.was_dropping, position.is_drop_phase());
        let Some(MoveNumber { value: found, marks_black }) = number else { return Ok(()) };
        if was_dropping && !position.is_drop_phase() && found == 1 {
            self.offset = None;
        }
        let actual = i64::from(position.move_number());
        let expected = actual + *self.offset.get_or_insert(i64::from(found) - actual);
        if i64::from(found) != expected {
            Err(Misnumbered::Value { found, expected })
        } else if marks_black && position.turn().is_white() {
            Err(Misnumbered::Side(found))
        } else {
            Ok(())
        }
    }
}
