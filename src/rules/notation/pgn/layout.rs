//! What only the text around a token can tell: a title from a bad move, what a semicolon means, and
//! which game a comment is about.

use super::error::Fault;
use super::spelling::{resembles_move, split_token};
use super::tag::split_opening;
use super::token::{Kind, Progress};
use crate::notation::score::MoveNumber;
use crate::notation::text::is_separator;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Number(MoveNumber),
    Move,
    Result,
    /// As in "White resigns".
    Ending,
    Prose,
    Semicolon,
    LineBreak,
}

/// The shapes in a text. Marks have none, and nor has what stands in braces or brackets.
pub(super) fn shapes(mut text: &str) -> impl Iterator<Item = Shape> {
    std::iter::from_fn(move || {
        loop {
            let shape;
            (shape, text) = match text.chars().next()? {
                '\n' => (Some(Shape::LineBreak), &text[1..]),
                ';' => (Some(Shape::Semicolon), &text[1..]),
                '{' | '(' => {
                    after_aside(text).map_or((Some(Shape::Prose), ""), |rest| (None, rest))
                }
                _ => {
                    let (kind, rest) = split_token(text);
                    (kind.and_then(shape_of), rest)
                }
            };
            if shape.is_some() {
                return shape;
            }
        }
    })
}

fn shape_of(kind: Kind) -> Option<Shape> {
    Some(match kind {
        Kind::Glyph(_) | Kind::Close => return None,
        Kind::Number(number) => Shape::Number(number),
        Kind::Word(word) if resembles_move(&word) => Shape::Move,
        Kind::End(_) => Shape::Result,
        Kind::Comment(_) => Shape::Ending,
        _ => Shape::Prose,
    })
}

/// The text after the comment or variation that it starts with, if that is closed within sight.
fn after_aside(text: &str) -> Option<&str> {
    if text.starts_with('{') {
        return Some(text.split_once('}')?.1);
    }
    let (mut rest, mut depth) = (&text[1..], 1);
    while depth > 0 {
        let inside;
        (inside, rest) = rest.split_once(')')?;
        depth = depth + inside.matches('(').count() - 1;
    }
    Some(rest)
}

/// How many lines may lie between a title and its score.
const LONGEST_HEADING: usize = 20;
const MOVE_COLUMNS: [&str; 11] =
    ["white", "black", "move", "moves", "drop", "turn", "no", "nr", "number", "s", "result"];
const OTHER_COLUMNS: [&str; 3] = ["time", "comment", "notes"];

pub(super) fn split_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

/// Whether a line only frames a table: the names of its columns, or a rule across it. It is a fault
/// if the game would be misread without it.
pub(super) fn is_frame(line: &str) -> Result<bool, Fault> {
    if line.trim_end().ends_with("\"]") && split_opening(&format!("[{line}")).is_some() {
        return Err(Fault::BadTag);
    }
    let is_column = |word: &str| {
        is_move_column(word) || OTHER_COLUMNS.iter().any(|name| name.eq_ignore_ascii_case(word))
    };
    let is_comment = line.starts_with("; ") || line.starts_with('%');
    if !names(line).all(is_column) || is_comment || line.contains(['{', '[', '(', ')', '*']) {
        return Ok(false);
    }
    let column = |name| names(line).position(|word| word.eq_ignore_ascii_case(name));
    match column("white").zip(column("black")) {
        Some((white, black)) if black < white => Err(Fault::SwappedColumns),
        Some(_) => Ok(true),
        None => Ok(["---", "===", "___"].iter().any(|rule| line.contains(rule))),
    }
}

/// Whether a column of this name holds moves, their numbers or the result.
pub(super) fn is_move_column(name: &str) -> bool {
    names(name).all(|word| MOVE_COLUMNS.iter().any(|known| known.eq_ignore_ascii_case(word)))
}

fn names(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Whether the text's first line is a heading for the score below it. The less sure it is that a
/// game starts there, the less the line may look like moves.
pub(super) fn is_title(text: &str, follows_moves: bool) -> bool {
    let (line, below) = split_line(text);
    let is_fen = line.matches('/').count() >= 7;
    if line.starts_with(['[', '(', ';']) || line.contains('{') || is_fen {
        return false;
    }
    let words: Vec<Shape> = words(line).collect();
    let is_date = words.len() > 1 && words.iter().all(|word| matches!(word, Shape::Number(_)));
    let has_moves =
        words.windows(2).any(|pair| matches!(pair, [Shape::Number(_) | Shape::Move, Shape::Move]));
    if has_moves || !is_date && !words.contains(&Shape::Prose) {
        return false;
    }
    let names_no_move = !words.contains(&Shape::Move);
    let may_end_score = !names_no_move || matches!(words[0], Shape::Result | Shape::Ending);
    match below.lines().take(LONGEST_HEADING).find_map(starts_game) {
        Some(true) => !(follows_moves && may_end_score),
        Some(false) => !follows_moves && names_no_move && words[0] == Shape::Prose,
        None => false,
    }
}

/// If the line starts with a tag or a move, whether that is surely the start of a game.
fn starts_game(line: &str) -> Option<bool> {
    let mut words = words(line);
    match (words.next()?, words.next()) {
        _ if split_opening(line.trim_start()).is_some() => Some(true),
        (Shape::Number(number), Some(Shape::Move)) => Some(number.value == 1),
        (Shape::Move, _) => Some(false),
        _ => None,
    }
}

fn words(line: &str) -> impl Iterator<Item = Shape> {
    shapes(line).filter(|&shape| shape != Shape::Semicolon)
}

/// Whether the words after a result are a remark on it, as in `1-0 (on time)`.
pub(super) fn is_remark(line: &str) -> bool {
    let has_prose = words(line).any(|word| matches!(word, Shape::Prose | Shape::Ending));
    (has_prose || line.starts_with('('))
        && words(line).all(|word| word != Shape::Move)
        && !line.contains(['[', '{'])
}

/// Whether a comment that stands so many lines below a result is about that game. Of the comments
/// between two games, those before the widest gap are.
pub(super) fn looks_back(mut text: &str, breaks: usize) -> bool {
    while let Some(end) = text.find(if text.starts_with(';') { '\n' } else { '}' }) {
        let (gap, next) = split_gap(text[end..].trim_start_matches('}'));
        if next.is_empty() || gap >= breaks {
            return true;
        } else if !next.starts_with(['{', ';']) {
            return false;
        }
        text = next;
    }
    breaks == 0 || text.starts_with(';')
}

/// How many line breaks lie before the next token or comment, and the text from there.
pub(super) fn split_gap(text: &str) -> (usize, &str) {
    let rest = text.trim_start_matches(|c| is_separator(c) && c != ';');
    (text[..text.len() - rest.len()].matches('\n').count(), rest)
}

/// How many shapes of a line are looked at.
const GLANCE: usize = 32;

/// What stands directly before a character.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lead {
    LineStart,
    Space,
    Token,
}

/// PGN has a semicolon start a comment, but spreadsheets and typists put one between moves. It
/// stands there if only moves follow it, unless the next move number fits without them.
pub(super) fn parts_moves(text: &str, lead: Lead, progress: &Progress) -> bool {
    if progress.depth > 0 {
        return false;
    }
    let mut ahead = shapes(text);
    let line: Vec<Shape> =
        ahead.by_ref().take_while(|&shape| shape != Shape::LineBreak).take(GLANCE).collect();
    let has_words = |cell: &&[Shape]| cell.iter().any(|shape| !matches!(shape, Shape::Number(_)));
    let cells = || line.split(|&shape| shape == Shape::Semicolon);
    let Some(cell) = cells().find(has_words) else { return false };

    let is_tight = !text.starts_with(char::is_whitespace);
    let is_table = is_tight && lead == Lead::Token;
    let is_habit = progress.semicolons > 0;
    let has_more_cells = cells().filter(|cell| !cell.is_empty()).count() > 1;
    let runs_on = match line[..] {
        [Shape::Number(number), Shape::Move, ..] => progress.expects(number, 0),
        [Shape::Move, ..] => progress.follows_number,
        _ => false,
    };
    // A slip among the moves must be refused, and not take them into a comment with it.
    let is_stub = text.split([';', '\n']).next().is_some_and(|cell| cell.len() <= "Nc6".len());
    let is_slip = lead == Lead::Token && runs_on
        || is_table && (cells().any(is_moves) || is_habit && is_stub && cell == [Shape::Prose]);
    match lead {
        _ if !is_moves(cell) && !is_slip => false,
        Lead::LineStart => is_tight && (is_habit || has_more_cells),
        _ if progress.follows_number || is_table && is_habit => true,
        // In PGN proper it takes more: the next move number, and a game that does not end there.
        Lead::Space if progress.has_tags && !is_habit => {
            let mut below = ahead.peekable();
            let goes_on = has_more_cells || below.peek() != Some(&Shape::Result);
            runs_on && goes_on && !fits(below, progress)
        }
        _ => line.len() == GLANCE || !fits(ahead, progress),
    }
}

fn is_moves(cell: &[Shape]) -> bool {
    (cell.contains(&Shape::Move) || cell.contains(&Shape::Result)) && !cell.contains(&Shape::Prose)
}

/// Whether the next move number among these shapes is the one that is due by then.
fn fits(shapes: impl Iterator<Item = Shape>, progress: &Progress) -> bool {
    let mut plies = 0;
    for shape in shapes.take(GLANCE) {
        match shape {
            Shape::Number(number) => return progress.expects(number, plies),
            Shape::Move => plies += 1,
            Shape::Result => break,
            _ => {}
        }
    }
    false
}
