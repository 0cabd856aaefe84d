//! The reports' pictures, as SVG.

mod chart;
mod rows;
mod squares;

pub(super) use chart::{lengths, trend, trial};
pub(super) use rows::{results, scores};
pub(super) use squares::squares;

use maud::{Markup, html};
use tabiya_analysis::estimate::Estimate;
use tabiya_analysis::tenths;
use tabiya_report::picture::{palette, svg};

/// Two fit side by side, and one is still legible on a phone.
const WIDTH: usize = 480;
const GRID: &str = "#dfe1e5";

/// Turns values into coordinates. Those beyond its ends stay at them.
#[derive(Clone, Copy)]
struct Scale {
    values: [f64; 2],
    coordinates: [f64; 2],
}

impl Scale {
    /// For White's score: it has a half in the middle, and room for every interval.
    fn of_scores(scores: impl Iterator<Item = Estimate>, coordinates: [f64; 2]) -> Self {
        let furthest = scores.map(|it| (it.value - 0.5).abs() + it.margin).fold(0.0, f64::max);
        let reach = ((10.0 * furthest).ceil() / 10.0).clamp(0.1, 0.5);
        Self { values: [0.5 - reach, 0.5 + reach], coordinates }
    }

    fn at(self, value: f64) -> f64 {
        let ([least, most], [from, to]) = (self.values, self.coordinates);
        tenths(from + (to - from) * ((value - least) / (most - least)).clamp(0.0, 1.0))
    }

    /// Five values, from end to end.
    fn ticks(self) -> [f64; 5] {
        let [least, most] = self.values;
        [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| least + share * (most - least))
    }
}

fn figure(height: usize, caption: &str, body: &Markup) -> Markup {
    html! { figure { (svg(WIDTH, height, caption, body)) figcaption { (caption) } } }
}

fn line([x1, y1]: [f64; 2], [x2, y2]: [f64; 2], colour: &str, width: u32) -> Markup {
    html! { line x1=(x1) y1=(y1) x2=(x2) y2=(y2) stroke=(colour) stroke-width=(width) {} }
}

fn tick_label(x: f64, y: f64, anchor: &str, text: &str) -> Markup {
    html! { text x=(x) y=(y) text-anchor=(anchor) fill=(palette::FAINT_INK) { (text) } }
}

/// A score's dot on the bar of its interval. `place` gives the point of a score.
fn interval(score: Estimate, place: impl Fn(f64) -> [f64; 2]) -> Markup {
    let colour = if score.edge().is_some() { palette::WORSE } else { palette::BETTER };
    let [x, y] = place(score.value);
    html! {
        (line(place(score.value - score.margin), place(score.value + score.margin), colour, 3))
        circle cx=(x) cy=(y) r="5" fill=(colour) {}
    }
}
