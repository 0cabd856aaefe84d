//! A whole analysis as one picture, three boards wide.

use super::board::{self, EDGE, SIDE};
use super::{PIECES, heat, moved, palette, svg, text};
use crate::analysis::Analysis;
use crate::analysis::why::Why;
use crate::analysis::wrap::wrapped;

const MARGIN: usize = 16;
const COLUMN: usize = SIDE + MARGIN;
const WIDTH: usize = MARGIN + 3 * COLUMN + EDGE;
const LINE: usize = 21;
const LINE_CHARACTERS: usize = 135;
const HEADING: &str = "font-size=\"14\" font-weight=\"600\"";
/// As many as fit beside a board.
const MOST_ROWS: usize = 14;
const PLIES_SHOWN: usize = 4;

pub(in crate::analysis) fn draw(analysis: &Analysis, top: usize) -> String {
    let mut bands = vec![(52, header(analysis)), (heat::HEIGHT + MARGIN, overview(analysis, top))];
    bands.extend(analysis.why.as_ref().map(why));
    for row in analysis.heat_maps.chunks(3) {
        bands.push((heat::HEIGHT + 8, columns(row.iter().map(|map| heat::draw(analysis, map)))));
    }
    bands.push((heat::LEGEND_HEIGHT, heat::legend()));

    let mut body = format!("<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>{PIECES}");
    let mut y = MARGIN;
    for (height, band) in bands {
        body += &moved(MARGIN, y, &band);
        y += height;
    }
    svg(WIDTH, y + MARGIN, &analysis.title(), &body)
}

fn columns(parts: impl IntoIterator<Item = String>) -> String {
    parts
        .into_iter()
        .enumerate()
        .map(|(index, part)| moved(index * COLUMN, 0, &part))
        .collect::<Vec<_>>()
        .concat()
}

fn faint() -> String {
    format!("fill=\"{}\"", palette::FAINT_INK)
}

fn header(analysis: &Analysis) -> String {
    text(EDGE, 22, "font-size=\"22\" font-weight=\"700\"", analysis.title())
        + &text(EDGE, 43, &faint(), analysis.subtitle())
}

fn overview(analysis: &Analysis, top: usize) -> String {
    let titled = |title: &str, body: &str| text(EDGE, 19, HEADING, title) + &moved(0, 30, body);
    let chosen = analysis.why.as_ref().map(|why| why.chosen.drop);
    let now = board::draw(&analysis.position, Some(analysis.best().drop), chosen);
    let finish = analysis
        .finish
        .as_ref()
        .map(|finish| titled(&finish.title(), &board::draw(&finish.position, None, None)));
    columns(
        [titled(&analysis.board_title(), &now), titled("Best drops", &table(analysis, top))]
            .into_iter()
            .chain(finish),
    )
}

fn table(analysis: &Analysis, top: usize) -> String {
    let row = |index: usize, [drop, score, chances, line]: [String; 4], style: &str| {
        let (y, right) = (12 + index * LINE, format!("text-anchor=\"end\" {style}"));
        text(EDGE, y, &format!("font-weight=\"600\" {style}"), drop)
            + &text(108, y, &right, score)
            + &text(170, y, &right, chances)
            + &text(182, y, &format!("font-size=\"12\" {}", faint()), line)
    };
    let mut table = row(0, ["Drop", "Score", "Chances", "Then"].map(str::to_owned), &faint());
    for (index, candidate) in analysis.drops.iter().take(top.min(MOST_ROWS)).enumerate() {
        let mut names = candidate.line.names().take(PLIES_SHOWN);
        let (drop, score) = (names.next().unwrap_or_default(), candidate.score);
        let then = names.collect::<Vec<_>>().join(" ");
        table += &row(
            index + 1,
            [drop, score.to_string(), format!("{:.0}%", score.chances()), then],
            "",
        );
    }
    table
}

fn why(why: &Why) -> (usize, String) {
    let facts = why.facts.iter().map(|fact| format!("• {}", fact.text));
    let sentences =
        std::iter::once(why.summary.clone()).chain(facts).chain([format!("Line: {}", why.line())]);
    let lines: Vec<String> =
        sentences.flat_map(|sentence| wrapped(&sentence, LINE_CHARACTERS)).collect();
    let mut band = text(EDGE, 14, HEADING, why.title());
    for (index, line) in lines.iter().enumerate() {
        band += &text(EDGE, 14 + (index + 1) * LINE, "", line);
    }
    ((lines.len() + 1) * LINE + MARGIN, band)
}
