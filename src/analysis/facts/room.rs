//! The quota and the squares that a drop uses up.

use shakmaty::{Bitboard, Move, Rank, Role};

use super::{Fact, Kind, counted};
use crate::notation::names;
use crate::rules::{Position, Quotas, Setup};

/// So few squares are worth a warning, however they came about.
const FEW_SQUARES: usize = 2;

pub(super) fn quotas(before: &Setup, after: &Position) -> Vec<Fact> {
    let color = before.turn();
    let after = after.setup().filter(|setup| !setup.hand(color).is_empty());
    let (Some(old), Some(new)) =
        (before.quotas_left(color), after.and_then(|setup| setup.quotas_left(color)))
    else {
        return Vec::new();
    };
    let counts = |left: Quotas| {
        [
            left.third_rank_pawns,
            left.fourth_rank_pawns,
            left.fourth_rank_pieces,
            left.advanced_pieces,
        ]
    };
    let areas = [
        ("a pawn on", Rank::Third),
        ("a pawn on", Rank::Fourth),
        ("a piece on", Rank::Fourth),
        ("a piece off", Rank::First),
    ];
    let used = areas
        .into_iter()
        .zip(counts(old).into_iter().zip(counts(new)))
        .filter(|(_, (old, new))| new < old);
    let fact = |((area, rank), (_, left))| {
        let (side, rank) = (names::side(color), color.relative_rank(rank));
        let text = match left {
            0 => format!("It uses {side}'s last place for {area} rank {rank}."),
            _ => format!("It uses one of {side}'s places for {area} rank {rank}, leaving {left}."),
        };
        Fact::new(Kind::Quota, Bitboard::EMPTY, text)
    };
    used.map(fact).collect()
}

/// The opponent's pieces that are short of squares, and the mover's that lose half of theirs.
pub(super) fn squares(before: &Setup, after: &Position, answer: Option<Move>) -> Vec<Fact> {
    let mut facts = Vec::new();
    if let Some(theirs) = after.setup() {
        let cramped = held(theirs).filter(|(_, targets)| targets.count() <= FEW_SQUARES);
        // With one square for each man, as at the end of Placement, that is no news.
        let cramped = cramped.filter(|(_, targets)| {
            targets.count() < theirs.hand(theirs.turn()).len() || targets.is_empty()
        });
        facts.extend(cramped.map(|(role, targets)| {
            Fact::new(Kind::Room, targets, format!("The {}.", room_left(theirs, role)))
        }));
    }
    if let Some(Position::Drops(ours)) = answer.and_then(|answer| after.play(answer)) {
        facts.extend(held(&ours).filter_map(|(role, targets)| {
            let earlier = before.targets(role).count();
            let text =
                format!("After the answer, the {} (before: {earlier}).", room_left(&ours, role));
            (earlier > FEW_SQUARES && 2 * targets.count() <= earlier)
                .then(|| Fact::new(Kind::Room, targets, text))
        }));
    }
    facts
}

/// Each kind of piece that the side to drop holds, with its legal squares.
fn held(setup: &Setup) -> impl Iterator<Item = (Role, Bitboard)> {
    let roles = Role::ALL.into_iter().rev().filter(|&role| setup.hand(setup.turn()).holds(role));
    roles.map(|role| (role, setup.targets(role)))
}

fn room_left(setup: &Setup, role: Role) -> String {
    let squares = counted(setup.targets(role).count(), "legal square");
    format!("{} in hand has {squares}", names::piece(role.of(setup.turn())))
}
