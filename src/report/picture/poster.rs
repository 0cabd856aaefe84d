//! A whole analysis as one picture, three boards wide.

use maud::{Markup, PreEscaped, html};
use tabiya_analysis::Analysis;
use tabiya_analysis::why::Why;

use super::board::{self, EDGE, SIDE};
use super::{PIECES, heat, moved, palette, svg};

const MARGIN: usize = 16;
const COLUMN: usize = SIDE + MARGIN;
const WIDTH: usize = MARGIN + 3 * COLUMN + EDGE;
const LINE: usize = 21;
const LINE_CHARACTERS: usize = 135;
/// As many as fit beside a board.
const MOST_ROWS: usize = 14;
const PLIES_SHOWN: usize = 4;

pub fn draw(analysis: &Analysis, top: usize) -> Markup {
    let header = html! {
        text x=(EDGE) y="22" font-size="22" font-weight="700" { (analysis.title()) }
        text x=(EDGE) y="43" fill=(palette::FAINT_INK) { (analysis.subtitle()) }
    };
    let mut bands = vec![(52, header), (heat::HEIGHT + MARGIN, overview(analysis, top))];
    bands.extend(analysis.why.as_ref().map(why));
    for row in analysis.heat_maps.chunks(3) {
        bands.push((heat::HEIGHT + 8, columns(row.iter().map(|map| heat::draw(analysis, map)))));
    }
    bands.extend(analysis.heat_maps.first().map(|_| (heat::LEGEND_HEIGHT, heat::legend())));

    let top_of = |band: usize| MARGIN + bands[..band].iter().map(|band| band.0).sum::<usize>();
    let body = html! {
        rect width="100%" height="100%" fill="#fff" {}
        (PreEscaped(PIECES))
        @for (index, (_, band)) in bands.iter().enumerate() { (moved(MARGIN, top_of(index), band)) }
    };
    svg(WIDTH, top_of(bands.len()) + MARGIN, &analysis.title(), &body)
}

fn columns(parts: impl Iterator<Item = Markup>) -> Markup {
    html! { @for (index, part) in parts.enumerate() { (moved(index * COLUMN, 0, &part)) } }
}

fn titled(title: &str, body: &Markup) -> Markup {
    html! { text x=(EDGE) y="19" font-size="14" font-weight="600" { (title) } (moved(0, 30, body)) }
}

fn overview(analysis: &Analysis, top: usize) -> Markup {
    let (caption, now) = board::choice(&analysis.position, analysis.best().mv, None);
    let parts =
        [titled(&caption, &now), titled("The best, with = for a tie", &table(analysis, top))];
    let finish =
        analysis.finish.iter().map(|end| titled(&end.title(), &board::plain(&end.position)));
    columns(parts.into_iter().chain(finish))
}

fn table(analysis: &Analysis, top: usize) -> Markup {
    let row = |y: usize, [drop, score, chances, line]: [&str; 4]| {
        html! {
            text x=(EDGE) y=(y) font-weight="600" { (drop) }
            text x="116" y=(y) text-anchor="end" { (score) }
            text x="180" y=(y) text-anchor="end" { (chances) }
            text x="190" y=(y) font-size="12" fill=(palette::FAINT_INK) { (line) }
        }
    };
    html! {
        g fill=(palette::FAINT_INK) { (row(12, ["", "Score", "Chances", "Then"])) }
        @for (rank, candidate) in (1..).zip(analysis.candidates().iter().take(top.min(MOST_ROWS))) {
            @let names: Vec<_> = candidate.line.names().take(PLIES_SHOWN).collect();
            @let (score, then) = (candidate.score, names[1..].join(" "));
            @let name = format!("{}{}", names[0], if candidate.tied && analysis.ties() > 1 { " =" } else { "" });
            @let chances = format!("{:.0}%", score.chances());
            (row(12 + rank * LINE, [&name, &score.to_string(), &chances, &then]))
        }
    }
}

fn why(why: &Why) -> (usize, Markup) {
    let facts = why.facts.iter().map(|fact| format!("\n• {}", fact.text)).collect::<Vec<_>>();
    let account = format!("{}{}\nLine: {}", why.summary, facts.concat(), why.chosen.line);
    let lines = textwrap::wrap(&account, LINE_CHARACTERS);
    let body = html! {
        @for (index, line) in lines.iter().enumerate() { text x=(EDGE) y=(10 + index * LINE) { (line) } }
    };
    ((lines.len() + 1) * LINE + MARGIN, titled(&why.title(), &body))
}
