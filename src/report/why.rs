//! An explanation, with its boards.

use maud::{Markup, html};
use tabiya_analysis::Turn;
use tabiya_analysis::why::Why;
use tabiya_rules::Position;

use super::document::{Document, beside, bullets, figure, note, paragraph};
use crate::picture::{board, palette};

pub(super) const PLIES_SHOWN: usize = 6;

/// Under a title: the position in which the choice was made, the first fact, and the words.
pub(super) fn document(title: Document, position: &Position, why: &Why) -> Document {
    let better = (why.chosen.mv != why.best.mv)
        .then(|| note(&format!("Best: {}", why.best.line.shortened(PLIES_SHOWN))));
    let words = title
        + paragraph(&why.summary)
        + bullets(why.facts.iter().map(|fact| &fact.text))
        + note(&format!("Line: {}", why.chosen.line.shortened(2 * PLIES_SHOWN)));
    beside(&boards(position, why), words + better.unwrap_or_default())
}

fn boards(position: &Position, why: &Why) -> Markup {
    let (caption, choice) = board::choice(position, why.best.mv, Some(why.chosen.mv));
    html! {
        (figure(&caption, &choice))
        @if let Some(fact) = why.facts.first().filter(|fact| fact.at > 0) {
            @let drawn = board::draw(fact.line.after(fact.at).board(), fact.squares, &fact.arrows);
            (figure(&format!("After {}", fact.line.shortened(fact.at)), &drawn))
        }
    }
}

/// A turn with a verdict, which the graph links to as `#ANCHOR-PLY`.
pub(super) fn error(turn: &Turn, anchor: &str) -> Option<Document> {
    let (verdict, why) = (turn.judgement.verdict?, turn.why.as_ref()?);
    let (fill, ink) = palette::verdict(verdict);
    let html = html! { h3 id={ (anchor) "-" (turn.ply) } {
        (turn.label())
        span.verdict style={ "background:" (fill) ";color:" (ink) } { (verdict.name()) }
    } };
    let text = format!("\n{} {}\n", turn.label(), verdict.name());
    Some(document(Document { text, html }, &turn.position, why))
}
