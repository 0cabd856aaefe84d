//! Pictures with a row for each rule set and amount of thinking.

use maud::{Markup, html};
use tabiya_report::picture::palette;

use super::{GRID, Scale, WIDTH, figure, interval, line, tick_label};
use crate::fairness::measure::{Measure, Results};
use crate::fairness::report::{percent, score};
use crate::fairness::study::Study;

const ROW: f64 = 42.0;
const ACROSS: [f64; 2] = [18.0, WIDTH as f64 - 18.0];
/// Below the rows, for the axis.
const FOOT: usize = 26;
/// A narrower part of a bar has no room for its figure.
const NARROWEST_LABEL: f64 = 0.08;

pub(in crate::fairness) fn scores(study: &Study) -> Markup {
    let across = Scale::of_scores(study.levels().map(|it| it.1.results.score()), ACROSS);
    let caption = "White's score with its 95% interval, orange where an edge is shown";
    rows(study, across, caption, |level, top| {
        let estimate = level.results.score();
        html! {
            (label(ACROSS[1], top, "end", &score(estimate)))
            (interval(estimate, |value| [across.at(value), top + 28.0]))
        }
    })
}

pub(in crate::fairness) fn results(study: &Study) -> Markup {
    let across = Scale { values: [0.0, 1.0], coordinates: ACROSS };
    rows(study, across, "White's wins, draws and Black's wins", |level, top| {
        let Results { white_wins, draws, black_wins, .. } = level.results;
        let parts = [
            (0.0, white_wins, "#fff", palette::INK),
            (white_wins, draws, "#b4b7bc", palette::INK),
            (white_wins + draws, black_wins, palette::INK, "#fff"),
        ];
        html! { @for (start, share, fill, ink) in parts {
            rect x=(across.at(start)) y=(top + 20.0) width=(across.at(share) - ACROSS[0]) height="17"
                fill=(fill) stroke=(palette::FAINT_INK) {}
            @if share >= NARROWEST_LABEL {
                text x=(across.at(start + share / 2.0)) y=(top + 33.0) text-anchor="middle" fill=(ink) {
                    (percent(share))
                }
            }
        } }
    })
}

fn rows(
    study: &Study,
    across: Scale,
    caption: &str,
    draw: impl Fn(&Measure, f64) -> Markup,
) -> Markup {
    let bottom = ROW * study.levels().count() as f64;
    let body = html! {
        @for (place, tick) in across.ticks().into_iter().enumerate() {
            @let (x, colour) = (across.at(tick), if place == 2 { palette::FAINT_INK } else { GRID });
            (line([x, 0.0], [x, bottom + 4.0], colour, 1))
            (tick_label(x, bottom + 19.0, "middle", &percent(tick)))
        }
        @for (row, (set, level)) in study.levels().enumerate() {
            @let top = ROW * row as f64;
            (label(ACROSS[0], top, "start", &format!("{}, {}", set.name, level.thinking)))
            (draw(level, top))
        }
    };
    figure(bottom as usize + FOOT, caption, &body)
}

/// A white outline keeps the grid out of the letters.
fn label(x: f64, top: f64, anchor: &str, text: &str) -> Markup {
    html! {
        text x=(x) y=(top + 15.0) text-anchor=(anchor) stroke="#fff" stroke-width="6"
            paint-order="stroke" { (text) }
    }
}
