//! Tells a player why a drop is refused.

use shakmaty::{Board, Piece, Role, Square};

use super::{names, phrases};
use crate::{Quota, Rule, RuleSet, Variant};

pub(super) const DROPS_ARE_OVER: &str = "both hands are empty, so nothing more can be dropped";

pub(super) fn not_in_hand(piece: Piece) -> String {
    format!("{} has no {} left in hand", names::side(piece.color), names::role(piece.role))
}

/// A sentence on why the rule refuses to add this piece to the board on this square.
pub fn state_rule(
    rules: &RuleSet,
    board: &Board,
    piece: Piece,
    square: Square,
    rule: Rule,
) -> String {
    let (Piece { color, role }, drops) = (piece, rules.drops());
    let (side, enemy, man) = (names::side(color), names::side(!color), names::role(role));
    let own = &drops.sides[color];
    let is_spent = |quota: &Quota| {
        let counts_it = quota.men.contains(role) && quota.ranks.of(color).contains(square);
        counts_it && quota.left(board, color) == 0
    };
    match rule {
        Rule::Phase => DROPS_ARE_OVER.to_owned(),
        Rule::NotInHand => not_in_hand(piece),
        Rule::Occupied => {
            let occupant = board.piece_at(square).map_or_else(|| "man".to_owned(), names::piece);
            format!("a {occupant} already stands on {square}")
        }
        Rule::Zone => {
            format!("a {} goes on {}", names::piece(piece), phrases::zone(own.zones[role], color))
        }
        Rule::BishopColour => {
            let colour = if square.is_light() { "light" } else { "dark" };
            format!("{side} already has a bishop on a {colour} square")
        }
        Rule::DoubledPawn => format!("{side} already has a pawn on the {}-file", square.file()),
        Rule::PawnQuota | Rule::PieceQuota | Rule::FirstRank => {
            let limit = own.quotas().find(is_spent).map(|it| phrases::quota_limit(own, it, color));
            format!("{side} may have {}", limit.as_deref().unwrap_or("no more such men there"))
        }
        Rule::RooksConnected => {
            format!("{side}'s rooks would be connected: something must stand between them first")
        }
        Rule::DeadEnd if *rules == Variant::Placement => {
            format!("{square} is the last square of its colour for {side}'s bishop")
        }
        Rule::DeadEnd if rules.is_built_in() => format!(
            "{side} could no longer finish the army: {}",
            if crate::look_ahead::strands_a_pawn(board, piece, square) {
                "a pawn would have no square within the quotas"
            } else {
                "nothing could stand between the rooks"
            }
        ),
        Rule::DeadEnd => match own
            .quotas()
            .find(|&it| own.cap_elsewhere(it).is_some_and(|it| is_spent(&it)))
        {
            Some(quota) => format!("{side} must end with {}", phrases::quota_need(quota, color)),
            None => format!(
                "{side} could no longer finish the army within the zones, the quotas and the bans"
            ),
        },
        Rule::KingAttacked if drops.allow.attacks_on_kings && color == drops.first => {
            format!(
                "{side} moves first and {enemy}'s hand is empty, so no drop may attack {enemy}'s king"
            )
        }
        Rule::KingAttacked if role == Role::King => {
            format!("{enemy} attacks {square}, so the king cannot go there")
        }
        Rule::KingAttacked => format!("the last drop must shield {side}'s king, which is attacked"),
        Rule::GivesCheck => format!("a {man} on {square} would attack {enemy}'s king"),
        Rule::Attacks => format!("a {man} on {square} would attack one of {enemy}'s men"),
    }
}
