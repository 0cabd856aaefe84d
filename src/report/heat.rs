//! The heat maps of an analysis.

use maud::html;
use shakmaty::{File, Rank, Square};
use tabiya_analysis::Analysis;
use tabiya_analysis::heat::{Heat, HeatMap, LEGEND_TITLE, SHADES, cost_label, shade_label};

use super::document::Document;
use crate::picture::palette::HEAT;
use crate::picture::{board, heat, svg};

/// A rank's number and its eight squares.
const MAP_WIDTH: usize = 2 + 8 * 4;

pub(super) fn maps(analysis: &Analysis, is_coloured: bool) -> Document {
    let mut lines = Vec::new();
    for pair in analysis.heat_maps.chunks(2) {
        let maps: Vec<_> = pair.iter().map(|map| heat_map(analysis, map, is_coloured)).collect();
        lines.extend((0..maps[0].len()).map(|row| {
            let parts: Vec<&str> = maps.iter().map(|lines| lines[row].as_str()).collect();
            parts.join("     ").trim_end().to_owned()
        }));
        lines.push(String::new());
    }
    lines.push(format!("{LEGEND_TITLE}."));
    lines.push("A dot is a refused square, and a letter is a man on the board.".to_owned());
    let swatch = |shade| painted(&format!(" {} ", shade_label(shade)), shade);
    lines.extend(is_coloured.then(|| (0..SHADES).map(swatch).collect()));
    let html = html! {
        h2 { "Where each piece belongs" }
        (svg(heat::LEGEND_WIDTH, heat::LEGEND_HEIGHT, "Legend", &heat::legend()))
        div.row { @for map in &analysis.heat_maps {
            (svg(board::SIDE, heat::HEIGHT, &map.caption(), &heat::draw(analysis, map)))
        } }
    };
    Document { text: format!("\n{}\n", lines.join("\n")), html }
}

/// Lines of one width.
fn heat_map(analysis: &Analysis, map: &HeatMap, is_coloured: bool) -> Vec<String> {
    let cell = |square: Square| match (
        &map.squares[square.to_usize()].heat,
        analysis.position.board().piece_at(square),
    ) {
        (_, Some(piece)) => format!("  {} ", piece.char()),
        (&Heat::Ranked { cost, shade, tied, .. }, None) => {
            let label = format!("{:>3} ", cost_label(cost, tied));
            if is_coloured { painted(&label, shade) } else { label }
        }
        (Heat::Unranked, None) => "    ".to_owned(),
        (Heat::Refused { .. }, None) => "  . ".to_owned(),
    };
    let row = |rank: Rank| {
        format!("{rank} {}", File::ALL.map(|file| cell(Square::from_coords(file, rank))).concat())
    };
    let mut lines = vec![format!("{:MAP_WIDTH$}", map.caption())];
    lines.extend(Rank::ALL.into_iter().rev().map(row));
    lines.push(format!("  {}", File::ALL.map(|file| format!("  {file} ")).concat()));
    lines
}

fn painted(text: &str, shade: usize) -> String {
    let ink = if HEAT[shade].is_dark { 231 } else { 16 };
    format!("\x1b[38;5;{ink};48;5;{}m{text}\x1b[0m", HEAT[shade].ansi)
}
