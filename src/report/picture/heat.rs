//! Heat maps with their legend, and the poster that sets them beside the rest of an analysis.

use maud::{Markup, PreEscaped, html};
use shakmaty::Move;
use tabiya_analysis::heat::{Cell, Heat, HeatMap, LEGEND_TITLE, SHADES, cost_label, shade_label};
use tabiya_analysis::{Analysis, Why, drop_name};

use super::board::{EDGE, SIDE, SQUARE};
use super::{PIECES, board, moved, palette, svg};

const CAPTION: usize = 30;
pub const HEIGHT: usize = CAPTION + SIDE;
const SWATCH: usize = 66;
pub(crate) const LEGEND_WIDTH: usize = EDGE + SHADES * SWATCH + 110;
pub(crate) const LEGEND_HEIGHT: usize = 52;

pub(crate) fn heat_map(analysis: &Analysis, map: &HeatMap) -> Markup {
    let squares = board::grid(|square| cell(analysis, map, &map.squares[square.to_usize()]));
    html! {
        (moved(EDGE, 0, &board::man(map.piece.of(analysis.turn), CAPTION - 4)))
        text x=(EDGE + CAPTION) y="19" font-size="14" font-weight="600" { (map.caption()) }
        (moved(0, CAPTION, &squares))
    }
}

fn cell(analysis: &Analysis, map: &HeatMap, &Cell { square, ref heat }: &Cell) -> Markup {
    let name = drop_name(Move::Put { role: map.piece, to: square });
    if let Some(piece) = analysis.position.board().piece_at(square) {
        return html! { (board::tile(palette::TAKEN_SQUARE)) (board::man(piece, SQUARE)) };
    }
    match heat {
        &Heat::Ranked { rank, cost, shade, tied } => {
            let candidate = &analysis.candidates()[rank - 1];
            html! {
                title { (name) " is number " (rank) ", at " (candidate.score) ": " (candidate.line) }
                (board::tile(palette::HEAT[shade].rgb))
                (label(SQUARE / 2, 25, shade, &cost_label(cost, tied)))
                @if map.best() == Some(square) { (board::ring(palette::HEAT[shade].ink(), "none")) }
            }
        }
        Heat::Unranked => html! { title { (name) " was not ranked" } (board::tile("#fff")) },
        Heat::Refused { reason, .. } => {
            html! { title { (name) " is refused: " (reason) } (refused()) }
        }
    }
}

fn label(x: usize, y: usize, shade: usize, content: &str) -> Markup {
    html! { text x=(x) y=(y) text-anchor="middle" fill=(palette::HEAT[shade].ink()) { (content) } }
}

fn refused() -> Markup {
    html! {
        (board::tile(palette::REFUSED_SQUARE))
        path d="M15 15l10 10m0-10L15 25" stroke=(palette::REFUSED_CROSS) stroke-width="1.5" {}
    }
}

pub(crate) fn legend() -> Markup {
    let refusal =
        html! { g transform="scale(.7)" { (refused()) } text x="34" y="19" { "refused" } };
    html! {
        text x=(EDGE) y="14" { (LEGEND_TITLE) }
        @for shade in 0..SHADES {
            @let x = EDGE + shade * SWATCH;
            rect x=(x) y="22" width=(SWATCH) height="28" fill=(palette::HEAT[shade].rgb) {}
            (label(x + SWATCH / 2, 41, shade, &shade_label(shade)))
        }
        (moved(EDGE + SHADES * SWATCH + 16, 22, &refusal))
    }
}

const MARGIN: usize = 16;
const COLUMN: usize = SIDE + MARGIN;
const WIDTH: usize = MARGIN + 3 * COLUMN + EDGE;
const LINE: usize = 21;
const LINE_CHARACTERS: usize = 135;
/// As many as fit beside a board.
const MOST_ROWS: usize = 14;
const PLIES_SHOWN: usize = 4;

/// A whole analysis as one picture, three boards wide, that lists the `top` drops or moves.
pub fn poster(analysis: &Analysis, top: usize) -> Markup {
    let header = html! {
        text x=(EDGE) y="22" font-size="22" font-weight="700" { (analysis.title()) }
        text x=(EDGE) y="43" fill=(palette::FAINT_INK) { (analysis.subtitle()) }
    };
    let mut bands = vec![(52, header), (HEIGHT + MARGIN, overview(analysis, top))];
    bands.extend(analysis.why.as_ref().map(why));
    for row in analysis.heat_maps.chunks(3) {
        bands.push((HEIGHT + 8, columns(row.iter().map(|map| heat_map(analysis, map)))));
    }
    bands.extend(analysis.heat_maps.first().map(|_| (LEGEND_HEIGHT, legend())));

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
    let cause = why.cause.as_ref().map(|cause| format!("{}\n", cause.text)).unwrap_or_default();
    let account = format!("{cause}{}{}\nLine: {}", why.summary, facts.concat(), why.chosen.line);
    let lines = textwrap::wrap(&account, LINE_CHARACTERS);
    let body = html! {
        @for (index, line) in lines.iter().enumerate() { text x=(EDGE) y=(10 + index * LINE) { (line) } }
    };
    ((lines.len() + 1) * LINE + MARGIN, titled(&why.title(), &body))
}
