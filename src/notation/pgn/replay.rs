//! Plays a transcript under one variant's rules.

use shakmaty::CastlingMode;

use super::Fault;
use super::error::Located;
use super::transcript::Transcript;
use crate::notation::{MoveError, Numbering, ScoreError, parse_fen, parse_move};
use crate::rules::{Game, Position, Variant};

/// How far a transcript got under some rules.
pub(super) struct Failure {
    /// `None` if even the start was refused.
    pub plies: Option<usize>,
    pub fault: Located,
}

pub(super) fn replay(
    transcript: &Transcript,
    variant: Variant,
    mode: CastlingMode,
) -> Result<Game, Failure> {
    let start = match transcript.tag("FEN").filter(|tag| !tag.value.trim().is_empty()) {
        Some(tag) => parse_fen(variant, &tag.value, mode)
            .map_err(|error| Failure { plies: None, fault: (tag.line, Fault::Fen(error)) })?,
        None => Position::start(variant),
    };
    let mut game = Game::from_position(variant, start);
    let mut numbering = Numbering::default();
    for (index, ply) in transcript.plies.iter().enumerate() {
        numbering
            .check(game.position(), ply.number)
            .map_err(Fault::Numbering)
            .and_then(|()| play(&mut game, &ply.word))
            .map_err(|fault| Failure { plies: Some(index), fault: (ply.line, fault) })?;
    }
    Ok(game)
}

fn play(game: &mut Game, word: &str) -> Result<(), Fault> {
    parse_move(game.position(), word)
        .and_then(|mv| game.play(mv).map_err(|_| MoveError::Illegal))
        .map_err(|cause| Fault::Move(ScoreError::new(game.position(), word, cause)))
}
