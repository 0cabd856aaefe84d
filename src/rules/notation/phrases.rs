//! Zones and quotas in words.

use shakmaty::Color;

use super::names;
use crate::{DropRules, Quota, Ranks, Roles, Rule};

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
    format!("{} {}", kinds(quota.men, true), place(rules, quota, color))
}

/// As in "at most 3 pawns on rank 6".
pub(super) fn quota_limit(rules: &DropRules, quota: Quota, color: Color) -> String {
    let aside = if quota.men == Roles::PIECES { " besides pawns" } else { "" };
    let limit = match quota.most {
        0 => format!("no {}", kinds(quota.men, true)),
        most => format!("at most {}", counted(most, quota.men)),
    };
    format!("{limit}{aside} {}", place(rules, quota, color))
}

fn place(rules: &DropRules, quota: Quota, color: Color) -> String {
    let elsewhere = rules.territory(quota.men).without(quota.ranks);
    if quota.rule == Rule::FirstRank && elsewhere == Ranks::only(1) {
        format!("off {}", ranks(elsewhere, color))
    } else {
        format!("on {}", ranks(quota.ranks, color))
    }
}
