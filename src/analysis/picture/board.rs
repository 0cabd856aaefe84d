//! A board with its men, seen from White's side.

use maud::{Markup, html};
use shakmaty::{File, Move, Piece, Rank, Square};

use super::{moved, palette};
use crate::analysis::continuation::drop_name;
use crate::rules::Position;

pub(super) const SQUARE: usize = 40;
/// The strip for the coordinates, on the left and below.
pub(super) const EDGE: usize = 16;
pub(in crate::analysis) const SIDE: usize = EDGE + 8 * SQUARE;

/// The position, with the best drop in a ring, and the drop that was made in a square frame.
pub(in crate::analysis) fn draw(
    position: &Position,
    best: Option<Move>,
    made: Option<Move>,
) -> Markup {
    let dropped = |drop: Move| drop.role().of(position.turn());
    let best = best.filter(|&best| Some(best) != made);
    grid(|square| {
        let [best, made] = [best, made].map(|drop| drop.filter(|drop| drop.to() == square));
        html! {
            (tile(if square.is_light() { palette::LIGHT_SQUARE } else { palette::DARK_SQUARE }))
            @if made.is_some() {
                path d="M1.5 1.5h37v37h-37z" fill="none" stroke=(palette::WORSE) stroke-width="3" {}
            }
            @if best.is_some() { (ring(palette::BETTER, palette::BETTER_TINT)) }
            @if let Some(piece) = position.board().piece_at(square).or(made.map(dropped)) {
                (man(piece, SQUARE))
            } @else if let Some(best) = best {
                (moved(5, 4, &man(dropped(best), SQUARE - 10)))
            }
        }
    })
}

/// As in `Best: N@f3 (ring), not N@a1 (frame)`.
pub(in crate::analysis) fn marks_legend(best: Move, made: Option<Move>) -> String {
    match made {
        Some(made) if made == best => format!("Best: {} (frame)", drop_name(best)),
        Some(made) => format!("Best: {} (ring), not {} (frame)", drop_name(best), drop_name(made)),
        None => format!("Best: {} (ring)", drop_name(best)),
    }
}

/// Lays out what `cell` draws for each square, and adds the coordinates.
pub(super) fn grid(cell: impl Fn(Square) -> Markup) -> Markup {
    html! {
        @for at in Square::ALL { (moved(left(at.file()), top(at.rank()), &cell(at))) }
        g font-size="11" text-anchor="middle" fill=(palette::FAINT_INK) {
            @for file in File::ALL { text x=(left(file) + SQUARE / 2) y=(SIDE - 3) { (file) } }
            @for rank in Rank::ALL { text x=(EDGE / 2 - 1) y=(top(rank) + 24) { (rank) } }
        }
    }
}

fn left(file: File) -> usize {
    EDGE + SQUARE * file.to_usize()
}

fn top(rank: Rank) -> usize {
    SQUARE * (7 - rank.to_usize())
}

pub(super) fn tile(colour: &str) -> Markup {
    html! { rect width=(SQUARE) height=(SQUARE) fill=(colour) shape-rendering="crispEdges" {} }
}

pub(super) fn ring(colour: &str, fill: &str) -> Markup {
    html! { circle cx="20" cy="20" r="18" fill=(fill) stroke=(colour) stroke-width="3" {} }
}

pub(super) fn man(piece: Piece, size: usize) -> Markup {
    let symbol = format!("#{}{}", piece.color.char(), piece.role.upper_char());
    html! { use href=(symbol) width=(size) height=(size) {} }
}
