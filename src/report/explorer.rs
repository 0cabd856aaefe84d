//! What was played in a position, and how it scored.

use std::io::{self, Write};

use tabiya_analysis::words::{counted, percent};
use tabiya_analysis::{Branch, Explored};
use tabiya_rules::notation::{diagram, fen, move_label};

use super::document::{Document, Table, beside, figure, html_only, note, paragraph, text_only};
use crate::picture::board;

const TITLE: &str = "Explorer";

/// Writes text or a page row by row, since a deep tree has a row for most plies of every game.
pub fn write(explored: &Explored, is_html: bool, out: &mut dyn Write) -> io::Result<()> {
    let Explored { variant, position, results, .. } = explored;
    let mut account = format!(
        "Reached in {} of {} of {variant}.",
        results.games,
        counted(explored.games_read, "game")
    );
    if let Some(score) = results.white_score() {
        account = format!("{account} White scored {score:.0}%.");
    }
    if explored.other_variants > 0 {
        let others = counted(explored.other_variants, "game");
        account = format!("{account} Left out, as of another variant: {others}.");
    }
    let headings = ["Played", ">Games", ">1-0", ">Draws", ">0-1", ">White's score"];
    let table = || Table::new(&headings, Vec::new());
    let played = (!explored.next.is_empty()).then(table);
    let head = played.as_ref().map(|_| html_only(Document::from(table()).html));
    let words = note(&fen(position)) + paragraph(&account) + head.unwrap_or_default();
    let document =
        text_only(diagram(position) + "\n") + beside(&figure("", &board::plain(position)), words);
    match played {
        None if is_html => write!(out, "{}", document.page(TITLE)),
        None => write!(out, "{}", document.text),
        Some(table) if is_html => {
            let page = document.page(TITLE);
            let (start, end) = page.split_at(page.rfind("</table>").expect("it has the table"));
            write!(out, "{start}")?;
            rows(explored).try_for_each(|row| write!(out, "{}", table.html_row(&row).0))?;
            write!(out, "{end}")
        }
        Some(table) => {
            writeln!(out, "{}", document.text)?;
            table.lines(|| rows(explored)).try_for_each(|line| writeln!(out, "{line}"))
        }
    }
}

/// Each is followed by those that follow it, further indented.
fn rows(explored: &Explored) -> impl Iterator<Item = Vec<String>> {
    let mut path = vec![(explored.position.clone(), explored.next.iter())];
    std::iter::from_fn(move || {
        while path.last()?.1.len() == 0 {
            path.pop();
        }
        let indent = "· ".repeat(path.len() - 1);
        let (position, branches) = path.last_mut()?;
        let Branch { mv, san, results, next } = branches.next()?;
        let mut row = vec![format!("{indent}{} {san}", move_label(position))];
        let counts = [results.games, results.white, results.draws, results.black];
        row.extend(counts.map(|count| count.to_string()));
        row.push(percent(results.white_score()));
        let after = position.after(*mv);
        path.push((after, next.iter()));
        Some(row)
    })
}
