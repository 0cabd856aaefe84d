//! Which rules make no game, though each key on its own is well written.

use shakmaty::{Color, Role, attacks};

use super::field::Fault;
use crate::notation::{names, phrases};
use crate::{DropRules, MOST_ROOKS_APART, Roles, Unfinishable, Variant};
use crate::{check_army, has_room_for_both_armies};

/// A base's rules as a file changes them, key by key.
pub(super) struct Draft {
    pub rules: DropRules,
    /// The rules after each change to the armies' shapes, with where that is written.
    history: Vec<(usize, DropRules)>,
}

impl Draft {
    pub(super) fn of(rules: &DropRules) -> Self {
        Self { rules: *rules, history: Vec::new() }
    }

    /// Marks the latest change, so that a fault can be traced to it.
    pub(super) fn note(&mut self, at: usize) {
        self.history.push((at, self.rules));
    }

    /// `key` is where the file says whether there is look-ahead, if it does.
    pub(super) fn check_look_ahead(&self, key: Option<usize>) -> Result<(), Fault> {
        let check = |fault: fn(&DropRules) -> Option<String>| {
            let Some(cause) = fault(&self.rules) else { return Ok(()) };
            let culprit = || self.last_change_from(|rules| fault(rules).is_none());
            Err(Fault::new(key.unwrap_or_else(culprit), cause))
        };
        if self.rules.look_ahead {
            check(shared_zones).and_then(|()| check(too_many_rooks))
        } else {
            check(unwatched_least)
        }
    }

    /// `lender` is the base, if that side keeps its quotas.
    pub(super) fn check_army(&self, color: Color, lender: Option<Variant>) -> Result<(), Fault> {
        let side = &self.rules.sides[color];
        let Err(failure) = check_army(&self.rules, color) else { return Ok(()) };
        let whose = if self.rules.sides.white == self.rules.sides.black {
            String::new()
        } else {
            format!(" by {}", names::side(color))
        };
        let mut without_quotas = self.rules;
        without_quotas.sides[color].set_quotas(&[]);
        let has_third_bishop = side.army.holds(Role::Bishop) && side.men().count(Role::Bishop) > 2;
        let cause = if has_third_bishop && !self.rules.allow.same_colour_bishops {
            ": a third bishop needs same-colour-bishops = true under [allow]".into()
        } else if let Some(shortage) = lack_of_squares(&self.rules, color) {
            format!(": {shortage}")
        } else if let Unfinishable::TooFewMen(quota) = failure {
            let (men, need) = (side.men().count_of(quota.men), phrases::quota_need(quota, color));
            format!(": it needs {need}, and has only {men}")
        } else if failure == Unfinishable::Proved {
            " under these zones, quotas and bans".into()
        } else {
            ", as far as a long search shows: loosen the quotas or the zones".into()
        };
        let lent = lender.filter(|_| check_army(&without_quotas, color).is_ok());
        let hint =
            lent.map(|base| format!(": the quotas of {base} hold unless you give quotas = []"));
        Err(Fault::new(
            self.last_change_from(|rules| check_army(rules, color).is_ok()),
            format!("no army can be finished{whose}{cause}{}", hint.unwrap_or_default()),
        ))
    }

    pub(super) fn check_room(&self) -> Result<(), Fault> {
        if has_room_for_both_armies(&self.rules) {
            return Ok(());
        }
        let cause = "the two armies cannot both be finished: their zones have too few squares";
        Err(Fault::new(self.last_change_from(has_room_for_both_armies), cause))
    }

    /// `at` is where the start is written.
    pub(super) fn check_kings(&self, at: usize) -> Result<(), Fault> {
        let (rules, board) = (&self.rules, self.rules.start());
        for color in Color::ALL {
            let Some(king) = board.king_of(color) else { continue };
            let checkers = board.attacks_to(king, !color, board.occupied());
            let can_be_shielded = checkers.count() <= rules.sides[color].army.len()
                && checkers.into_iter().all(|from| attacks::between(king, from).any());
            let cause = if checkers.any() && !rules.allow.attacks_on_kings {
                "which these rules forbid"
            } else if color != rules.first && !can_be_shielded {
                "cannot be shielded, and does not move first"
            } else {
                continue;
            };
            let side = names::side(color);
            return Err(Fault::new(at, format!("{side}'s king starts under attack, {cause}")));
        }
        Ok(())
    }

    /// Where a change stands that turns sound rules into unsound ones. The last ones are unsound.
    fn last_change_from(&self, are_sound: impl Fn(&DropRules) -> bool) -> usize {
        let index = self.history.partition_point(|(_, rules)| are_sound(rules));
        self.history.get(index).or(self.history.last()).map_or(0, |&(at, _)| at)
    }
}

fn lack_of_squares(rules: &DropRules, color: Color) -> Option<String> {
    let side = &rules.sides[color];
    side.army.pieces().find_map(|role| {
        let room = (rules.zone(role.of(color)) & !rules.start().occupied()).count();
        let held = side.army.count(role);
        let men = phrases::counted(held, Roles::only(role));
        (room < held.into()).then(|| format!("it has {men} to drop, and room for {room}"))
    })
}

fn shared_zones(rules: &DropRules) -> Option<String> {
    let shared = rules.shared_squares();
    let other_way = if has_least(rules) { "" } else { ", or set look-ahead = false under [play]" };
    shared.any().then(|| {
        format!(
            "look-ahead needs the two sides' zones to be disjoint, but both use {}: \
             narrow the zones{other_way}",
            phrases::zone(shared, Color::White)
        )
    })
}

fn too_many_rooks(rules: &DropRules) -> Option<String> {
    let has_too_many =
        rules.sides.iter().any(|side| side.army.count(Role::Rook) > MOST_ROOKS_APART);
    (has_too_many && !rules.allow.connected_rooks).then(|| {
        format!(
            "look-ahead can keep {MOST_ROOKS_APART} rooks of a hand apart at most: \
             set connected-rooks = true under [allow]"
        )
    })
}

fn unwatched_least(rules: &DropRules) -> Option<String> {
    let cause = "a least quota needs look-ahead: set look-ahead = true under [play]";
    has_least(rules).then(|| cause.into())
}

fn has_least(rules: &DropRules) -> bool {
    rules.sides.iter().any(|side| side.quotas().any(|quota| quota.least > 0))
}
