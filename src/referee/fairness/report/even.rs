//! The report on a book of even openings.

use maud::html;
use tabiya_analysis::words::counted;
use tabiya_report::Document;
use tabiya_report::document::{bullets, figure, heading, html_only, paragraph, table};
use tabiya_report::picture::board;

use super::{answer, borrowed_network_warning, percent, score};
use crate::fairness::even::{Checked, Opening};
use crate::fairness::plots;

/// So many of the most even openings are drawn.
const BOARDS: usize = 12;

pub fn document(book: &Checked) -> Document {
    let Checked { results, name, thinking, openings, candidates, .. } = book;
    let (games, estimate) = (counted(results.games, "game"), results.score());
    let mut summary = format!(
        "From {} of {name}, White scores {} in {games} at {thinking}, with {} drawn: {}.",
        counted(openings.len(), "opening"),
        score(estimate),
        percent(results.draws),
        answer(estimate),
    );
    if estimate.edge().is_some() {
        summary +=
            " So this book is not level: more --games or other --drops may find one that is.";
    } else if openings.len() < book.wanted {
        summary += " No more were level: another number of --drops may give more.";
    }
    let row = |Opening { drops, score, expected, games, white_points, .. }: &Opening| {
        [drops.clone(), score.to_string(), percent(*expected), format!("{white_points}/{games}")]
    };
    let boards = html! { div.gallery { @for opening in openings.iter().take(BOARDS) {
        (figure(&opening.drops, &board::plain(opening.game.position())))
    } } };
    let method = format!(
        "The engine scored {candidates} openings. A trial of {games} showed what its scores \
         are worth to White, and the openings expected to be nearest to 50% were kept. The score \
         above is from as many fresh games, and ± is a 95% interval. It holds for the book as a \
         whole: one opening's few games say little."
    );
    paragraph(&summary)
        + borrowed_network_warning(book.borrowed_network.then_some(name.as_str()).as_slice())
        + html_only(boards)
        + table(["Opening", ">Engine", ">Expected", ">White's points"], openings.iter().map(row))
        + heading("Method")
        + paragraph(&method)
        + html_only(plots::trial(&book.trial))
        + bullets(&[&book.method, &format!("seed {}", book.seed)])
}
