//! A board with its men, seen from White's side.

use maud::{Markup, html};
use shakmaty::{Bitboard, Board, File, Move, Piece, Rank, Square};
use tabiya_analysis::tenths;
use tabiya_rules::Position;
use tabiya_rules::notation::san;

use super::{moved, palette};

pub(super) const SQUARE: usize = 40;
/// The strip for the coordinates, on the left and below.
pub(super) const EDGE: usize = 16;
pub(crate) const SIDE: usize = EDGE + 8 * SQUARE;

/// The men, with frames around some squares and arrows between others.
pub(crate) fn draw(board: &Board, framed: Bitboard, arrows: &[(Square, Square)]) -> Markup {
    let squares = grid(|square| {
        html! {
            (tile(if square.is_light() { palette::LIGHT_SQUARE } else { palette::DARK_SQUARE }))
            @if framed.contains(square) {
                path d="M1.5 1.5h37v37h-37z" fill="none" stroke=(palette::WORSE) stroke-width="3" {}
            }
            @if let Some(piece) = board.piece_at(square) { (man(piece, SQUARE)) }
        }
    });
    html! { (squares) @for &(from, to) in arrows { (arrow(from, to, palette::WORSE)) } }
}

/// The men, with no marks.
pub fn plain(position: &Position) -> Markup {
    draw(position.board(), Bitboard::EMPTY, &[])
}

/// The position with its best drop or move and any other that was made, and what the marks mean.
pub(crate) fn choice(position: &Position, best: Move, made: Option<Move>) -> (String, Markup) {
    let made = made.filter(|&made| made != best);
    let [best_mark, made_mark] = if best.is_put() { ["ring", "frame"] } else { ["blue", "orange"] };
    let other = made.map(|made| format!(", not {} ({made_mark})", san(position, made)));
    let caption =
        format!("Best: {} ({best_mark}){}", san(position, best), other.unwrap_or_default());

    let dropped = |drop: Move| drop.role().of(position.turn());
    let (mut board, mut framed, mut arrows) =
        (position.board().clone(), Bitboard::EMPTY, Vec::new());
    if let Some(drop) = made.filter(|made| made.is_put()) {
        board.set_piece_at(drop.to(), dropped(drop));
        framed.add(drop.to());
    }
    arrows.extend(made.and_then(|made| Some((made.from()?, made.to()))));
    let better = match best.from() {
        Some(from) => arrow(from, best.to(), palette::BETTER),
        None if framed.contains(best.to()) => on(best.to(), &ring(palette::BETTER, "none")),
        None => {
            let ghost = moved(5, 4, &man(dropped(best), SQUARE - 10));
            on(best.to(), &html! { (ring(palette::BETTER, palette::BETTER_TINT)) (ghost) })
        }
    };
    (caption, html! { (draw(&board, framed, &arrows)) (better) })
}

fn arrow(from: Square, to: Square, colour: &str) -> Markup {
    let across = f64::from(to.file() - from.file());
    let down = f64::from(from.rank() - to.rank());
    let shaft = tenths(across.hypot(down) * SQUARE as f64 - 22.0);
    let turned = format!("translate(20 20) rotate({:.1})", down.atan2(across).to_degrees());
    let outline = format!("M10 -3.5H{shaft}v-6.5l15 10 -15 10v-6.5H10z");
    on(from, &html! { path transform=(turned) d=(outline) fill=(colour) opacity=".85" {} })
}

fn on(square: Square, body: &Markup) -> Markup {
    moved(left(square.file()), top(square.rank()), body)
}

/// Lays out what `cell` draws for each square, and adds the coordinates.
pub fn grid(cell: impl Fn(Square) -> Markup) -> Markup {
    html! {
        @for at in Square::ALL { (on(at, &cell(at))) }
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

/// One square, for a [`grid`].
pub fn tile(colour: &str) -> Markup {
    html! { rect width=(SQUARE) height=(SQUARE) fill=(colour) shape-rendering="crispEdges" {} }
}

/// A square with a shade of the heat scale and a few characters, or else a grey one.
pub fn shaded(square: Square, mark: Option<(usize, String)>) -> Markup {
    let Some((shade, text)) = mark.map(|(shade, text)| (&palette::HEAT[shade], text)) else {
        return tile(if square.is_light() {
            palette::REFUSED_SQUARE
        } else {
            palette::TAKEN_SQUARE
        });
    };
    html! {
        (tile(shade.rgb))
        text x="20" y="26" text-anchor="middle" font-size="17" fill=(shade.ink()) { (text) }
    }
}

pub(super) fn ring(colour: &str, fill: &str) -> Markup {
    html! { circle cx="20" cy="20" r="18" fill=(fill) stroke=(colour) stroke-width="3" {} }
}

pub(super) fn man(piece: Piece, size: usize) -> Markup {
    let symbol = format!("#{}{}", piece.color.char(), piece.role.upper_char());
    html! { use href=(symbol) width=(size) height=(size) {} }
}
