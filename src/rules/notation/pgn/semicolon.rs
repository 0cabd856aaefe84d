//! PGN has a semicolon start a comment, but spreadsheets and typists put one between moves.

use super::progress::Progress;
use super::shape::{Shape, shapes};

/// How many shapes of a line are looked at.
const GLANCE: usize = 32;

/// What stands directly before a character.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lead {
    LineStart,
    Space,
    Token,
}

/// Whether a semicolon before this text stands between moves. It does if only moves follow it,
/// unless the next move number fits without them.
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
