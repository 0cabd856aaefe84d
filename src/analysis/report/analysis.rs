//! The ranking of one position.

use super::document::{
    Document, beside, bullets, figure, heading, note, paragraph, table, text_only,
};
use super::heat;
use crate::analysis::Analysis;
use crate::analysis::continuation::drop_name;
use crate::analysis::picture::board;
use crate::analysis::why::Why;
use crate::notation::{diagram, fen};

pub(super) const PLIES_SHOWN: usize = 6;

/// Lists the `top` drops. Only the text can be coloured.
pub(crate) fn document(analysis: &Analysis, top: usize, is_coloured: bool) -> Document {
    let (title, subtitle) = (analysis.title(), analysis.subtitle());
    let text = format!("{title} ({subtitle})\n\n{}\n", diagram(&analysis.position));
    let head = Document { text, ..note(&subtitle) };

    let rows = (1..).zip(analysis.drops.iter().take(top)).map(|(rank, candidate)| {
        let (score, line) = (candidate.score, candidate.line.shortened(PLIES_SHOWN));
        let chances = format!("{:.1}%", score.chances());
        [format!("{rank}"), drop_name(candidate.drop), score.to_string(), chances, line.to_string()]
    });
    let chosen = analysis.why.as_ref().map(|why| why.chosen.drop);
    let now = board::draw(&analysis.position, Some(analysis.best().drop), chosen);
    let ranking = table([">#", "Drop", ">Score", ">Chances", "Line"], rows);
    let ranking = beside(&figure(&analysis.board_title(), &now), ranking);

    let finish = analysis.finish.iter().map(|finish| {
        let drawn = figure("Where the best line leads", &board::draw(&finish.position, None, None));
        let diagram = text_only(format!("\n{}\n", diagram(&finish.position)));
        let words = paragraph(&finish.drops.to_string()) + diagram + note(&fen(&finish.position));
        heading(&finish.title()) + beside(&drawn, words)
    });
    let why = analysis.why.iter().map(|why| heading(&why.title()) + reasons(why));

    // The maps are long. What a terminal prints last stays in view, and on a page what comes first.
    let (body, maps) = (ranking + finish.chain(why).collect(), heat::maps(analysis, is_coloured));
    head + text_only(maps.text) + body + Document { text: String::new(), html: maps.html }
}

pub(super) fn reasons(why: &Why) -> Document {
    let facts: Vec<&str> = why.facts.iter().map(|fact| fact.text.as_str()).collect();
    paragraph(&why.summary) + bullets(&facts) + note(&format!("Line: {}", why.line()))
}
