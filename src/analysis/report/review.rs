//! The review of one game.

use maud::html;

use super::analysis::{PLIES_SHOWN, reasons};
use super::document::{
    Document, beside, figure, folded, heading, html_only, note, paragraph, table,
};
use crate::analysis::Review;
use crate::analysis::continuation::drop_name;
use crate::analysis::picture::{board, graph, palette};
use crate::analysis::review::{JudgedDrop, Verdict};
use crate::analysis::why::Why;
use crate::notation::names;
use crate::notation::pgn::Record;

pub(super) fn document(number: usize, record: &Record, review: &Review) -> Document {
    let known = ["Event", "Site", "Date"].into_iter().filter_map(|name| record.tag(name));
    let occasion: Vec<&str> = known.filter(|value| value.contains(char::is_alphanumeric)).collect();
    let tallies = [("White", review.white), ("Black", review.black)].map(|(side, tally)| {
        let [inaccuracies, mistakes, blunders] =
            [tally.inaccuracies, tally.mistakes, tally.blunders].map(|count| count.to_string());
        [side.to_owned(), tally.accuracy_label(), inaccuracies, mistakes, blunders]
    });
    let anchor = format!("game-{number}");
    let graph = html! { figure {
        (graph::draw(review, &anchor))
        figcaption { "White's winning chances after each drop, by move number" }
    } };
    let rows = review.drops.iter().map(|drop| {
        let lost = format!("{:.1}", drop.played.cost.chances);
        let comment = record.annotations.get(drop.ply - 1).and_then(|notes| notes.comment.clone());
        let (score, best) = (drop.white_score.to_string(), drop_name(drop.best.drop));
        [drop.label(), score, lost, best, comment.unwrap_or_default()]
    });
    let errors = review.turning_points();
    heading(&title(number, record))
        + html_only(note(&occasion.join(", ")).html)
        + paragraph(&review.headline())
        + table(["", ">Accuracy", ">Inaccuracies ?!", ">Mistakes ?", ">Blunders ??"], tallies)
        + html_only(graph)
        + folded("Every drop", table(["Drop", ">For White", ">Lost", "Best", "Comment"], rows))
        + errors.map(|(drop, verdict, why)| turning_point(drop, verdict, why, &anchor)).collect()
}

/// As in `Game 2: Réti - Lasker, 1-0 (equinox)`.
fn title(number: usize, record: &Record) -> String {
    let [white, black] = ["White", "Black"].map(|side| {
        let name = record.tag(side).filter(|name| !matches!(name.trim(), "" | "?"));
        names::excerpt(name.unwrap_or(side))
    });
    let result = record.result.map(|result| format!(", {result}")).unwrap_or_default();
    format!("Game {number}: {white} - {black}{result} ({})", record.game.variant())
}

fn turning_point(drop: &JudgedDrop, verdict: Verdict, why: &Why, anchor: &str) -> Document {
    let (best, played) = (drop.best.drop, Some(drop.played.drop));
    let (fill, ink) = palette::verdict(verdict);
    let html = html! { h3 id={ (anchor) "-" (drop.ply) } {
        (drop.label())
        span.verdict style={ "background:" (fill) ";color:" (ink) } { (verdict.name()) }
    } };
    let title = Document { text: format!("\n{} {}\n", drop.label(), verdict.name()), html };
    let better = paragraph(&format!("Better: {}", drop.best.line.shortened(PLIES_SHOWN)));
    let drawn = board::draw(&drop.position, Some(best), played);
    beside(&figure(&board::marks_legend(best, played), &drawn), title + reasons(why) + better)
}
