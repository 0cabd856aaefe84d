//! The ranking of one position.

use tabiya_analysis::Analysis;
use tabiya_analysis::words::{capitalised, turn_noun};
use tabiya_rules::notation::{diagram, fen, names};

use super::document::{
    Document, beside, figure, heading, html_only, note, paragraph, table, text_only,
};
use super::why::PLIES_SHOWN;
use super::{heat, why};
use crate::picture::board;

/// Lists the `top` drops or moves. Only the text can be coloured.
pub fn document(analysis: &Analysis, top: usize, is_coloured: bool) -> Document {
    let (title, subtitle, position) = (analysis.title(), analysis.subtitle(), &analysis.position);
    let text = format!("{title} ({subtitle})\n\n{}\n", diagram(position));
    let head = Document { text, ..note(&subtitle) };
    let why = analysis
        .why
        .as_ref()
        .map(|why| heading(&why.title()) + why::document(Document::default(), position, why));
    let body = ranking(analysis, top) + finish(analysis) + why.unwrap_or_default();
    // The maps are long. What a terminal prints last stays in view, and on a page what comes first.
    let maps = position.is_drop_phase().then(|| heat::maps(analysis, is_coloured));
    let Document { text, html } = maps.unwrap_or_default();
    head + text_only(text) + body + html_only(html)
}

fn ranking(analysis: &Analysis, top: usize) -> Document {
    let rows = (1..).zip(analysis.candidates().iter().take(top)).map(|(rank, candidate)| {
        let (score, line) = (candidate.score, candidate.line.shortened(PLIES_SHOWN));
        let chances = format!("{:.0}%", score.chances());
        [analysis.place(rank), candidate.name(), score.to_string(), chances, line.to_string()]
    });
    let noun = capitalised(turn_noun(&analysis.position));
    let score = format!(">For {}", names::side(analysis.turn));
    let list = table(["#", &noun, &score, ">Chances", "Line"], rows);
    let (caption, drawn) = board::choice(&analysis.position, analysis.best().mv, None);
    beside(&figure(&caption, &drawn), list + paragraph(&analysis.tie_sentence()))
}

fn finish(analysis: &Analysis) -> Document {
    match &analysis.finish {
        Some(finish) => {
            let drawn = figure("One way to finish the best line", &board::plain(&finish.position));
            let diagram = text_only(format!("\n{}\n", diagram(&finish.position)));
            let words =
                paragraph(&finish.drops.to_string()) + diagram + note(&fen(&finish.position));
            heading(&finish.title()) + beside(&drawn, words)
        }
        None if analysis.position.is_drop_phase() => note(
            "No finished setup was found that bears out this score. A longer search may change it.",
        ),
        None => Document::default(),
    }
}
