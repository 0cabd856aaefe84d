//! Tells a player why a drop is refused.

use shakmaty::{Piece, Role, Square};

use super::names;
use crate::rules::{Quotas, Rule, Setup, Variant};

pub(super) const DROPS_ARE_OVER: &str = "both hands are empty, so nothing more can be dropped";

/// A sentence on why the rule refuses this piece on this square.
pub(super) fn explain(setup: &Setup, piece: Piece, square: Square, rule: Rule) -> String {
    if rule == Rule::Occupied
        && let Some(occupant) = setup.board().piece_at(square)
    {
        return format!("a {} already stands on {square}", names::piece(occupant));
    }
    state_rule(setup.variant(), piece, square, rule)
}

pub(super) fn not_in_hand(piece: Piece) -> String {
    format!("{} has no {} left in hand", names::side(piece.color), names::role(piece.role))
}

/// As [`explain`], but needing no board.
pub(crate) fn state_rule(variant: Variant, piece: Piece, square: Square, rule: Rule) -> String {
    let (side, role) = (names::side(piece.color), names::role(piece.role));
    let quotas = Quotas::FULL;
    let on_own_rank = |rank: u32| piece.color.fold_wb(rank, 9 - rank);
    let rank = square.rank();
    match rule {
        Rule::Phase => DROPS_ARE_OVER.to_owned(),
        Rule::NotInHand => not_in_hand(piece),
        Rule::Occupied => format!("{square} is taken"),
        Rule::Zone => {
            let empty_board = Setup::start(variant);
            let zone = empty_board.map(|setup| setup.zone(piece)).unwrap_or_default();
            let [low, high] = [zone.first(), zone.last()].map(|end| end.unwrap_or(square).rank());
            let ranks =
                if low == high { format!("rank {low}") } else { format!("ranks {low} to {high}") };
            format!("a {} goes on {ranks}", names::piece(piece))
        }
        Rule::BishopColour => {
            let colour = if square.is_light() { "light" } else { "dark" };
            format!("{side} already has a bishop on a {colour} square")
        }
        Rule::DoubledPawn => format!("{side} already has a pawn on the {}-file", square.file()),
        Rule::PawnQuota => {
            let is_third = rank.to_u32() + 1 == on_own_rank(3);
            let most = if is_third { quotas.third_rank_pawns } else { quotas.fourth_rank_pawns };
            format!("{side} may have at most {most} pawns on rank {rank}")
        }
        Rule::PieceQuota => format!(
            "{side} may have at most {} piece besides pawns on rank {rank}",
            quotas.fourth_rank_pieces
        ),
        Rule::FirstRank => format!(
            "{side} may have at most {} pieces besides pawns off rank {}",
            quotas.advanced_pieces,
            on_own_rank(1)
        ),
        Rule::RooksConnected => {
            format!("{side}'s rooks would be connected: something must stand between them first")
        }
        Rule::DeadEnd if variant == Variant::Placement => {
            format!("{square} is the last square of its colour for {side}'s bishop")
        }
        Rule::DeadEnd => format!(
            "{side} could no longer finish the army: every pawn needs a square within the quotas, \
             and the rooks must stay apart"
        ),
        Rule::KingAttacked if piece.role == Role::King => {
            format!("{} attacks {square}, so the king cannot go there", names::side(!piece.color))
        }
        Rule::KingAttacked => format!("the last drop must shield {side}'s king, which is attacked"),
        Rule::GivesCheck => {
            format!("a {role} on {square} would attack {}'s king", names::side(!piece.color))
        }
    }
}
