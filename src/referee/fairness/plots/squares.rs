//! Heat maps of where the men go.

use maud::{Markup, html};
use shakmaty::{Color, Piece};
use tabiya_report::document::figure;
use tabiya_report::picture::{board, palette};
use tabiya_rules::notation::names;

use crate::fairness::setups::Squares;

/// The least percentage of each shade, from the brightest. One more shade takes the rest.
const SHADE_LIMITS: [f64; palette::HEAT.len() - 1] = [50.0, 30.0, 20.0, 10.0, 5.0, 2.0];

/// A row of boards for each side.
pub(in crate::fairness) fn squares(squares: &Squares) -> Markup {
    html! { @for color in Color::ALL {
        div.gallery { @for role in squares.roles() { (heat_map(squares, role.of(color))) } }
    } }
}

fn heat_map(squares: &Squares, piece: Piece) -> Markup {
    let cell = |square| {
        let percentage = 100.0 * squares.share(piece, square);
        let shade = &palette::HEAT[SHADE_LIMITS.partition_point(|&least| percentage < least)];
        html! { @if percentage > 0.0 {
            (board::tile(shade.rgb))
            text x="20" y="26" text-anchor="middle" font-size="17" fill=(shade.ink()) {
                @if percentage < 1.0 { "<1" } @else { (percentage.round()) }
            }
        } @else {
            (board::tile(if square.is_light() { palette::REFUSED_SQUARE } else { palette::TAKEN_SQUARE }))
        } }
    };
    figure(&format!("{} {}", names::side(piece.color), names::role(piece.role)), &board::grid(cell))
}
