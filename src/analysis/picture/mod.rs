//! Boards, heat maps and graphs as SVG.

/// An invisible `<svg>` of twelve symbols for `<use href="#wK"/>`: `wK` to `wP` and `bK` to `bP`.
pub(crate) const PIECES: &str = include_str!("pieces.svg");
