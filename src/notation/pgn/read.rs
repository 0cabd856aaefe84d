//! Reads games one at a time.

use std::io::Read;
use std::iter::Peekable;

use super::error::Located;
use super::token::{Tokens, parse_result};
use super::transcript::{Ply, Transcript};
use super::{Annotation, ReadError, Record, infer, tag};
use crate::rules::Variant;

/// The games of a PGN file or of bare scores, in order. A bad game gives an error in its place.
pub(crate) struct Reader<R: Read> {
    tokens: Peekable<Tokens<R>>,
    fallback: Option<Variant>,
    games: usize,
}

impl<R: Read> Reader<R> {
    /// `fallback` is the variant of games that name none. Without it, their moves must show it.
    pub(crate) fn new(source: R, fallback: Option<Variant>) -> Self {
        Self { tokens: Tokens::new(source).peekable(), fallback, games: 0 }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let transcript = Transcript::read(&mut self.tokens)?;
        self.games += 1;
        let record = record(transcript, self.fallback);
        Some(record.map_err(|(line, fault)| ReadError { game: self.games, line, fault }))
    }
}

fn record(mut transcript: Transcript, fallback: Option<Variant>) -> Result<Record, Located> {
    if let Some(fault) = transcript.fault.take() {
        return Err(fault);
    }
    let by_rule = Record::new(infer::play(&transcript, fallback)?);
    let tagged_result = transcript.tag("Result").and_then(|tag| parse_result(tag.value.trim()));
    let ending =
        transcript.plies.last_mut().and_then(|ply| take_ending(ply, by_rule.ending.as_deref()));
    let tags = transcript.tags.into_iter().filter(|tag| !tag::DERIVED.contains(&tag.name.as_str()));
    let annotation = |ply: Ply| Annotation { comment: joined(&ply.comments), ..ply.annotation };
    Ok(Record {
        tags: tags.map(|tag| (tag.name, tag.value)).collect(),
        preface: joined(&transcript.preface),
        annotations: transcript.plies.into_iter().map(annotation).collect(),
        result: transcript.result.or(tagged_result).or(by_rule.result),
        ending,
        game: by_rule.game,
    })
}

/// The last comment is about the game, not its last move, if the move has another or if it says
/// what the rules say.
fn take_ending(last: &mut Ply, by_rule: Option<&str>) -> Option<String> {
    let has_several = last.comments.len() > 1;
    joined(&[last.comments.pop_if(|text| has_several || Some(text.trim()) == by_rule)?])
}

fn joined(comments: &[String]) -> Option<String> {
    let words: Vec<&str> = comments.iter().flat_map(|text| text.split_whitespace()).collect();
    (!words.is_empty()).then(|| words.join(" "))
}
