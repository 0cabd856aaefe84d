//! Zones, quotas and positions in plain text, for a person.

use shakmaty::{Bitboard, Color, File, Piece, Rank, Square};

use super::names;
use crate::{DropRules, Position, Quota, Ranks, Roles, Rule, Setup, SideRules, own_view};

/// A side's ranks by their numbers on the board, as in "ranks 5 to 7".
pub(super) fn ranks(ranks: Ranks, color: Color) -> String {
    let ranks = color.fold_wb(ranks, ranks.flipped());
    let numbers: Vec<u8> = ranks.numbers().collect();
    match numbers[..] {
        [] => "no rank".to_owned(),
        [only] => format!("rank {only}"),
        [low, _, .., high] if ranks == Ranks::span(low, high) => format!("ranks {low} to {high}"),
        _ => format!("ranks {}", names::listed(&numbers, "and")),
    }
}

/// A side's squares by their names on the board, as in "rank 8, and on c6 and f6".
pub(super) fn zone(squares: Bitboard, color: Color) -> String {
    let whole = Ranks::within(squares);
    let others: Vec<Square> =
        own_view(color, squares.without(whole.of(Color::White))).into_iter().collect();
    match (whole.is_empty(), names::listed(&others, "and")) {
        (_, others) if others.is_empty() => ranks(whole, color),
        (true, others) => others,
        (false, others) => format!("{}, and on {others}", ranks(whole, color)),
    }
}

/// As in "1 knight" or "3 rooks or bishops".
pub(super) fn counted(count: u8, men: Roles) -> String {
    format!("{count} {}", kinds(men, count != 1))
}

fn kinds(men: Roles, is_plural: bool) -> String {
    let ending = if is_plural { "s" } else { "" };
    match men {
        Roles::ALL => if is_plural { "men" } else { "man" }.to_owned(),
        Roles::PIECES => format!("piece{ending}"),
        _ => {
            let each: Vec<_> =
                men.iter().map(|it| format!("{}{ending}", names::role(it))).collect();
            names::listed(&each, "or")
        }
    }
}

/// As in "pawns on rank 6".
pub fn quota_label(rules: &DropRules, quota: Quota, color: Color) -> String {
    format!("{} {}", kinds(quota.men, true), place(&rules.sides[color], quota, color))
}

/// As in "at most 3 pawns on rank 6".
pub(super) fn quota_limit(side: &SideRules, quota: Quota, color: Color) -> String {
    let limit = match quota.most {
        0 => format!("no {}", kinds(quota.men, true)),
        most => format!("at most {}", counted(most, quota.men)),
    };
    format!("{limit}{} {}", aside(quota.men), place(side, quota, color))
}

/// As in "at least 2 rooks or knights on rank 8".
pub(super) fn quota_need(quota: Quota, color: Color) -> String {
    let Quota { men, least, .. } = quota;
    format!("at least {}{} on {}", counted(least, men), aside(men), ranks(quota.ranks, color))
}

fn aside(men: Roles) -> &'static str {
    if men == Roles::PIECES { " besides pawns" } else { "" }
}

fn place(side: &SideRules, quota: Quota, color: Color) -> String {
    let elsewhere = Ranks::touching(side.territory(quota.men)).without(quota.ranks);
    if quota.rule == Rule::FirstRank && elsewhere == Ranks::only(1) {
        format!("off {}", ranks(elsewhere, color))
    } else {
        format!("on {}", ranks(quota.ranks, color))
    }
}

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
