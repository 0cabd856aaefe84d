//! A heat map, and its legend.

use maud::{Markup, html};
use shakmaty::Move;
use tabiya_analysis::Analysis;
use tabiya_analysis::continuation::drop_name;
use tabiya_analysis::heat::{Cell, Heat, HeatMap, LEGEND_TITLE, SHADES, cost_label, shade_label};

use super::board::{self, EDGE, SIDE, SQUARE};
use super::{moved, palette};

const CAPTION: usize = 30;
pub const HEIGHT: usize = CAPTION + SIDE;
const SWATCH: usize = 66;
pub(crate) const LEGEND_WIDTH: usize = EDGE + SHADES * SWATCH + 110;
pub(crate) const LEGEND_HEIGHT: usize = 52;

pub fn draw(analysis: &Analysis, map: &HeatMap) -> Markup {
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
