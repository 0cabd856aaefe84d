//! What was measured, written for a terminal and for a browser.

mod even;
mod study;

pub use even::document as even_openings;
pub use study::document as study;

use tabiya_analysis::estimate::Estimate;
use tabiya_report::Document;
use tabiya_report::document::{paragraph, text_only};
use tabiya_rules::notation::names;

pub(super) fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// As in `54.2% ± 3.1`.
pub(super) fn score(Estimate { value, margin }: Estimate) -> String {
    format!("{:.1}% ± {:.1}", 100.0 * value, 100.0 * margin)
}

fn answer(white_score: Estimate) -> String {
    let edge = white_score.edge().map(|side| format!("{} has the edge", names::side(side)));
    edge.unwrap_or_else(|| "no edge shown".to_owned())
}

fn warning(text: &str) -> Document {
    text_only("\n".to_owned()) + paragraph(text)
}

fn borrowed_network_warning(games: &[&str]) -> Document {
    if games.is_empty() {
        return Document::default();
    }
    warning(&format!(
        "A network trained for other rules placed the men in {}, so even a clear result may be far \
         off. Run `tabiya learn` on the rule file, and measure again.",
        names::listed(games, "and")
    ))
}
