//! Boards and heat maps as SVG. Each function gives a fragment that starts at the origin.

pub mod board;
pub mod chart;
pub(crate) mod heat;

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

/// Colours that stay apart under every common kind of colour blindness.
pub mod palette {
    use tabiya_analysis::Verdict;
    use tabiya_analysis::heat::SHADES;

    /// Text and lines.
    pub const INK: &str = "#22252a";
    /// Labels and axes.
    pub const FAINT_INK: &str = "#666c75";
    pub(super) const LIGHT_SQUARE: &str = "#efe2c8";
    pub(super) const DARK_SQUARE: &str = "#b99b74";
    /// A square that takes no drop.
    pub const REFUSED_SQUARE: &str = "#f1f1f1";
    pub(super) const REFUSED_CROSS: &str = "#b4b7bc";
    /// A square with a man on it.
    pub const TAKEN_SQUARE: &str = "#d9dbde";
    /// The better choice, or a sound result.
    pub const BETTER: &str = "#0072b2";
    /// The area around it.
    pub const BETTER_TINT: &str = "#cfe8f7";
    /// An error, or an edge.
    pub const WORSE: &str = "#d55e00";

    /// One step of the heat scale.
    pub struct Shade {
        /// As CSS writes it.
        pub rgb: &'static str,
        /// The nearest of a terminal's 256 colours.
        pub ansi: u8,
        /// Whether it needs white text.
        pub is_dark: bool,
    }

    impl Shade {
        /// The colour of text on it.
        pub fn ink(&self) -> &'static str {
            if self.is_dark { "#fff" } else { INK }
        }
    }

    /// Steps along viridis, best first. They get steadily darker, so they also read in grey.
    pub const HEAT: [Shade; SHADES] = [
        Shade { rgb: "#fde725", ansi: 226, is_dark: false },
        Shade { rgb: "#90d743", ansi: 149, is_dark: false },
        Shade { rgb: "#35b779", ansi: 72, is_dark: false },
        Shade { rgb: "#21858c", ansi: 30, is_dark: true },
        Shade { rgb: "#31608e", ansi: 24, is_dark: true },
        Shade { rgb: "#443983", ansi: 18, is_dark: true },
        Shade { rgb: "#440154", ansi: 53, is_dark: true },
    ];

    /// A verdict's colour, and that of the text on it. The worse it is, the darker.
    pub(crate) fn verdict(verdict: Verdict) -> (&'static str, &'static str) {
        match verdict {
            Verdict::Inaccuracy => ("#f0e442", INK),
            Verdict::Mistake => ("#e69f00", INK),
            Verdict::Blunder => ("#a82a00", "#fff"),
        }
    }
}
