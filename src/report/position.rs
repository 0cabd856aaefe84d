//! The reports on one position: its ranking and heat maps, and why a choice in it was an error.

use maud::{Markup, html};
use shakmaty::{File, Rank, Square};
use tabiya_analysis::heat::{Heat, HeatMap, LEGEND_TITLE, SHADES, cost_label, shade_label};
use tabiya_analysis::words::{capitalised, turn_noun};
use tabiya_analysis::{Analysis, Continuation, Turn, Why};
use tabiya_rules::Position;
use tabiya_rules::notation::{diagram, fen, names};

use super::document::{
    Document, beside, bullets, figure, heading, html_only, note, paragraph, table, text_only,
};
use crate::picture::palette::HEAT;
use crate::picture::{board, heat, palette, svg};

/// Lists the `top` drops or moves. Only the text can be coloured.
pub fn analysis(analysis: &Analysis, top: usize, is_coloured: bool) -> Document {
    let (title, subtitle, position) = (analysis.title(), analysis.subtitle(), &analysis.position);
    let head = Document { text: format!("{title} ({subtitle})\n"), ..note(&subtitle) };
    let why = analysis.why.as_ref().map(|why| {
        heading(&why.title()) + explanation(Document::default(), position, why) + cause_diagram(why)
    });
    let body = ranking(analysis, top) + finish(analysis);
    // The maps are long. What a terminal prints last stays in view, and on a page what comes first.
    let maps = position.is_drop_phase().then(|| heat_maps(analysis, is_coloured));
    let Document { text, html } = maps.unwrap_or_default();
    head + why.unwrap_or_default()
        + text_only(format!("\n{}\n{text}", diagram(position)))
        + body
        + html_only(html)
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
            let drawn = figure(
                "Where the best line might end. It is not advice.",
                &board::plain(&finish.position),
            );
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

pub(super) const PLIES_SHOWN: usize = 6;

/// Under a title: the position in which the choice was made, its cause or first fact, and the words.
fn explanation(title: Document, position: &Position, why: &Why) -> Document {
    let better = (why.chosen.mv != why.best.mv)
        .then(|| note(&format!("Best: {}", why.best.line.shortened(PLIES_SHOWN))));
    let words = title
        + why.cause.iter().map(|cause| paragraph(&cause.text)).collect()
        + paragraph(&why.summary)
        + bullets(why.facts.iter().map(|fact| &fact.text))
        + note(&format!("Line: {}", why.chosen.line.shortened(2 * PLIES_SHOWN)));
    beside(&boards(position, why), words + better.unwrap_or_default())
}

fn boards(position: &Position, why: &Why) -> Markup {
    let (caption, choice) = board::choice(position, why.best.mv, Some(why.chosen.mv));
    let cause = why.cause.as_ref().map(|it| (it.line.clone(), it.squares, &it.arrows));
    let fact = why.facts.first().map(|it| (it.line.shortened(it.at), it.squares, &it.arrows));
    html! {
        (figure(&caption, &choice))
        @if let Some((line, squares, arrows)) = cause.or(fact).filter(|it| !it.0.moves().is_empty()) {
            (figure(&caption_of(&line), &board::draw(line.end().board(), squares, arrows)))
        }
    }
}

/// A terminal's view of the board that the cause speaks of, unless that is just the next position.
fn cause_diagram(why: &Why) -> Document {
    let line = why.cause.as_ref().map(|it| &it.line).filter(|it| it.moves().len() > 1);
    let drawn = line.map(|it| format!("\n{}:\n\n{}\n", caption_of(it), diagram(&it.end())));
    text_only(drawn.unwrap_or_default())
}

fn caption_of(line: &Continuation) -> String {
    if line.moves().len() > PLIES_SHOWN && line.drops() == line.moves().len() {
        format!("One possible setup after {}", line.shortened(1))
    } else {
        format!("After {line}")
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
    Some(explanation(Document { text, html }, &turn.position, why))
}

/// A rank's number and its eight squares.
const MAP_WIDTH: usize = 2 + 8 * 4;

fn heat_maps(analysis: &Analysis, is_coloured: bool) -> Document {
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
            (svg(board::SIDE, heat::HEIGHT, &map.caption(), &heat::heat_map(analysis, map)))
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
