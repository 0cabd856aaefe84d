//! Portable Game Notation with drops, and scores as people type them.
//!
//! A `cursor` over the text is cut up by the `tokeniser`, which knows each token's `spelling` and
//! the `layout` of its lines. One game's tokens are an unchecked `transcript`. Its main line is
//! played under the rules that `infer` settles on, and `notes` hangs the comments on it.

mod cursor;
mod error;
mod infer;
mod layout;
mod notes;
mod record;
mod sheet;
mod spelling;
pub mod tag;
#[cfg(test)]
mod tests;
mod token;
mod tokeniser;
mod transcript;
mod write;

use std::io::Read;

use crate::notation::moves::Parse;
use crate::notation::{ScoreError, parse_move, score};
use crate::{Game, RuleSet};
use error::Located;
pub use error::{DEEPEST_VARIATION, Fault};
use infer::Failure;
use record::append;
pub use record::{Annotation, Record, Variation};
use spelling::stated_result;
use token::{Kind, Token};
use tokeniser::Tokens;
use transcript::{Tag, Transcript};

/// The first thing wrong with one game of a file.
#[derive(Debug, thiserror::Error)]
#[error("game {game}, line {line}: {fault} ({})", .fault.code())]
pub struct ReadError {
    /// Its number in the file, from 1.
    pub game: usize,
    /// In the file, from 1.
    pub line: usize,
    /// What is wrong there.
    pub fault: Fault,
    /// If a move is at fault, the game before it, with the rest as text.
    pub partial: Option<Box<Record>>,
}

impl From<Located> for ReadError {
    fn from((line, fault): Located) -> Self {
        Self { game: 1, line, fault, partial: None }
    }
}

/// The games of a PGN file or of bare scores, in order. A bad game gives an error in its place.
pub struct Reader<R: Read> {
    tokens: Tokens<R>,
    fallback: Option<RuleSet>,
    games: usize,
}

impl<R: Read> Reader<R> {
    /// `fallback` is the variant of games that name none. Without it, their moves must show it.
    pub fn new(source: R, fallback: Option<RuleSet>) -> Self {
        Self { tokens: Tokens::new(source), fallback, games: 0 }
    }

    /// Each game's tags, with its `Result` wherever that is written, and its main line as it is
    /// spelt. No move is played.
    pub fn headers(mut self) -> impl Iterator<Item = Result<Header, ReadError>> {
        std::iter::from_fn(move || self.next_as(|transcript| Ok(header(transcript))))
    }

    fn next_as<T>(
        &mut self,
        read: impl FnOnce(Transcript) -> Result<T, ReadError>,
    ) -> Option<Result<T, ReadError>> {
        let mut transcript = Transcript::next(&mut self.tokens)?;
        self.games += 1;
        let game = transcript.fault.take().map_or_else(|| read(transcript), |it| Err(it.into()));
        Some(game.map_err(|error| ReadError { game: self.games, ..error }))
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let fallback = self.fallback;
        self.next_as(|transcript| record(transcript, fallback))
    }
}

/// The game that a start position and a text describe together, or `None` if both are missing.
pub fn read_one(
    fen: Option<&str>,
    text: &str,
    fallback: Option<RuleSet>,
) -> Result<Option<Record>, Fault> {
    let mut transcript = Transcript::only(text)?;
    match fen {
        Some(fen) => transcript.add_tag(Tag { name: "FEN".into(), value: fen.into(), line: 1 })?,
        None if transcript.is_blank() => return Ok(None),
        None => {}
    }
    record(transcript, fallback).map(Some).map_err(|error| error.fault)
}

/// A game's tags, and the words of its main line.
type Header = (Vec<(String, String)>, Vec<String>);

fn header(transcript: Transcript) -> Header {
    let result = transcript.written_result().map_or("*", |result| result.as_str());
    let words = transcript.main_line().iter().map(|ply| ply.word.to_owned()).collect();
    let others = transcript.tags.into_iter().filter(|tag| tag.name != "Result");
    let tags = others.map(|tag| (tag.name, tag.value)).chain([("Result".into(), result.into())]);
    (tags.collect(), words)
}

fn record(transcript: Transcript, fallback: Option<RuleSet>) -> Result<Record, ReadError> {
    match infer::play(&transcript, fallback) {
        Ok(game) => Ok(annotated(game, transcript)),
        Err(Failure { fault, partial, .. }) => Err(ReadError {
            partial: partial.map(|game| annotated(*game, transcript).into()),
            ..fault.into()
        }),
    }
}

fn annotated(game: Game, mut transcript: Transcript) -> Record {
    let mut record = Record::new(game);
    transcript.warn_of_rival_results(record.result);
    record.set_stated_result(transcript.written_result());

    // The last comment is about the game, and not its last move, if it says how the game ended.
    let by_rule = record.ending.take();
    if let Some(Token { kind: Kind::Comment(text), .. }) = transcript.movetext.last() {
        let stated = stated_result(text).filter(|_| !text.contains("[%"));
        record.result = record.result.or(stated.filter(|_| !transcript.is_terminated));
        if stated.and(record.result).is_some() || by_rule.as_deref() == Some(text.trim()) {
            append(&mut record.ending, text);
            transcript.movetext.pop();
        }
    }

    let Variation { preface, annotations, unplayed, .. } =
        notes::main_line(&transcript.movetext, &record.game);
    let tags = transcript.tags.into_iter().filter(|tag| !tag::DERIVED.contains(&tag.name.as_str()));
    let tags = tags.map(|tag| (tag.name, tag.value)).collect();
    Record { tags, preface, annotations, unplayed, ..record }
}

/// Plays every drop and move of a score, or none of them. It may be PGN, or typed or pasted in any
/// usual layout. Move numbers may be left out, but those that are given must run on.
pub fn play_score(game: &mut Game, score: &str) -> Result<(), ScoreError> {
    play_score_with(game, score, parse_move)
}

/// As [`play_score`], with another way to read each word.
pub fn play_score_with(game: &mut Game, score: &str, parse: Parse) -> Result<(), ScoreError> {
    let transcript = Transcript::only(score).map_err(ScoreError::of_text)?;
    transcript.check_follows(game).map_err(ScoreError::of_text)?;
    let mut played = game.clone();
    score::play(&mut played, &transcript.main_line(), parse).map_err(|(_, error)| error)?;
    *game = played;
    Ok(())
}

/// The drops and moves of a list in any layout, unchecked and without their numbers.
pub fn score_words(list: &str) -> Result<Vec<String>, ScoreError> {
    let transcript = Transcript::only(list).map_err(ScoreError::of_text)?;
    Ok(transcript.main_line().iter().map(|ply| ply.word.to_owned()).collect())
}
