//! A bare score, as in `1. d4 Nc6 2.e3 N@f6`.

use super::numbering::MoveNumber;
use super::{MoveError, names, parse_move};
use crate::rules::{Game, Position};

/// The first token of a score that could not be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{label} {token}: {cause}")]
pub struct ScoreError {
    label: String,
    token: String,
    cause: MoveError,
}

impl ScoreError {
    pub(crate) fn new(position: &Position, token: &str, cause: MoveError) -> Self {
        Self { label: move_label(position), token: names::excerpt(token), cause }
    }

    /// What is wrong with the token.
    pub fn cause(&self) -> &MoveError {
        &self.cause
    }
}

/// Plays every drop and move of a score, or none of them. Move numbers are skipped.
pub fn play_score(game: &mut Game, score: &str) -> Result<(), ScoreError> {
    let mut played = game.clone();
    for token in score_tokens(score) {
        parse_move(played.position(), token)
            .and_then(|mv| played.play(mv).map_err(|_| MoveError::Illegal))
            .map_err(|cause| ScoreError::new(played.position(), token, cause))?;
    }
    *game = played;
    Ok(())
}

/// The drops and moves of a score, without their numbers.
pub(crate) fn score_tokens(score: &str) -> impl Iterator<Item = &str> {
    numbered_tokens(score).map(|(_, token)| token)
}

/// The drops and moves of a score, each with the number before it.
pub(crate) fn numbered_tokens(score: &str) -> impl Iterator<Item = (Option<MoveNumber>, &str)> {
    const DOTS: [char; 2] = ['.', '…'];
    let mut number = None;
    score.split(|c: char| c.is_whitespace() || c == ',').filter_map(move |word| {
        let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let mut token = word;
        if rest.is_empty() || rest.starts_with(DOTS) {
            token = rest.trim_start_matches(DOTS);
            if let Ok(value) = word[..word.len() - rest.len()].parse() {
                number = Some(MoveNumber { value, marks_black: rest.starts_with("..") });
            }
        }
        (!token.is_empty()).then(|| (number.take(), token))
    })
}

/// The number that goes before the next move: `6.` for White, `6...` for Black.
pub(crate) fn move_label(position: &Position) -> String {
    format!("{}{}", position.move_number(), position.turn().fold_wb(".", "..."))
}
