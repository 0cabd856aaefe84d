//! What plots are drawn with.

use maud::{Markup, html};
use tabiya_analysis::tenths;

use super::svg;

/// Two fit side by side, and one is still legible on a phone.
pub const WIDTH: usize = 480;
/// The height of a labelled bar.
pub const ROW: f64 = 42.0;
/// Where it starts and may end.
pub const ROW_ACROSS: [f64; 2] = [18.0, WIDTH as f64 - 18.0];

/// Turns values into coordinates. Those beyond its ends stay at them.
#[derive(Clone, Copy)]
pub struct Scale {
    /// The least and the most.
    pub values: [f64; 2],
    /// Where those two are.
    pub coordinates: [f64; 2],
}

impl Scale {
    /// The coordinate of a value.
    pub fn at(self, value: f64) -> f64 {
        let ([least, most], [from, to]) = (self.values, self.coordinates);
        tenths(from + (to - from) * ((value - least) / (most - least)).clamp(0.0, 1.0))
    }

    /// Five values, from end to end.
    pub fn ticks(self) -> [f64; 5] {
        let [least, most] = self.values;
        [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| least + share * (most - least))
    }
}

/// A figure with its caption.
pub fn plot(height: usize, caption: &str, body: &Markup) -> Markup {
    html! { figure { (svg(WIDTH, height, caption, body)) figcaption { (caption) } } }
}

/// A straight one, between two points.
pub fn line([x1, y1]: [f64; 2], [x2, y2]: [f64; 2], colour: &str, width: u32) -> Markup {
    html! { line x1=(x1) y1=(y1) x2=(x2) y2=(y2) stroke=(colour) stroke-width=(width) {} }
}

/// A white outline keeps the grid out of the letters.
pub fn label(x: f64, top: f64, anchor: &str, text: &str) -> Markup {
    html! {
        text x=(x) y=(top + 15.0) text-anchor=(anchor) stroke="#fff" stroke-width="6"
            paint-order="stroke" { (text) }
    }
}
