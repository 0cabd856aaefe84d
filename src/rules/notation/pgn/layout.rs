//! What only the lines around a piece of text can tell: a title from a bad move, and which game a
//! comment is about.

use super::Fault;
use super::shape::{Shape, shapes};
use super::tag::split_opening;
use crate::notation::punctuation::is_separator;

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
