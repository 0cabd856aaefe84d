//! Whether a side is running out of squares for its men in hand, above all of havens for its king.
//!
//! A side that has none loses only at its last drop, far beyond the horizon. In a small zone that
//! decides most games, and a network needs long to learn it.

use shakmaty::{Bitboard, ByColor, Color, Role};
use tabiya_rules::{RuleSet, Setup};

use super::attack_map::AttackMap;
use crate::eval::value::{MAX_EVAL, PAWN};

/// The cost of being in a dead end.
const DOOM: i32 = MAX_EVAL / 2;
/// The cost of having to shield a square before the king can be dropped: about a piece.
const PERIL: i32 = 3 * PAWN;

/// White's gain from either side's dead end or peril.
#[inline]
pub(super) fn balance(map: &AttackMap, needs_havens: bool) -> i32 {
    let mut costs = ByColor::new_with(|color| {
        let for_king = if needs_havens { lack_of_havens(map, color) } else { 0 };
        if map.setup.is_doomed(color) { DOOM } else { for_king }
    });
    // The dead end of the side that is stuck last counts only if the other can finish.
    if costs.white > 0 && costs.black > 0 {
        let [white, black] = [Color::White, Color::Black].map(|it| stuck_at(map.setup, it));
        let last = Color::from_white(white < black);
        if costs[last] == DOOM {
            costs[last] = 0;
        }
    }
    costs.black - costs.white
}

/// How many drops are left when a side in a dead end holds only the men that have no square.
#[cold]
fn stuck_at(setup: &Setup, color: Color) -> Option<usize> {
    let surplus = |role: Role| {
        let room = setup.zone(role.of(color)) & !setup.board().occupied();
        usize::from(setup.hand(color).count(role)).saturating_sub(room.count())
    };
    let stranded: usize = Role::ALL.into_iter().map(surplus).sum();
    let mut last_turns =
        (1..=setup.drops_left()).filter(|&left| setup.rules().dropper(left) == color);
    last_turns.nth(stranded.saturating_sub(1))
}

/// White's gain from either king's peril. A network learns only the rest of the value.
pub fn peril(map: &AttackMap) -> i32 {
    let is_in_peril =
        |color| needs_havens(map.setup.rules()) && lack_of_havens(map, color) == PERIL;
    PERIL * (i32::from(is_in_peril(Color::Black)) - i32::from(is_in_peril(Color::White)))
}

/// Whether a king needs a safe square, in a game that the networks know little of.
pub(super) fn needs_havens(rules: &RuleSet) -> bool {
    !rules.drops().allow.attacks_on_kings && rules.built_in_twin().is_none()
}

/// What it costs this side.
fn lack_of_havens(map: &AttackMap, color: Color) -> i32 {
    let (setup, board) = (map.setup, map.setup.board());
    if !setup.hand(color).holds(Role::King) {
        return 0;
    }
    let room = setup.zone(color.king()) & !board.occupied();
    let havens = room & !map.by[!color].once;
    if havens.is_empty() {
        // On a full board, only those attacks are left that nothing can shield.
        let is_lost = |square| board.attacks_to(square, !color, Bitboard::FULL).any();
        return if room.into_iter().all(is_lost) { DOOM } else { PERIL };
    }
    let takes_all = |role: Role| {
        let man = role.of(!color);
        let mut landings = setup.zone(man) & !board.occupied();
        havens.into_iter().all(|haven| {
            landings &= map.attacking(man, haven).with(haven);
            landings.any()
        })
    };
    if setup.turn() != color && setup.hand(!color).pieces().any(takes_all) { PERIL } else { 0 }
}

#[cfg(test)]
mod tests {
    use tabiya_rules::Game;
    use tabiya_rules::notation::{play_score, rule_file};

    use super::*;

    /// White's gain, where the kings have only a2 and b2, and a7 and b7.
    fn balance_after(drops: &str) -> i32 {
        balance_with("zones.king = ['a2', 'b2']", drops)
    }

    fn balance_with(keys: &str, drops: &str) -> i32 {
        let text = format!("name = 'x'\nbase = 'randomopening'\n{keys}");
        let mut game = Game::new(rule_file::parse(text).unwrap());
        play_score(&mut game, drops).unwrap();
        balance(&AttackMap::of(game.position().setup().unwrap()), true)
    }

    #[test]
    fn a_king_must_be_dropped_before_its_last_squares_are_taken() {
        assert_eq!(balance_after("Ka2"), 0);
        assert_eq!(balance_after("Ka2 Ka7"), 0);
        assert_eq!(balance_after("Ka2 h7"), PERIL, "one drop could take both squares");
        assert_eq!(balance_after("Ka2 h7 Rf7"), PERIL, "they can still be shielded");
        assert_eq!(balance_after("Ka2 h7 Qb8"), DOOM);
    }

    #[test]
    fn of_two_sides_in_a_dead_end_the_one_that_finishes_first_loses() {
        assert_eq!(balance_after("Qb8 Qb1"), -DOOM);
        assert_eq!(balance_after("Qb8 Rf2"), -PERIL, "White has yet to shield its own king");
    }

    #[test]
    fn a_side_with_more_men_stranded_is_stuck_sooner() {
        let keys = "start = '7k/8/8/8/8/8/8/7K'
            white = { army = 'BNNNPPPPPPPP', zones.bishop = ['a4'] }
            black = { army = 'RRRNPPPPPPPP', zones.rook = ['a4', 'b4', 'c4'] }";
        assert_eq!(balance_with(keys, "Na5 Na4"), -DOOM);
        assert_eq!(balance_with(keys, "Na5 Na4 Nb5 h7 Nc5"), DOOM);
    }
}
