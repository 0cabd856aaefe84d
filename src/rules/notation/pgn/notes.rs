//! Hangs a transcript's comments, marks and variations on its moves.

use shakmaty::Move;

use super::record::append;
use super::token::{Kind, Token};
use super::{Annotation, Variation};
use crate::notation::numbering::Numbering;
use crate::notation::parse_move;
use crate::{Game, Position};

/// The main line with its notes. The game is what that line has already been played to.
pub(super) fn main_line(movetext: &[Token], game: &Game) -> Variation {
    read_line(movetext, game.start().clone(), Numbering::default(), game.moves())
}

fn read_line(
    mut tokens: &[Token],
    mut position: Position,
    mut numbering: Numbering,
    known: &[Move],
) -> Variation {
    let mut line = Variation::default();
    // How things stood before the last move, which is where its variations start.
    let mut branch = None;
    let (mut number, mut unplayed) = (None, String::new());
    while let [token, rest @ ..] = tokens {
        match &token.kind {
            Kind::Number(written) => {
                number = Some(*written);
                unplayed += &token.written;
            }
            Kind::Word(word) => {
                let before = numbering;
                let parse = || parse_move(&position, word).ok();
                let fits = numbering.check(&position, number.take()).is_ok();
                let mv = known.get(line.moves.len()).copied().or_else(parse).filter(|_| fits);
                let Some(mv) = mv else { break };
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
                        let variation = read_line(inside, start, numbering, &[]);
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
    append(&mut line.unplayed, &(unplayed + &written(tokens)));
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
    tokens.iter().map(|token| token.written.as_str()).collect()
}
