//! A position drawn in plain text, for a person.

use shakmaty::{Color, File, Piece, Rank, Square};

use super::{names, quota_label};
use crate::{Position, Setup};

/// The board from White's side, then any hands and quotas. There is no final line break.
pub fn diagram(position: &Position) -> String {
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
    let label = |quota| quota_label(setup.rules().drops(), quota, color);
    let quotas: Vec<String> =
        setup.quotas(color).map(|(quota, left)| format!("{}: {left}", label(quota))).collect();
    (!quotas.is_empty()).then(|| format!("  quotas left: {}", quotas.join(", ")))
}
