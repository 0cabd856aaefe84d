//! Writes a [`Record`] as PGN.

use std::fmt;

use shakmaty::{KnownOutcome, Move, Position as _};

use super::record::{Annotation, Record, Variation};
use super::tag;
use crate::notation::moves::{numbered, opens_a_phase};
use crate::notation::{fen, rule_file};
use crate::{Position, Variant};

const LINE_WIDTH: usize = 79;
/// So many arrows fit on a line as one command.
const SHAPES_A_COMMAND: usize = 10;

impl fmt::Display for Record {
    /// The game and the blank line that ends it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let result = self.result.map_or("*", KnownOutcome::as_str);
        self.write_tags(f, result)?;
        writeln!(f)?;

        let mut width = 0;
        for word in self.movetext().iter().map(String::as_str).chain([result]) {
            if width > 0 && width + 1 + word.len() > LINE_WIDTH {
                f.write_str("\n")?;
                width = 0;
            }
            // A line that starts with one of these would be read as an escape or a tag.
            if width > 0 || word.starts_with(['%', '[']) {
                f.write_str(" ")?;
                width += 1;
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

        let (variant, start) = (self.game.rules(), self.game.start());
        let is_960 = start.chess().is_some_and(|chess| chess.castles().mode().is_chess960());
        if variant != Variant::Chess {
            write("Variant", &variant.to_string())?;
        } else if is_960 {
            // Cute Chess knows no other name for it.
            write("Variant", "fischerandom")?;
        }
        if !variant.is_built_in() {
            write(tag::RULES, &rule_file::one_line(&variant))?;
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
        let mut words = comment_words(self.preface.as_deref());
        push_moves(&mut words, self.game.start(), self.game.moves(), &self.annotations);
        words.extend(unplayed_words(self.unplayed.as_deref()));
        words.extend(comment_words(self.ending.as_deref()));
        words
    }
}

fn push_moves(words: &mut Vec<String>, start: &Position, moves: &[Move], notes: &[Annotation]) {
    let mut stands_apart = false;
    for (ply, (position, mv)) in start.plies(moves).enumerate() {
        words.push(numbered(&position, mv, stands_apart || opens_a_phase(moves, ply)));
        let plain_length = words.len();
        if let Some(Annotation { glyphs, comment, variations }) = notes.get(ply) {
            words.extend(glyphs.iter().map(|glyph| format!("${glyph}")));
            words.extend(comment_words(comment.as_deref()));
            words.extend(variations.iter().flat_map(|line| variation_words(&position, line)));
        }
        stands_apart = words.len() > plain_length;
    }
}

fn variation_words(start: &Position, line: &Variation) -> Vec<String> {
    let mut words = comment_words(line.preface.as_deref());
    push_moves(&mut words, start, &line.moves, &line.annotations);
    words.extend(unplayed_words(line.unplayed.as_deref()));
    enclosed(words, '(', ')')
}

fn comment_words(text: Option<&str>) -> Vec<String> {
    // PGN has no way to escape a brace.
    let text = text.unwrap_or_default().replace('{', "(").replace('}', ")");
    let words = words(&text.replace(char::is_control, " "));
    enclosed(words.into_iter().flat_map(split_shapes).collect(), '{', '}')
}

fn unplayed_words(text: Option<&str>) -> Vec<String> {
    let mut words = words(&text.unwrap_or_default().replace(char::is_control, "\u{fffd}"));
    // Outside a comment, some readers take even an indented `%` for an escape.
    words.dedup_by(|word, last| {
        word.starts_with('%') && {
            last.extend([" ", word]);
            true
        }
    });
    words
}

fn words(text: &str) -> Vec<String> {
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
    words
}

/// A long list of arrows or rings becomes several commands.
fn split_shapes(word: String) -> Vec<String> {
    let command = word.strip_suffix(']').and_then(|command| command.split_once(' '));
    let Some((name @ ("[%cal" | "[%csl"), list)) = command else { return vec![word] };
    let shapes: Vec<&str> = list.split(',').collect();
    shapes.chunks(SHAPES_A_COMMAND).map(|some| format!("{name} {}]", some.join(","))).collect()
}

/// A comment on one line.
pub(super) fn braced(text: &str) -> String {
    comment_words(Some(text)).join(" ")
}

fn enclosed(mut words: Vec<String>, open: char, close: char) -> Vec<String> {
    if let Some(last) = words.last_mut() {
        last.push(close);
        words[0].insert(0, open);
    }
    words
}
