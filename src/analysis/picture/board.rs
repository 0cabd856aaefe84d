//! A board with its men, seen from White's side.

use shakmaty::{File, Move, Piece, Rank, Square};

use super::{palette, text};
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
) -> String {
    let dropped = |drop: Move| drop.role().of(position.turn());
    let best = best.filter(|&best| Some(best) != made);
    grid(|square| {
        let [best, made] = [best, made].map(|drop| drop.filter(|drop| drop.to() == square));
        let mut cell =
            tile(if square.is_light() { palette::LIGHT_SQUARE } else { palette::DARK_SQUARE });
        if made.is_some() {
            cell += &frame();
        }
        if best.is_some() {
            cell += &ring(palette::BETTER, palette::BETTER_TINT);
        }
        match (position.board().piece_at(square).or(made.map(dropped)), best) {
            (Some(piece), _) => cell + &man(piece, SQUARE),
            (None, Some(best)) => cell + &super::moved(5, 4, &man(dropped(best), SQUARE - 10)),
            (None, None) => cell,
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
pub(super) fn grid(cell: impl Fn(Square) -> String) -> String {
    let left = |file: File| EDGE + SQUARE * file.to_usize();
    let top = |rank: Rank| SQUARE * (7 - rank.to_usize());
    let style = format!("font-size=\"11\" text-anchor=\"middle\" fill=\"{}\"", palette::FAINT_INK);
    let squares = Square::ALL.map(|at| super::moved(left(at.file()), top(at.rank()), &cell(at)));
    let files = File::ALL.map(|file| text(left(file) + SQUARE / 2, SIDE - 3, &style, file));
    let ranks = Rank::ALL.map(|rank| text(EDGE / 2 - 1, top(rank) + 24, &style, rank));
    squares.concat() + &files.concat() + &ranks.concat()
}

pub(super) fn tile(colour: &str) -> String {
    format!(
        "<path d=\"M0 0h{SQUARE}v{SQUARE}H0z\" fill=\"{colour}\" shape-rendering=\"crispEdges\"/>"
    )
}

fn frame() -> String {
    let colour = palette::WORSE;
    format!(
        "<path d=\"M1.5 1.5h37v37h-37z\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"3\"/>"
    )
}

pub(super) fn ring(colour: &str, fill: &str) -> String {
    format!(
        "<circle cx=\"20\" cy=\"20\" r=\"18\" fill=\"{fill}\" stroke=\"{colour}\" stroke-width=\"3\"/>"
    )
}

pub(super) fn man(piece: Piece, size: usize) -> String {
    let (color, role) = (piece.color.char(), piece.role.upper_char());
    format!("<use href=\"#{color}{role}\" width=\"{size}\" height=\"{size}\"/>")
}
