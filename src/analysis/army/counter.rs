//! The best army against a given one, found by climbing from the engine's own answer to it.

use fastrand::Rng;
use serde::Serialize;
use shakmaty::{Color, Role, Square};
use tabiya_engine::Limits;
use tabiya_rules::FixedSetup;
use tabiya_rules::RuleSet;

use super::{Meeting, deploy, from_whites_side, list_drops, pairings};
use crate::{Analyst, AnalystPool, json};

/// So many changes get a glance in each round, and the best few of them an ordinary search.
const CHANGES_A_ROUND: usize = 48;
const FINALISTS: usize = 3;
/// A change must gain more than a search errs by.
const LEAST_GAIN: f64 = 3.0;

#[derive(Debug, Serialize)]
pub struct Counter {
    #[serde(serialize_with = "json::text")]
    pub variant: RuleSet,
    pub against: String,
    #[serde(serialize_with = "list_drops")]
    pub army: FixedSetup,
    /// One for each side that it was chosen for.
    pub colours: Vec<Meeting>,
}

struct Climb<'a> {
    variant: RuleSet,
    against: &'a FixedSetup,
    sides: &'a [Color],
}

impl AnalystPool {
    /// Looks for the army that does best with these sides, and tells the share of rounds done.
    pub fn counter(
        &mut self,
        variant: RuleSet,
        against: &FixedSetup,
        sides: &[Color],
        rounds: usize,
        rng: &mut Rng,
        mut on_progress: impl FnMut(f64),
    ) -> Option<Counter> {
        let climb = Climb { variant, against, sides };
        let answer = |analyst: &mut Analyst, &(side, seed): &(Color, u64)| {
            let game = analyst.spar(variant, !side, against, &mut Rng::with_seed(seed))?;
            let own = game.moves().iter().skip(side.fold_wb(0, 1)).step_by(2);
            Some(army_of(
                own.map(|drop| (drop.role(), from_whites_side(side, drop.to()))).collect(),
            ))
        };
        let mut starts = self.answer(&pairings(1, rng), answer, |_| {});
        // A game that a side lost for want of a drop has no whole army.
        starts.retain(|army| army.check(variant).is_ok());
        starts.push(against.clone());
        let (mut best, mut lead) = climb.sorted(self, starts, false).pop()?;
        for round in 1..=rounds {
            let changes = std::iter::repeat_with(|| changed(&best, rng));
            let legal = changes.filter(|army| army.check(variant).is_ok()).take(CHANGES_A_ROUND);
            let glanced = climb.sorted(self, legal.collect(), true);
            let finalists = glanced.into_iter().rev().take(FINALISTS).map(|(army, _)| army);
            let rival = climb.sorted(self, finalists.collect(), false).pop()?;
            if rival.1 >= lead + LEAST_GAIN {
                (best, lead) = rival;
            }
            on_progress(round as f64 / rounds as f64);
        }
        let meet = |analyst: &mut Analyst, &side: &Color| {
            analyst.meeting(&deploy(variant, side, &best, against), side)
        };
        let colours = self.answer(sides, meet, |_| {});
        let against = against.name.clone();
        (colours.len() == sides.len()).then_some(Counter { variant, against, army: best, colours })
    }
}

impl Climb<'_> {
    /// The armies with their mean leads, the best last.
    fn sorted(
        &self,
        pool: &mut AnalystPool,
        armies: Vec<FixedSetup>,
        is_glance: bool,
    ) -> Vec<(FixedSetup, f64)> {
        let mean_lead = |analyst: &mut Analyst, army: &FixedSetup| {
            let effort = analyst.effort;
            let limits: Limits = if is_glance { effort.glances(2) } else { effort.times(1.0) };
            let leads = self.sides.iter().map(|&side| {
                let game = deploy(self.variant, side, army, self.against);
                Some(analyst.worth(&game, side, limits.clone())?.lead())
            });
            Some(leads.sum::<Option<f64>>()? / self.sides.len() as f64)
        };
        let leads = pool.answer(&armies, mean_lead, |_| {});
        let mut sorted: Vec<_> = armies.into_iter().zip(leads).collect();
        sorted.sort_by(|one, other| one.1.total_cmp(&other.1));
        sorted
    }
}

/// The army with one man moved to any square, changing places with one that stands there.
fn changed(army: &FixedSetup, rng: &mut Rng) -> FixedSetup {
    let mut drops = army.drops.clone();
    let (moved, to) = (rng.usize(..drops.len()), Square::new(rng.u32(..64)));
    let from = drops[moved].1;
    if let Some(displaced) = drops.iter_mut().find(|(_, square)| *square == to) {
        displaced.1 = from;
    }
    drops[moved].1 = to;
    army_of(drops)
}

fn army_of(drops: Vec<(Role, Square)>) -> FixedSetup {
    FixedSetup { name: "counter".to_owned(), drops }
}
