//! A position drawn in plain text, for a person.

use shakmaty::{Color, File, Piece, Rank, Square};

use super::names;
use crate::rules::{Position, Setup};

/// The board from White's side, then any hands and quotas. There is no final line break.
pub(crate) fn diagram(position: &Position) -> String {
    let mut lines: Vec<String> = Vec::new();
    for rank in Rank::ALL.into_iter().rev() {
        let man_on = |file| position.board().piece_at(Square::from_coords(file, rank));
        let row = File::ALL.map(|file| man_on(file).map_or('.', Piece::char).to_string());
        lines.push(format!("{rank}  {}", row.join(" ")));
    }
    lines.push("   a b c d e f g h".to_owned());
    if let Some(setup) = position.setup() {
        for color in Color::ALL {
            lines.push(hand_line(setup, color));
            lines.extend(quota_line(setup, color));
        }
    }
    lines.join("\n")
}

fn hand_line(setup: &Setup, color: Color) -> String {
    let hand: String = setup.hand(color).pieces().map(|role| role.of(color).char()).collect();
    format!("{} holds: {}", names::side(color), if hand.is_empty() { "nothing" } else { &hand })
}

fn quota_line(setup: &Setup, color: Color) -> Option<String> {
    let left = setup.quotas_left(color)?;
    let [first, third, fourth] =
        [Rank::First, Rank::Third, Rank::Fourth].map(|rank| color.relative_rank(rank));
    Some(format!(
        "  quotas left: pawns on rank {third}: {}, pawns on rank {fourth}: {}, \
         pieces on rank {fourth}: {}, pieces off rank {first}: {}",
        left.third_rank_pawns,
        left.fourth_rank_pawns,
        left.fourth_rank_pieces,
        left.advanced_pieces
    ))
}
