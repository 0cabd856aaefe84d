//! Plays the words of a score. Most drops are legal for either side, so only the move numbers show
//! that one was left out.

use shakmaty::Color;
use shakmaty::san::SanPlus;

use super::moves::{Parse, play_token};
use super::{MoveError, drop_parts, move_label, names};
use crate::{Game, Position, Setup};

/// The first token of a score that could not be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}{cause}")]
pub struct ScoreError {
    /// As in `2... c6: `, or empty if no one token is to blame.
    place: String,
    cause: MoveError,
}

impl ScoreError {
    #[doc(hidden)]
    pub fn new(position: &Position, token: &str, cause: MoveError) -> Self {
        let cause = match foreign_letter(token) {
            Some(letter) if cause == MoveError::Syntax => MoveError::Unreadable(format!(
                "{letter} is not an English piece letter: write K, Q, R, B and N for the king, \
                 queen, rook, bishop and knight"
            )),
            _ => cause,
        };
        Self { place: format!("{} {}: ", move_label(position), names::excerpt(token)), cause }
    }

    #[expect(clippy::needless_pass_by_value, reason = "it is given to `map_err`")]
    pub(crate) fn of_text(fault: impl ToString) -> Self {
        Self { place: String::new(), cause: MoveError::Unreadable(fault.to_string()) }
    }

    /// What is wrong with the token.
    pub fn cause(&self) -> &MoveError {
        &self.cause
    }
}

/// The token's first letter, if only that keeps it from being a piece's drop or move.
fn foreign_letter(token: &str) -> Option<char> {
    let letter = token.chars().next().filter(|&c| c.is_uppercase() && !"KQRBNP".contains(c))?;
    let english = token.replacen(letter, "N", 1);
    (drop_parts(&english).is_some() || english.parse::<SanPlus>().is_ok()).then_some(letter)
}

/// The number written before a drop or move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct MoveNumber {
    pub value: u32,
    /// Whether it has the three dots that mark Black's move. Many writers leave them out.
    pub marks_black: bool,
}

impl MoveNumber {
    /// A count that goes up by one with each side's move.
    pub(super) fn ply(self) -> u64 {
        2 * u64::from(self.value) + u64::from(self.marks_black)
    }
}

/// A drop or move as it is written.
pub(super) struct Ply<'a> {
    pub number: Option<MoveNumber>,
    pub word: &'a str,
    pub line: usize,
}

/// Plays up to the first ply that is misnumbered or illegal, and then gives its index.
pub(super) fn play(
    game: &mut Game,
    plies: &[Ply],
    parse: Parse,
) -> Result<(), (usize, ScoreError)> {
    // At the variant's start, a later number than 1 shows that the first moves are missing.
    let starts_late = plies.first().and_then(|ply| ply.number).is_some_and(|first| first.value > 1)
        && *game.position() == Position::start(game.rules());
    let mut numbering = Numbering { offset: starts_late.then_some(0), ..Numbering::default() };
    for (index, ply) in plies.iter().enumerate() {
        let numbered = numbering.check(game.position(), ply.number).map_err(|error| match error {
            MoveError::Misnumbered(slip) if are_in_columns(plies, index) => {
                let advice = "the score is in two columns: put the second below the first";
                MoveError::Unreadable(format!("{slip}, as if {advice}"))
            }
            error => error,
        });
        let played = numbered.and_then(|()| play_token(game, ply.word, parse));
        played.map_err(|cause| (index, ScoreError::new(game.position(), ply.word, cause)))?;
    }
    Ok(())
}

/// Whether the numbers leap ahead within a line at this ply, and fall back on the next line.
fn are_in_columns(plies: &[Ply], index: usize) -> bool {
    let value = |ply: &Ply| ply.number.map(|number| number.value);
    let leap = &plies[index];
    let below = plies[index..].iter().find(|ply| ply.line > leap.line).and_then(value);
    index > 0 && plies[index - 1].line == leap.line && below.is_some() && below < value(leap)
}

/// Follows a score, and checks that its numbers run on.
#[derive(Clone, Copy, Default)]
pub(super) struct Numbering {
    /// Written numbers less true ones: some programs start every game at 1, whatever its FEN says.
    offset: Option<i64>,
    /// `None` before the first ply.
    was_dropping: Option<bool>,
    /// The side whose moves get the numbers. Where Black starts, the second number shows it.
    numbered_side: Option<Color>,
    was_unnumbered: bool,
}

impl Numbering {
    pub(super) fn check(
        &mut self,
        position: &Position,
        number: Option<MoveNumber>,
    ) -> Result<(), MoveError> {
        let was_dropping = self.was_dropping.replace(position.is_drop_phase());
        let (turn, opens_phase) = (position.turn(), was_dropping != self.was_dropping);
        if opens_phase {
            let may_be_black = turn.is_black() && number.is_some_and(|it| !it.marks_black);
            self.numbered_side = (!may_be_black).then_some(Color::White);
        }
        let was_unnumbered = std::mem::replace(&mut self.was_unnumbered, number.is_none());
        let Some(MoveNumber { value: found, marks_black }) = number else { return Ok(()) };
        if opens_phase && was_dropping.is_some() && found == 1 {
            self.offset = None;
        }
        let actual = i64::from(position.move_number());
        let expected = actual + *self.offset.get_or_insert(i64::from(found) - actual);
        let slip = if i64::from(found) != expected {
            format!("move number {found} stands where {expected} is due")
        } else if marks_black && turn.is_white() {
            format!("{found}... marks a move of Black's where White's is due")
        } else if !marks_black
            && !opens_phase
            && !position.setup().is_some_and(Setup::repeats_turn)
            && *self.numbered_side.get_or_insert(turn) != turn
            && was_unnumbered
        {
            let [marked, due] = [!turn, turn].map(names::side);
            format!("{found}. marks a move of {marked}'s where {due}'s is due")
        } else {
            return Ok(());
        };
        Err(MoveError::Misnumbered(slip))
    }
}
