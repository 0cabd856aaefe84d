//! A bare score, as in `1. d4 Nc6 2.e3 N@f6`.

use shakmaty::san::SanPlus;

use super::moves::Parse;
use super::pgn::{Fault, Transcript};
use super::{MoveError, drop_parts, move_label, names, numbering, parse_move};
use crate::{Game, Position};

/// The first token of a score that could not be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}{cause}")]
pub struct ScoreError {
    /// As in `2... c6: `, or empty if no one token is to blame.
    place: String,
    cause: MoveError,
}

impl ScoreError {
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

    fn of_text(fault: &Fault) -> Self {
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

/// Plays every drop and move of a score, or none of them. It may be PGN, or typed or pasted in any
/// usual layout. Move numbers may be left out, but those that are given must run on.
pub fn play_score(game: &mut Game, score: &str) -> Result<(), ScoreError> {
    play_score_with(game, score, parse_move)
}

pub fn play_score_with(game: &mut Game, score: &str, parse: Parse) -> Result<(), ScoreError> {
    let transcript = Transcript::only(score).map_err(|fault| ScoreError::of_text(&fault))?;
    transcript.check_follows(game).map_err(|fault| ScoreError::of_text(&fault))?;
    let mut played = game.clone();
    numbering::play(&mut played, &transcript.main_line(), parse).map_err(|(_, error)| error)?;
    *game = played;
    Ok(())
}

/// The drops and moves of a list in any layout, unchecked and without their numbers.
pub fn score_words(list: &str) -> Result<Vec<String>, ScoreError> {
    let transcript = Transcript::only(list).map_err(|fault| ScoreError::of_text(&fault))?;
    Ok(transcript.main_line().iter().map(|ply| ply.word.to_owned()).collect())
}
