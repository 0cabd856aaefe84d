//! Gives each man in hand a rank, within the zones and quotas, by backtracking.

use shakmaty::{ByRole, Color, Role};

use super::army::{Army, MOST_CAPS, Plan};
use crate::{Hand, Ranks, Roles};

/// A plan in the making.
#[derive(Clone, Copy)]
pub(super) struct Planner<'a> {
    army: &'a Army<'a>,
    plan: Plan,
    unplanned: Hand,
    /// The ranks that could take one more of each kind.
    open: ByRole<Ranks>,
    quotas_left: [u8; MOST_CAPS],
    squares_left: [u8; 8],
}

impl<'a> Planner<'a> {
    /// A whole plan that fits the army, unless there is none or the steps run out.
    pub(super) fn search(army: &'a Army<'a>, steps_left: &mut u64) -> Option<Plan> {
        army.has_squares_for_hand().then_some(())?;
        let mut planner = Self {
            army,
            plan: Plan::default(),
            unplanned: army.hand,
            open: army.open.map(Ranks::touching),
            quotas_left: [0; MOST_CAPS],
            squares_left: army.occupied.0.to_le_bytes().map(|rank| rank.count_zeros() as u8),
        };
        for (index, quota) in army.terms.caps.iter().enumerate() {
            planner.quotas_left[index] = quota.most.checked_sub(army.counted_by(*quota))?;
            planner.close_if_full(planner.quotas_left[index], quota.men, quota.ranks);
        }
        for (rank, left) in (1..).zip(planner.squares_left) {
            planner.close_if_full(left, Roles::ALL, Ranks::only(rank));
        }
        planner.complete(steps_left)
    }

    /// The kind with the fewest open squares goes first, since it is the likeliest to fail.
    fn complete(mut self, steps_left: &mut u64) -> Option<Plan> {
        *steps_left = steps_left.checked_sub(1)?;
        let waiting = Role::ALL.into_iter().filter(|&role| self.unplanned.holds(role));
        let room = |role: Role| self.army.terms.zones[role] & self.open[role].of(Color::White);
        let Some(role) = waiting.min_by_key(|&role| room(role).count()) else {
            return self.army.fits(self.plan, true, steps_left).then_some(self.plan);
        };
        for rank in self.open[role].numbers() {
            let next = self.with(role, rank);
            if next.has_hope(role, steps_left)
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
        for (index, quota) in self.army.terms.caps.iter().enumerate() {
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
    fn has_hope(&self, planned: Role, steps_left: &mut u64) -> bool {
        if self.unplanned.holds(planned) {
            return true;
        }
        let minds_files = self.army.is_choosy(planned) || self.army.terms.has_partial_ranks;
        let mut quotas = self.army.terms.caps.iter().zip(self.quotas_left);
        quotas.all(|(quota, left)| {
            let bound =
                quota.men.iter().filter(|&it| self.open[it].without(quota.ranks).is_empty());
            bound.map(|role| self.unplanned.count(role)).sum::<u8>() <= left
        }) && (!minds_files || self.army.fits(self.plan, false, steps_left))
    }
}
