//! Gives each man in hand a rank, within the zones and quotas, by backtracking.

use shakmaty::{ByRole, Role};

use super::army::{Army, Plan};
use crate::{Hand, MOST_QUOTAS, Ranks, Roles};

/// A plan in the making.
#[derive(Clone, Copy)]
pub(super) struct Planner<'a> {
    army: &'a Army<'a>,
    plan: Plan,
    unplanned: Hand,
    /// The ranks that could take one more of each kind.
    open: ByRole<Ranks>,
    quotas_left: [u8; MOST_QUOTAS],
    squares_left: [u8; 8],
}

impl<'a> Planner<'a> {
    pub(super) fn new(army: &'a Army<'a>) -> Self {
        let mut planner = Self {
            army,
            plan: Plan::default(),
            unplanned: army.hand,
            open: army.rules.zones,
            quotas_left: [0; MOST_QUOTAS],
            squares_left: army.occupied.0.to_le_bytes().map(|rank| rank.count_zeros() as u8),
        };
        for (index, quota) in army.rules.quotas().enumerate() {
            planner.quotas_left[index] = quota.most.saturating_sub(army.counted_by(quota));
            planner.close_if_full(planner.quotas_left[index], quota.men, quota.ranks);
        }
        for (rank, left) in (1..).zip(planner.squares_left) {
            planner.close_if_full(left, Roles::ALL, Ranks::only(rank));
        }
        planner
    }

    /// A whole plan that fits the army, unless there is none or the steps run out. The kind with
    /// the fewest open ranks goes first, since it is the likeliest to fail.
    pub(super) fn complete(mut self, steps_left: &mut u64) -> Option<Plan> {
        *steps_left = steps_left.checked_sub(1)?;
        let waiting = Role::ALL.into_iter().filter(|&role| self.unplanned.holds(role));
        let Some(role) = waiting.min_by_key(|&role| self.open[role].0.count_ones()) else {
            return self.army.fits(self.plan, true).then_some(self.plan);
        };
        for rank in self.open[role].numbers() {
            let next = self.with(role, rank);
            if next.has_hope(role)
                && let Some(plan) = next.complete(steps_left)
            {
                return Some(plan);
            }
            // Men of a kind are alike, so every plan with another one there has now been tried.
            self.open[role] = self.open[role].without(Ranks::only(rank));
        }
        None
    }

    fn with(mut self, role: Role, rank: u8) -> Self {
        self.plan.add(role, rank);
        self.unplanned.remove(role);
        let index = usize::from(rank - 1);
        self.squares_left[index] -= 1;
        self.close_if_full(self.squares_left[index], Roles::ALL, Ranks::only(rank));
        for (index, quota) in self.army.rules.quotas().enumerate() {
            if quota.men.contains(role) && quota.ranks.contains(rank) {
                self.quotas_left[index] -= 1;
                self.close_if_full(self.quotas_left[index], quota.men, quota.ranks);
            }
        }
        self
    }

    fn close_if_full(&mut self, left: u8, men: Roles, ranks: Ranks) {
        if left == 0 {
            men.iter().for_each(|role| self.open[role] = self.open[role].without(ranks));
        }
    }

    /// Two early refutations, tried as the last man of a kind is planned: a quota is too small
    /// for the men that cannot avoid it, or the men so far have no files.
    fn has_hope(&self, planned: Role) -> bool {
        if self.unplanned.holds(planned) {
            return true;
        }
        let mut quotas = self.army.rules.quotas().zip(self.quotas_left);
        quotas.all(|(quota, left)| {
            let bound =
                quota.men.iter().filter(|&it| self.open[it].without(quota.ranks).is_empty());
            bound.map(|role| self.unplanned.count(role)).sum::<u8>() <= left
        }) && (!self.army.is_choosy(planned) || self.army.fits(self.plan, false))
    }
}
