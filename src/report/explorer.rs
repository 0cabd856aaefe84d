//! What was played in a position, and how it scored.

use tabiya_analysis::explorer::{Branch, Explored};
use tabiya_analysis::words::{counted, percent};
use tabiya_rules::Position;
use tabiya_rules::notation::{diagram, fen, move_label};

use super::document::{Document, beside, figure, note, paragraph, table, text_only};
use crate::picture::board;

pub fn document(explored: &Explored) -> Document {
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
    let played =
        (!explored.next.is_empty()).then(|| table(headings, rows(position, &explored.next, 0)));
    let words = note(&fen(position)) + paragraph(&account) + played.unwrap_or_default();
    text_only(diagram(position) + "\n") + beside(&figure("", &board::plain(position)), words)
}

/// Each is followed by those that follow it, further indented.
fn rows(position: &Position, branches: &[Branch], depth: usize) -> Vec<[String; 6]> {
    let with_sequels = |branch: &Branch| {
        let name = format!("{}{} {}", "· ".repeat(depth), move_label(position), branch.san);
        let found = branch.results;
        let [games, white, draws, black] =
            [found.games, found.white, found.draws, found.black].map(|count| count.to_string());
        let row = [name, games, white, draws, black, percent(branch.white_score)];
        std::iter::once(row).chain(rows(&position.after(branch.mv), &branch.next, depth + 1))
    };
    branches.iter().flat_map(with_sequels).collect()
}
