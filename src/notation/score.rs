//! A bare score, as in `1. d4 Nc6 2.e3 N@f6`.

use super::moves::Parse;
use super::numbering::{DOTS, MoveNumber, Numbering};
use super::{MoveError, move_label, names, parse_move};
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

/// Plays every drop and move of a score, or none of them. Move numbers may be left out, but those
/// that are given must run on.
pub fn play_score(game: &mut Game, score: &str) -> Result<(), ScoreError> {
    play_score_with(game, score, parse_move)
}

pub(crate) fn play_score_with(
    game: &mut Game,
    score: &str,
    parse: Parse,
) -> Result<(), ScoreError> {
    let (mut played, mut numbering) = (game.clone(), Numbering::default());
    for (number, token) in numbered_tokens(score) {
        numbering.play(&mut played, number, token, parse)?;
    }
    *game = played;
    Ok(())
}

/// The drops and moves of a score, without their numbers.
pub(crate) fn score_tokens(score: &str) -> impl Iterator<Item = &str> {
    numbered_tokens(score).map(|(_, token)| token)
}

/// The drops and moves of a score, each with the number before it.
fn numbered_tokens(score: &str) -> impl Iterator<Item = (Option<MoveNumber>, &str)> {
    let mut number = None;
    score.split(|c: char| c.is_whitespace() || c == ',').filter_map(move |word| {
        let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let mut token = word;
        if rest.is_empty() || rest.starts_with(DOTS) {
            token = rest.trim_start_matches(DOTS);
            if let Ok(value) = word[..word.len() - rest.len()].parse() {
                number = Some(MoveNumber::new(value, &rest[..rest.len() - token.len()]));
            }
        }
        (!token.is_empty()).then(|| (number.take(), token))
    })
}
