//! Boards, heat maps and graphs as SVG. Each function gives a fragment that starts at the origin.

pub mod board;
pub(super) mod graph;
pub(super) mod heat;
pub mod palette;
pub mod poster;

use maud::{Markup, html};

/// An invisible `<svg>` of twelve symbols for `<use href="#wK"/>`: `wK` to `wP` and `bK` to `bP`.
pub const PIECES: &str = include_str!("pieces.svg");

/// Makes a picture of a fragment. Its pieces show if [`PIECES`] is somewhere in the same document.
pub fn svg(width: usize, height: usize, label: &str, body: &Markup) -> Markup {
    html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
            viewBox={ "0 0 " (width) " " (height) } role="img" aria-label=(label)
            font-family="system-ui, 'Segoe UI', Helvetica, Arial, sans-serif" font-size="13"
            fill=(palette::INK) { (body) }
    }
}

fn moved(x: usize, y: usize, body: &Markup) -> Markup {
    html! { g transform={ "translate(" (x) " " (y) ")" } { (body) } "\n" }
}
