//! Whether a side can still finish its army by its own drops.
//!
//! Quotas care only for a man's rank, so the `planner` first gives each man in hand a rank. Then the
//! `army` looks for files on which such a plan keeps the zones and the bans on pawns, bishops and
//! rooks. Both try everything, so the answer is exact. Two built-in games have quicker tests.

mod army;
mod planner;
mod quick;

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Board, Color, Piece};

use super::drop_rules::pieces;
use super::variant::{EQUINOX, PLACEMENT};
use super::{DropRules, Hand, Quota, SideRules, own_view};
use army::{Army, Plan, Terms, has_room};
use planner::Planner;
pub(crate) use quick::strands_a_pawn;

/// With more rooks in hand to keep apart, a search could take seconds.
pub(crate) const MOST_ROOKS_APART: u8 = 4;

/// How dead ends are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum LookAhead {
    Off,
    /// Dead ends are legal, but near enough for the engine to watch for them.
    Advisory,
    Equinox,
    Placement,
    Search,
}

impl LookAhead {
    pub(super) fn suiting(rules: &DropRules, color: Color) -> Self {
        let shaping = |&DropRules { sides, allow, .. }| {
            let bans = [allow.doubled_pawns, allow.connected_rooks, allow.same_colour_bishops];
            (sides[color], sides[!color].start, bans)
        };
        match shaping(rules) {
            _ if !rules.look_ahead && is_cramped(rules, &rules.sides[color]) => Self::Advisory,
            _ if !rules.look_ahead => Self::Off,
            ours if ours == shaping(&EQUINOX) => Self::Equinox,
            ours if ours == shaping(&PLACEMENT) => Self::Placement,
            _ => Self::Search,
        }
    }

    /// Which of these drops, all allowed by the other rules, leave an army that cannot be finished.
    #[inline]
    pub(super) fn dead_ends(
        self,
        rules: &DropRules,
        board: &Board,
        hand: Hand,
        piece: Piece,
        among: Bitboard,
    ) -> Bitboard {
        match self {
            Self::Off | Self::Advisory => Bitboard::EMPTY,
            Self::Equinox => quick::equinox(board, piece, among),
            Self::Placement => quick::placement(board, piece) & among,
            Self::Search => search(&Terms::of(rules, piece.color), board, hand, piece, among),
        }
    }

    /// Whether a short search shows that the side has got into a dead end.
    #[inline]
    pub(super) fn is_doomed(
        self,
        rules: &DropRules,
        board: &Board,
        color: Color,
        hand: Hand,
    ) -> bool {
        const MOST_STEPS: u64 = 500;
        self == Self::Advisory
            && finish(rules, board, color, hand, MOST_STEPS) == Err(Unfinishable::Proved)
    }
}

/// Whether a man has less room than in Random Opening, where it takes care to run out of it.
fn is_cramped(rules: &DropRules, side: &SideRules) -> bool {
    let has_small_zone = side.army.pieces().any(|role| side.zones[role].count() < 3 * 8);
    has_small_zone || !rules.allow.doubled_pawns || side.quotas().next().is_some()
}

fn search(terms: &Terms, board: &Board, hand: Hand, piece: Piece, among: Bitboard) -> Bitboard {
    let army = Army::of(terms, board, piece.color, hand);
    let (mut dead_ends, mut steps_left) = (Bitboard::EMPTY, u64::MAX);
    let mut last_plan: Option<(_, Plan)> = None;
    for square in own_view(piece.color, among) {
        let after = army.with(piece.role, square);
        // Along a rank the quotas stay the same, so one plan serves most of its squares.
        if let Some((rank, plan)) = last_plan
            && rank == square.rank()
            && after.fits(plan, true, &mut steps_left)
        {
            continue;
        }
        match Planner::search(&after, &mut steps_left) {
            Some(plan) => last_plan = Some((square.rank(), plan)),
            None => dead_ends.add(square),
        }
    }
    own_view(piece.color, dead_ends)
}

/// Why an army cannot be finished, as far as that is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unfinishable {
    /// The army has fewer men than this quota needs.
    TooFewMen(Quota),
    Proved,
    /// The search was given up. Quotas over all eight ranks can make a hard puzzle.
    Presumed,
}

/// Checks that a side could finish its army if the other kept out of its way.
pub(crate) fn check_army(rules: &DropRules, color: Color) -> Result<(), Unfinishable> {
    const MOST_STEPS: u64 = 100_000;
    let side = &rules.sides[color];
    if let Some(quota) = side.quotas().find(|quota| side.men().count_of(quota.men) < quota.least) {
        return Err(Unfinishable::TooFewMen(quota));
    }
    finish(rules, &rules.start(), color, side.army, MOST_STEPS)
}

/// Whether the zones have a square for each man of both hands.
pub(crate) fn has_room_for_both_armies(rules: &DropRules) -> bool {
    let empty = !rules.start().occupied();
    let claim = |it: Piece| (rules.zone(it) & empty, rules.sides[it.color].army.count(it.role));
    has_room(&pieces().map(claim).collect::<ArrayVec<_, 12>>())
}

fn finish(
    rules: &DropRules,
    board: &Board,
    color: Color,
    hand: Hand,
    mut steps_left: u64,
) -> Result<(), Unfinishable> {
    let terms = Terms::of(rules, color);
    match Planner::search(&Army::of(&terms, board, color, hand), &mut steps_left) {
        Some(_) => Ok(()),
        None if steps_left > 0 => Err(Unfinishable::Proved),
        None => Err(Unfinishable::Presumed),
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::Role;

    use super::*;
    use crate::{Rule, random_positions};

    #[test]
    fn the_quick_tests_agree_with_the_search() {
        let setups = random_positions(7).filter_map(|position| position.setup().cloned());
        let mut dead_ends = 0;
        for setup in setups.filter(|it| it.rules().drops().look_ahead).take(4000) {
            for role in Role::ALL {
                let is_judged =
                    |&to: &_| matches!(setup.check_drop(role, to), Ok(()) | Err(Rule::DeadEnd));
                let among: Bitboard = Bitboard::FULL.into_iter().filter(is_judged).collect();
                let (rules, turn) = (setup.rules().drops(), setup.turn());
                let [quick, slow] = [setup.rules().look_ahead(turn), LookAhead::Search].map(|it| {
                    it.dead_ends(rules, setup.board(), setup.hand(turn), role.of(turn), among)
                });
                assert_eq!(quick, slow, "{role:?} in {}", setup.board());
                dead_ends += slow.count();
            }
        }
        assert!(dead_ends > 200, "{dead_ends}");
    }
}
