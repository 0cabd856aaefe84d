//! The review of one game.

use maud::html;
use shakmaty::Color;
use tabiya_analysis::verdict::Tally;
use tabiya_analysis::words::percent;
use tabiya_analysis::{Review, Turn, player_name};
use tabiya_rules::notation::pgn::Record;

use super::document::{Document, folded, heading, html_only, note, paragraph, table};
use super::why;
use crate::picture::graph;

pub(super) fn document(number: usize, record: &Record, review: &Review) -> Document {
    let known = ["Event", "Site", "Date"].into_iter().filter_map(|name| record.tag(name));
    let occasion: Vec<&str> = known.filter(|value| value.contains(char::is_alphanumeric)).collect();
    let phases =
        [("drops", review.placing, review.total_drops), ("play", review.play, review.total_moves)];
    let tallies =
        phases.into_iter().filter(|&(.., turns)| turns > 0).flat_map(|(phase, both, _)| {
            [(format!("White, {phase}"), both.white), (format!("Black, {phase}"), both.black)]
        });
    let anchor = format!("game-{number}");
    let graph = html! { figure {
        (graph::draw(review, &anchor))
        figcaption { "White's winning chances after each turn, by move number" }
    } };
    let rows = review.turns().map(|turn| row(record, turn));
    let turns = table(["Turn", ">For White", ">Lost", ">Depth", "Best", "Comment"], rows);
    heading(&title(number, record))
        + html_only(note(&occasion.join(", ")).html)
        + paragraph(&review.decided.text)
        + accuracies(tallies)
        + html_only(graph)
        + folded("Every turn", turns)
        + review.turns().filter_map(|turn| why::error(turn, &anchor)).collect()
}

pub(super) fn accuracies(tallies: impl IntoIterator<Item = (String, Tally)>) -> Document {
    let rows = tallies.into_iter().map(|(name, tally)| {
        let [turns, inaccuracies, mistakes, blunders] =
            [tally.counted, tally.inaccuracies, tally.mistakes, tally.blunders]
                .map(|n| n.to_string());
        [name, percent(tally.accuracy), turns, inaccuracies, mistakes, blunders]
    });
    table(["", ">Accuracy", ">Over turns", ">Inaccuracies ?!", ">Mistakes ?", ">Blunders ??"], rows)
}

fn row(record: &Record, turn: &Turn) -> [String; 6] {
    let (played, best) = (&turn.judgement.played, &turn.judgement.best);
    let best = match played.tied {
        _ if played.mv == best.mv => String::new(),
        true => format!("= {}", best.name()),
        false => best.name(),
    };
    let comment = record.annotations.get(turn.ply - 1).and_then(super::pgn::users_words);
    let (lost, depth) = (format!("{:.1}", played.cost.chances), turn.judgement.depth.to_string());
    [turn.label(), turn.white_score.to_string(), lost, depth, best, comment.unwrap_or_default()]
}

/// As in `Game 2: Réti - Lasker, 1-0 (equinox)`.
fn title(number: usize, record: &Record) -> String {
    let [white, black] = Color::ALL.map(|side| player_name(record, side));
    let result = record.result.map(|result| format!(", {result}")).unwrap_or_default();
    format!("Game {number}: {white} - {black}{result} ({})", record.game.rules())
}
