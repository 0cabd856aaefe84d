//! Boards, heat maps and graphs as SVG. Each function gives a fragment that starts at the origin.

pub(super) mod board;
pub(super) mod graph;
pub(super) mod heat;
pub(super) mod palette;
pub(super) mod poster;

use std::fmt::Display;

/// An invisible `<svg>` of twelve symbols for `<use href="#wK"/>`: `wK` to `wP` and `bK` to `bP`.
pub(crate) const PIECES: &str = include_str!("pieces.svg");

/// Makes a picture of a fragment. Its pieces show if [`PIECES`] is somewhere in the same document.
pub(super) fn svg(width: usize, height: usize, label: &str, body: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"{}\" \
         font-family=\"system-ui, 'Segoe UI', Helvetica, Arial, sans-serif\" font-size=\"13\" \
         fill=\"{}\">{body}</svg>\n",
        escaped(label),
        palette::INK
    )
}

fn moved(x: usize, y: usize, body: &str) -> String {
    format!("<g transform=\"translate({x} {y})\">{body}</g>\n")
}

fn text(x: impl Display, y: impl Display, attributes: &str, content: impl Display) -> String {
    format!("<text x=\"{x}\" y=\"{y}\" {attributes}>{}</text>", escaped(content))
}

fn tooltip(content: &str, body: &str) -> String {
    format!("<g><title>{}</title>{body}</g>", escaped(content))
}

/// Text that stays text in SVG and HTML, between tags or in an attribute.
pub(super) fn escaped(text: impl Display) -> String {
    let mut safe = String::new();
    for c in text.to_string().chars() {
        match c {
            '&' => safe += "&amp;",
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            '"' => safe += "&quot;",
            _ if c.is_control() => safe.push(' '),
            _ => safe.push(c),
        }
    }
    safe
}
