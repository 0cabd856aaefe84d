//! Plays a transcript under one variant's rules.

use shakmaty::CastlingMode;

use super::Fault;
use super::error::Located;
use super::transcript::Transcript;
use crate::notation::numbering::Numbering;
use crate::notation::{parse_fen, parse_move};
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
        numbering.play(&mut game, ply.number, &ply.word, parse_move).map_err(|error| Failure {
            plies: Some(index),
            fault: (ply.line, Fault::Move(error)),
        })?;
    }
    Ok(game)
}
