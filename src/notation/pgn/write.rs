//! Writes a [`Record`] as PGN.

use std::fmt;

use shakmaty::{Color, KnownOutcome, Move, Position as _};

use super::{Annotation, Record, tag};
use crate::notation::{fen, move_label, san};
use crate::rules::{Position, Variant};

const LINE_WIDTH: usize = 79;

impl fmt::Display for Record {
    /// The game and the blank line that ends it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let result = self.result.map_or("*", KnownOutcome::as_str);
        self.write_tags(f, result)?;
        writeln!(f)?;

        let mut width = 0;
        for word in self.movetext().iter().map(String::as_str).chain([result]) {
            // A line that starts with one of these would be read as an escape or a tag.
            let may_wrap = !word.starts_with(['%', '[']);
            if width > 0 {
                let wraps = may_wrap && width + 1 + word.len() > LINE_WIDTH;
                f.write_str(if wraps { "\n" } else { " " })?;
                width = if wraps { 0 } else { width + 1 };
            }
            f.write_str(word)?;
            width += word.len();
        }
        f.write_str("\n\n")
    }
}

impl Record {
    fn write_tags(&self, f: &mut fmt::Formatter<'_>, result: &str) -> fmt::Result {
        let mut write = |name: &str, value: &str| writeln!(f, "{}", tag::written(name, value));
        for (name, unknown) in tag::ROSTER {
            write(name, self.tag(name).unwrap_or(unknown))?;
        }
        write("Result", result)?;

        let (variant, start) = (self.game.variant(), self.game.start());
        let is_960 = start.chess().is_some_and(|chess| chess.castles().mode().is_chess960());
        if variant != Variant::Chess {
            write("Variant", &variant.to_string())?;
        } else if is_960 {
            write("Variant", "chess960")?;
        }
        if is_960 || *start != Position::start(Variant::Chess) || variant != Variant::Chess {
            write("SetUp", "1")?;
            write("FEN", &fen(start))?;
        }

        let mut others = self.tags.iter().filter(|(name, _)| tag::standard_name(name).is_none());
        others.try_for_each(|(name, value)| write(name, value))
    }

    /// The words of the movetext, between any two of which a line may break.
    fn movetext(&self) -> Vec<String> {
        let mut words = self.preface.as_deref().map(comment_words).unwrap_or_default();
        let mut was_interrupted = true;
        for (ply, (position, mv)) in self.game.plies().enumerate() {
            words.push(numbered(&position, mv, was_interrupted));
            let plain_length = words.len();
            if let Some(annotation) = self.annotations.get(ply) {
                words.extend(annotation.glyph.map(|glyph| format!("${glyph}")));
                words.extend(annotation.comment.iter().flat_map(|text| comment_words(text)));
                words.extend(variations(position, annotation));
            }
            was_interrupted = words.len() > plain_length;
        }
        words.extend(self.ending.iter().flat_map(|text| comment_words(text)));
        words
    }
}

fn numbered(position: &Position, mv: Move, was_interrupted: bool) -> String {
    if was_interrupted || position.turn() == Color::White {
        format!("{} {}", move_label(position), san(position, mv))
    } else {
        san(position, mv)
    }
}

pub(super) fn comment_words(text: &str) -> Vec<String> {
    // PGN has no way to escape a brace.
    let text = text.replace('{', "(").replace('}', ")").replace(char::is_control, " ");
    let mut words: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match words.last_mut() {
            // Programs look for a command such as `[%eval 0.31]` within one line.
            Some(last) if last.starts_with("[%") && !last.contains([']', ' ']) => {
                last.extend([" ", word]);
            }
            _ => words.push(word.to_owned()),
        }
    }
    enclosed(words, '{', '}')
}

/// A line that was read back from an earlier writing is not repeated.
fn variations(position: Position, annotation: &Annotation) -> Vec<String> {
    let mut words = variation(position, &annotation.variation);
    let unspaced = |words: &[String]| words.concat().replace(' ', "");
    let written = unspaced(&words);
    words.extend(
        annotation.sidelines.iter().filter(|line| unspaced(line) != written).flatten().cloned(),
    );
    words
}

fn variation(mut position: Position, line: &[Move]) -> Vec<String> {
    let mut words = Vec::new();
    for &mv in line {
        let Some(next) = position.play(mv) else { break };
        words.push(numbered(&position, mv, words.is_empty()));
        position = next;
    }
    enclosed(words, '(', ')')
}

fn enclosed(mut words: Vec<String>, open: char, close: char) -> Vec<String> {
    if let Some(last) = words.last_mut() {
        last.push(close);
        words[0].insert(0, open);
    }
    words
}
