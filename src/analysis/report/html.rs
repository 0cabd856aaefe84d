//! Self-contained pages: no script, and nothing fetched.

use std::io::{self, Write};

use super::game_title;
use crate::analysis::continuation::drop_name;
use crate::analysis::picture::{PIECES, board, escaped, graph, heat, palette, svg};
use crate::analysis::review::{JudgedDrop, Verdict};
use crate::analysis::why::Why;
use crate::analysis::{Analysis, Review};
use crate::notation::fen;
use crate::notation::pgn::Record;

const STYLE: &str = include_str!("page.css");
/// These wrap, and are set to the left.
const PROSE_COLUMNS: [&str; 2] = ["Line", "Comment"];
const PLIES_SHOWN: usize = 10;

pub(super) fn begin(out: &mut dyn Write, title: &str) -> io::Result<()> {
    let title = escaped(title);
    writeln!(
        out,
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n{PIECES}<main>\n<h1>{title}</h1>"
    )
}

pub(super) fn end(out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "</main>\n</body>\n</html>")
}

pub(super) fn write_analysis(
    out: &mut dyn Write,
    analysis: &Analysis,
    top: usize,
) -> io::Result<()> {
    begin(out, &analysis.title())?;
    writeln!(out, "{}", faint(&analysis.subtitle()))?;
    let chosen = analysis.why.as_ref().map(|why| why.chosen.drop);
    let now = board::draw(&analysis.position, Some(analysis.best().drop), chosen);
    let rows = analysis.drops.iter().take(top).map(|candidate| {
        let (score, line) = (candidate.score, candidate.line.shortened(PLIES_SHOWN));
        [
            drop_name(candidate.drop),
            score.to_string(),
            format!("{:.1}%", score.chances()),
            line.to_string(),
        ]
    });
    let ranking = table(["Drop", "Score", "Chances", "Line"], rows);
    writeln!(
        out,
        "<div class=\"row\">{}<div>{ranking}</div></div>",
        figure(&analysis.board_title(), &now)
    )?;
    if let Some(why) = &analysis.why {
        writeln!(out, "<h2>{}</h2>\n{}", why.title(), reasons(why))?;
    }

    writeln!(out, "<h2>Where each piece belongs</h2>")?;
    writeln!(
        out,
        "{}<div class=\"row\">",
        svg(heat::LEGEND_WIDTH, heat::LEGEND_HEIGHT, "Legend", &heat::legend())
    )?;
    for map in &analysis.heat_maps {
        write!(
            out,
            "{}",
            svg(board::SIDE, heat::HEIGHT, &map.caption(), &heat::draw(analysis, map))
        )?;
    }
    writeln!(out, "</div>")?;

    if let Some(finish) = &analysis.finish {
        let figure = figure(&finish.title(), &board::draw(&finish.position, None, None));
        let (drops, fen) = (&finish.drops, faint(&fen(&finish.position)));
        writeln!(
            out,
            "<h2>Where the best line leads</h2>\n<div class=\"row\">{figure}<div><p>{drops}</p>{fen}</div></div>"
        )?;
    }
    end(out)
}

pub(super) fn write_review(
    out: &mut dyn Write,
    number: usize,
    record: &Record,
    review: &Review,
) -> io::Result<()> {
    writeln!(out, "<h2>{}</h2>", escaped(game_title(number, record)))?;
    let known = ["Event", "Site", "Date"].into_iter().filter_map(|name| record.tag(name));
    let occasion: Vec<&str> = known.filter(|value| value.contains(char::is_alphanumeric)).collect();
    writeln!(out, "{}<p>{}</p>", faint(&occasion.join(", ")), escaped(review.headline()))?;
    let tallies = [("White", review.white), ("Black", review.black)].map(|(side, tally)| {
        let [inaccuracies, mistakes, blunders] =
            [tally.inaccuracies, tally.mistakes, tally.blunders].map(|count| count.to_string());
        [side.to_owned(), tally.accuracy_label(), inaccuracies, mistakes, blunders]
    });
    writeln!(
        out,
        "{}",
        table(["Side", "Accuracy", "Inaccuracies ?!", "Mistakes ?", "Blunders ??"], tallies)
    )?;

    let anchor = format!("game-{number}");
    let graph = graph::draw(review, &anchor);
    writeln!(
        out,
        "<figure>{graph}<figcaption>White's winning chances after each drop, by move number</figcaption></figure>"
    )?;
    writeln!(
        out,
        "<details><summary>Every drop</summary>{}</details>",
        every_drop(record, review)
    )?;
    for (drop, verdict, why) in review.turning_points() {
        let note = comment(record, drop)
            .map(|text| faint(&format!("Comment: {text}")))
            .unwrap_or_default();
        let (figure, account) = turning_point(drop, verdict, why);
        writeln!(
            out,
            "<div class=\"row\" id=\"{anchor}-{}\">{figure}<div>{account}{note}</div></div>",
            drop.ply
        )?;
    }
    Ok(())
}

pub(super) fn write_problem(out: &mut dyn Write, note: &str) -> io::Result<()> {
    writeln!(out, "<p class=\"problem\">{}</p>", escaped(note))
}

fn every_drop(record: &Record, review: &Review) -> String {
    let rows = review.drops.iter().map(|drop| {
        let lost = format!("{:.1}", drop.played.cost.chances);
        let comment = comment(record, drop).unwrap_or_default().to_owned();
        [drop.label(), drop.white_score.to_string(), lost, drop_name(drop.best.drop), comment]
    });
    table(["Drop", "For White", "Chances lost", "Best", "Comment"], rows)
}

fn comment<'a>(record: &'a Record, drop: &JudgedDrop) -> Option<&'a str> {
    record.annotations.get(drop.ply - 1)?.comment.as_deref()
}

/// The board, and the words beside it.
fn turning_point(drop: &JudgedDrop, verdict: Verdict, why: &Why) -> (String, String) {
    let (best, played) = (drop.best.drop, Some(drop.played.drop));
    let (fill, ink) = palette::verdict(verdict);
    let account = format!(
        "<h3>{} <span class=\"verdict\" style=\"background:{fill};color:{ink}\">{}</span></h3>{}<p>Better: {}</p>",
        drop.label(),
        verdict.name(),
        reasons(why),
        drop.best.line.shortened(PLIES_SHOWN)
    );
    (
        figure(
            &board::marks_legend(best, played),
            &board::draw(&drop.position, Some(best), played),
        ),
        account,
    )
}

fn reasons(why: &Why) -> String {
    let facts: Vec<_> =
        why.facts.iter().map(|fact| format!("<li>{}</li>", escaped(&fact.text))).collect();
    let line = faint(&format!("Line: {}", why.line()));
    format!("<p>{}</p><ul>{}</ul>{line}", escaped(&why.summary), facts.concat())
}

fn figure(caption: &str, board: &str) -> String {
    let picture = svg(board::SIDE, board::SIDE, caption, board);
    format!("<figure>{picture}<figcaption>{}</figcaption></figure>", escaped(caption))
}

fn faint(text: &str) -> String {
    format!("<p class=\"faint\">{}</p>", escaped(text))
}

fn table<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let row = |tag: &str, cells: [&str; N]| {
        let class = |column: usize| {
            if PROSE_COLUMNS.contains(&headings[column]) { " class=\"line\"" } else { "" }
        };
        let cells: [String; N] =
            std::array::from_fn(|at| format!("<{tag}{}>{}</{tag}>", class(at), escaped(cells[at])));
        format!("<tr>{}</tr>\n", cells.concat())
    };
    let body: String =
        rows.into_iter().map(|cells| row("td", cells.each_ref().map(String::as_str))).collect();
    format!("<div class=\"scroll\"><table>{}{body}</table></div>", row("th", headings))
}
