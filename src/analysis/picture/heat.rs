//! A heat map, and its legend.

use shakmaty::Move;

use super::board::{self, EDGE, SIDE, SQUARE};
use super::{moved, palette, text, tooltip};
use crate::analysis::Analysis;
use crate::analysis::continuation::drop_name;
use crate::analysis::heat::{Cell, Heat, HeatMap, LEGEND_TITLE, SHADES, cost_label, shade_label};

const CAPTION: usize = 30;
pub(in crate::analysis) const HEIGHT: usize = CAPTION + SIDE;
const SWATCH: usize = 66;
pub(in crate::analysis) const LEGEND_WIDTH: usize = EDGE + SHADES * SWATCH + 110;
pub(in crate::analysis) const LEGEND_HEIGHT: usize = 52;

pub(in crate::analysis) fn draw(analysis: &Analysis, map: &HeatMap) -> String {
    let squares = board::grid(|square| cell(analysis, map, &map.squares[square.to_usize()]));
    moved(EDGE, 0, &board::man(map.piece.of(analysis.turn), CAPTION - 4))
        + &text(EDGE + CAPTION, 19, "font-size=\"14\" font-weight=\"600\"", map.caption())
        + &moved(0, CAPTION, &squares)
}

fn cell(analysis: &Analysis, map: &HeatMap, &Cell { square, ref heat }: &Cell) -> String {
    let name = drop_name(Move::Put { role: map.piece, to: square });
    if let Some(piece) = analysis.position.board().piece_at(square) {
        return board::tile(palette::TAKEN_SQUARE) + &board::man(piece, SQUARE);
    }
    match heat {
        &Heat::Ranked { rank, cost, shade } => {
            let candidate = &analysis.drops[rank - 1];
            let tip =
                format!("{name} is number {rank}, at {}: {}", candidate.score, candidate.line);
            let body = board::tile(palette::HEAT[shade].rgb)
                + &label(SQUARE / 2, 25, shade, &cost_label(cost));
            let ring = (map.best() == Some(square)).then(|| board::ring(ink(shade), "none"));
            tooltip(&tip, &(body + &ring.unwrap_or_default()))
        }
        Heat::Unranked => tooltip(&format!("{name} was not ranked"), &board::tile("#fff")),
        Heat::Refused { reason, .. } => {
            tooltip(&format!("{name} is refused: {reason}"), &refused())
        }
    }
}

fn ink(shade: usize) -> &'static str {
    if palette::HEAT[shade].is_dark { "#fff" } else { palette::INK }
}

fn label(x: usize, y: usize, shade: usize, content: &str) -> String {
    let ink = ink(shade);
    text(x, y, &format!("text-anchor=\"middle\" fill=\"{ink}\""), content)
}

fn refused() -> String {
    let cross = format!(
        "<path d=\"M15 15l10 10m0-10L15 25\" stroke=\"{}\" stroke-width=\"1.5\"/>",
        palette::REFUSED_CROSS
    );
    board::tile(palette::REFUSED_SQUARE) + &cross
}

pub(in crate::analysis) fn legend() -> String {
    let swatches = (0..SHADES).map(|shade| {
        let fill = palette::HEAT[shade].rgb;
        let swatch = format!("<rect width=\"{SWATCH}\" height=\"28\" fill=\"{fill}\"/>");
        moved(
            EDGE + shade * SWATCH,
            22,
            &(swatch + &label(SWATCH / 2, 19, shade, &shade_label(shade))),
        )
    });
    let refusal =
        format!("<g transform=\"scale(.7)\">{}</g>{}", refused(), text(34, 19, "", "refused"));
    text(EDGE, 14, "", LEGEND_TITLE)
        + &swatches.collect::<String>()
        + &moved(EDGE + SHADES * SWATCH + 16, 22, &refusal)
}
