//! A glance at the text ahead, for judging its layout.

use super::spelling::{resembles_move, split_token};
use super::token::Kind;
use crate::notation::numbering::MoveNumber;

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
