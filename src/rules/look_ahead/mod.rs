//! Whether a side can still finish its army by its own drops.
//!
//! Zones and quotas care only for a man's rank, so the `planner` first gives each man in hand a
//! rank. Then the `army` looks for files on which such a plan keeps the bans on pawns, bishops and
//! rooks. Both try everything, so the answer is exact. Two built-in games have quicker tests.

mod army;
mod planner;
mod quick;

use shakmaty::{Bitboard, Board, Color, Piece};

use super::variant::{EQUINOX, PLACEMENT};
use super::{DropRules, Hand};
use army::{Army, Plan};
use planner::Planner;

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
    pub(super) fn suiting(rules: &DropRules) -> Self {
        let shaping = |&DropRules { army, has_placed_pawns, zones, quotas, allow, .. }| {
            let bans = [allow.doubled_pawns, allow.connected_rooks, allow.same_colour_bishops];
            (army, has_placed_pawns, zones, quotas, bans)
        };
        match shaping(rules) {
            _ if !rules.look_ahead && is_cramped(rules) => Self::Advisory,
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
            Self::Search => search(&Army::of(rules, board, piece.color, hand), piece, among),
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
        let army = || Army::of(rules, board, color, hand);
        self == Self::Advisory && finish(&army(), MOST_STEPS) == Err(Unfinishable::Proved)
    }
}

/// Whether a man has less room than in Random Opening, where it takes care to run out of it.
fn is_cramped(rules: &DropRules) -> bool {
    let has_narrow_zone = rules.army.pieces().any(|role| rules.zones[role].numbers().count() < 3);
    has_narrow_zone || !rules.allow.doubled_pawns || rules.quotas().next().is_some()
}

fn search(army: &Army, Piece { color, role }: Piece, among: Bitboard) -> Bitboard {
    let own_view = |squares: Bitboard| color.fold_wb(squares, squares.flip_vertical());
    let mut dead_ends = Bitboard::EMPTY;
    let mut last_plan: Option<(_, Plan)> = None;
    for square in own_view(among) {
        let after = army.with(role, square);
        // Along a rank the quotas stay the same, so one plan serves most of its squares.
        if last_plan.is_some_and(|(rank, plan)| rank == square.rank() && after.fits(plan, true)) {
            continue;
        }
        match Planner::new(&after).complete(&mut { u64::MAX }) {
            Some(plan) => last_plan = Some((square.rank(), plan)),
            None => dead_ends.add(square),
        }
    }
    own_view(dead_ends)
}

/// How sure it is that an army cannot be finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unfinishable {
    Proved,
    /// The search was given up. Quotas over all eight ranks can make a hard puzzle.
    Presumed,
}

/// Checks that a side could finish its army if the other kept out of its way.
pub(crate) fn check_army(rules: &DropRules) -> Result<(), Unfinishable> {
    const MOST_STEPS: u64 = 100_000;
    let army = Army::at_start(rules);
    if rules.quotas().any(|quota| army.counted_by(quota) > quota.most) {
        return Err(Unfinishable::Proved);
    }
    finish(&army, MOST_STEPS)
}

fn finish(army: &Army, mut steps_left: u64) -> Result<(), Unfinishable> {
    match Planner::new(army).complete(&mut steps_left) {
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
                let [quick, slow] = [setup.rules().look_ahead(), LookAhead::Search].map(|it| {
                    it.dead_ends(rules, setup.board(), setup.hand(turn), role.of(turn), among)
                });
                assert_eq!(quick, slow, "{role:?} in {}", setup.board());
                dead_ends += slow.count();
            }
        }
        assert!(dead_ends > 200, "{dead_ends}");
    }
}
