//! The games' result as a page of its own: no script, and nothing fetched.

use maud::{Markup, html};
use tabiya_referee::stats::{Sheet, Tally};
use tabiya_report::document::styled_page;

const STYLE: &str = include_str!("page.css");

pub(super) fn page(tally: &Tally, event: Option<&str>) -> Markup {
    let (standings, summary) = (tally.standings(), tally.summary());
    let title = event.unwrap_or(if summary.is_some() { "Match" } else { "Tournament" });
    let remarks = summary.map_or_else(|| standings.remarks().join("\n"), |it| it.to_string());
    let body = html! {
        h1 { (title) }
        @for sheet in standings.sheets() { (table(&sheet)) }
        pre { (remarks) }
        p { "Elo is logistic, and counted from the average. The margins are at 95%." }
    };
    styled_page(title, STYLE, &body)
}

fn table(sheet: &Sheet) -> Markup {
    html! {
        h2 { (sheet.title) }
        div {
            table {
                tr {
                    @for (column, name) in sheet.head.iter().enumerate() {
                        th.words[sheet.holds_words(column)] { (name) }
                    }
                }
                @for row in &sheet.rows {
                    tr {
                        @for (column, cell) in row.iter().enumerate() {
                            td.words[sheet.holds_words(column)] { (cell) }
                        }
                    }
                }
            }
        }
    }
}
