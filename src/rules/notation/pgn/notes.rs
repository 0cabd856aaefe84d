//! Hangs a transcript's comments, marks and variations on its moves.

use shakmaty::Move;

use super::record::{Annotation, Variation, append};
use super::token::{Kind, Token};
use super::write::braced;
use crate::notation::parse_move;
use crate::notation::score::Numbering;
use crate::{Game, Position};

/// The main line with its notes. The game is what that line has already been played to.
pub(super) fn main_line(movetext: &[Token], game: &Game) -> Variation {
    read_line(movetext, game.start().clone(), Numbering::default(), Some(game.moves()))
}

fn read_line(
    mut tokens: &[Token],
    mut position: Position,
    mut numbering: Numbering,
    known: Option<&[Move]>,
) -> Variation {
    let mut line = Variation::default();
    // How things stood before the last move, which is where its variations start.
    let mut branch = None;
    let (mut number, mut unplayed) = (None, String::new());
    while let [token, rest @ ..] = tokens {
        match &token.kind {
            Kind::Number(written) => {
                number = Some(*written);
                unplayed += &text(token);
            }
            Kind::Word(word) => {
                let before = numbering;
                let parse = || parse_move(&position, word).ok();
                let fits = numbering.check(&position, number.take()).is_ok();
                let mv = known.map_or_else(parse, |moves| moves.get(line.moves.len()).copied());
                let Some(mv) = mv.filter(|_| fits) else { break };
                let next = position.after(mv);
                branch = Some((std::mem::replace(&mut position, next), before));
                line.moves.push(mv);
                line.annotations.push(Annotation::default());
                unplayed.clear();
            }
            Kind::Open => {
                let (inside, after) = split_variation(rest);
                match (line.annotations.last_mut(), branch.clone()) {
                    (Some(annotation), Some((start, numbering))) => {
                        let variation = read_line(inside, start, numbering, None);
                        annotation.variations.extend(Some(variation).filter(|it| !it.is_empty()));
                    }
                    // It stands in place of no move.
                    _ => append(&mut line.preface, &format!("({})", written(inside).trim())),
                }
                tokens = after;
                continue;
            }
            Kind::Glyph(glyph) => match line.annotations.last_mut() {
                Some(annotation) => annotation.glyphs.push(*glyph),
                None => append(&mut line.preface, &format!("${glyph}")),
            },
            Kind::Comment(text) | Kind::Title(text) => {
                let last = line.annotations.last_mut();
                append(last.map_or(&mut line.preface, |last| &mut last.comment), text);
            }
            _ => break,
        }
        tokens = rest;
    }
    // A main line may end with the number of a move that was never made.
    if known.is_none() || !tokens.is_empty() {
        append(&mut line.unplayed, &(unplayed + &written(tokens)));
    }
    line
}

/// The tokens before the bracket that closes a variation, and those after it.
fn split_variation(tokens: &[Token]) -> (&[Token], &[Token]) {
    let mut depth = 1;
    let close = tokens.iter().position(|token| {
        depth += i32::from(matches!(token.kind, Kind::Open));
        depth -= i32::from(matches!(token.kind, Kind::Close));
        depth == 0
    });
    close.map_or((tokens, &[]), |close| (&tokens[..close], &tokens[close + 1..]))
}

fn written(tokens: &[Token]) -> String {
    tokens.iter().map(text).collect()
}

/// The token as it was written in brackets, or else as PGN spells it.
fn text(token: &Token) -> String {
    match &token.kind {
        _ if !token.written.is_empty() => token.written.clone(),
        Kind::Number(number) => {
            format!(" {}{}", number.value, if number.marks_black { "..." } else { "." })
        }
        Kind::Word(word) => format!(" {word}"),
        Kind::Glyph(glyph) => format!(" ${glyph}"),
        Kind::Comment(text) | Kind::Title(text) => format!(" {}", braced(text)),
        Kind::Open => " (".to_owned(),
        _ => String::new(),
    }
}
