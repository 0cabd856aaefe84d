//! The armies that do best against the engine, which resists them without knowing their lists.
//!
//! They start as the engine's own setups, and what those share. The best few that differ are then
//! changed a little at a time. To spar with every change would cost twenty times as much, so those
//! setups sift them first. The engine's answers would not do for that: any change dodges them.

use std::collections::BTreeMap;
use std::iter::{once, repeat_with};

use fastrand::Rng;
use serde::Serialize;
use shakmaty::{Board, Color, File, Role, Square};
use tabiya_rules::{FixedSetup, Game, Position, RuleSet};

use super::{army_in, changed, deploy, list_drops, pairings, plan};
use crate::estimate::margin;
use crate::{Analyst, AnalystPool, Evaluation, json, tenths};

/// A drop in the search for armies gets this share of an ordinary search.
const DROP_SEARCH: f64 = 0.03;
/// The first candidates come from so many setups for each army that is wanted.
const SETUPS_AN_ARMY: usize = 16;
/// The pairs in which the best change spars beside the army that it would replace.
const TRIAL_PAIRS: usize = 12;
const CHANGES_A_ROUND: usize = 80;
/// The pairs that each change gets in a heat, and how many changes go on from it.
const HEATS: [(usize, usize); 4] = [(2, 24), (5, 7), (16, 2), (30, 1)];
/// The pairs behind a score. They are fresh, since the winner of a race was also lucky.
const SCORING_PAIRS: usize = 30;
/// Two armies differ if this share of their men stand elsewhere, also in the mirror.
const LEAST_DIFFERENCE: f64 = 0.4;

#[derive(Debug, Serialize)]
pub struct Suggestions {
    #[serde(serialize_with = "json::text")]
    pub variant: RuleSet,
    /// The setups behind each score.
    pub games: usize,
    /// The best first. There are none if no list suits both sides.
    pub armies: Vec<Suggestion>,
}

#[derive(Debug, Serialize)]
pub struct Suggestion {
    #[serde(serialize_with = "list_drops")]
    pub army: FixedSetup,
    /// The army alone on the board, as White's.
    #[serde(skip)]
    pub board: Board,
    pub plan: String,
    /// Its mean winning chances against the engine, with their 95% margin, in percent.
    pub score: f64,
    pub margin: f64,
}

/// A side and a seed, for each game.
type Pairings<'a> = &'a [(Color, u64)];

struct Selection<'a> {
    pool: &'a mut AnalystPool,
    variant: RuleSet,
    rng: &'a mut Rng,
    /// Those of the engine's games against itself.
    opponents: Vec<FixedSetup>,
}

impl AnalystPool {
    /// Finds up to `count` armies, improves each for so many rounds, and tells the share done.
    pub fn suggest(
        &mut self,
        variant: RuleSet,
        [count, rounds]: [usize; 2],
        rng: &mut Rng,
        mut on_progress: impl FnMut(f64),
    ) -> Option<Suggestions> {
        /// The first race takes as long as so many rounds.
        const RACE: usize = 6;
        let mut selection = Selection { pool: self, variant, rng, opponents: Vec::new() };
        let mut armies = selection.starters(count)?;
        for round in 0..rounds {
            on_progress((RACE + round) as f64 / (RACE + rounds + 1) as f64);
            for at in 0..armies.len() {
                let army = armies.remove(at);
                let improved = selection.improved(army, &armies)?;
                armies.insert(at, improved);
            }
        }
        let mut armies: Vec<_> =
            armies.into_iter().map(|army| selection.scored(army)).collect::<Option<_>>()?;
        armies.sort_by(|one, other| other.score.total_cmp(&one.score));
        Some(Suggestions { variant, games: 2 * SCORING_PAIRS, armies })
    }
}

impl Selection<'_> {
    /// The best of the engine's own armies that differ from each other.
    fn starters(&mut self, count: usize) -> Option<Vec<FixedSetup>> {
        let variant = self.variant;
        let seeds: Vec<_> = repeat_with(|| self.rng.u64(..)).take(SETUPS_AN_ARMY * count).collect();
        let setups = self.ask(&seeds, DROP_SEARCH, |analyst, &seed| {
            let (mut game, rng) = (Game::new(variant), &mut Rng::with_seed(seed));
            let choose = |game: &Game| {
                analyst.any_of_the_best(game.position().setup().and(Some(game))?, rng)
            };
            game.play_on(choose).ok()?;
            Some(Color::ALL.map(|side| army_in(&game, side)))
        })?;
        self.meet(setups.into_iter().flatten());
        let typical: Vec<_> = self
            .opponents
            .iter()
            .take(2 * count)
            .map(|army| most_typical(army, &self.opponents, variant, self.rng))
            .collect();
        self.meet(typical);

        let mut field: Vec<_> = self.opponents.iter().map(|army| (army.clone(), 0.0)).collect();
        for pairs in [1, 2, 4, 8] {
            let games = pairings(pairs, self.rng);
            let armies: Vec<_> = field.iter().map(|(army, _)| army.clone()).collect();
            for (entry, lead) in field.iter_mut().zip(self.spar(&armies, &games)?) {
                entry.1 += lead;
            }
            // The best of each kind go through first, or one family would fill the field.
            let room = if pairs == 8 { count } else { count.max(field.len() / 2) };
            field.sort_by(|one, other| other.1.total_cmp(&one.1));
            let (mut kinds, mut kin): (Vec<(FixedSetup, f64)>, _) = (Vec::new(), Vec::new());
            for entry in field {
                let is_new = kinds.len() < count && kinds.iter().all(|it| differ(&it.0, &entry.0));
                if is_new { &mut kinds } else { &mut kin }.push(entry);
            }
            kin.truncate(if pairs == 8 { 0 } else { room - kinds.len() });
            field = [kinds, kin].concat();
        }
        Some(field.into_iter().map(|(army, _)| army).collect())
    }

    /// The army, or a better one that still differs from the others.
    fn improved(&mut self, army: FixedSetup, others: &[FixedSetup]) -> Option<FixedSetup> {
        let variant = self.variant;
        let change = || {
            let first = changed(&army, self.rng);
            // Some changes need a second, to free a square or a place in a quota.
            if self.rng.bool() { first } else { changed(&first, self.rng) }
        };
        let is_allowed = |it: &FixedSetup| {
            *it != army && others.iter().all(|other| differ(it, other)) && it.check(variant).is_ok()
        };
        // Small armies have few changes, and perhaps none that is allowed.
        let changes = repeat_with(change).take(100 * CHANGES_A_ROUND).filter(is_allowed);
        let field = once(army.clone()).chain(changes.take(CHANGES_A_ROUND));
        let mut field: Vec<_> = field.map(|army| (army, 0.0)).collect();
        for (pairs, room) in HEATS {
            let (games, opponents) = (pairings(pairs, self.rng), &self.opponents.clone());
            let leads = self.ask(&field, DROP_SEARCH, |analyst, (army, _)| {
                let lead = |&(side, seed): &(Color, u64)| {
                    let opponent = &opponents[(seed % opponents.len() as u64) as usize];
                    let game = deploy(variant, side, army, opponent);
                    Some(analyst.worth(&game, side, analyst.effort.times(1.0))?.lead())
                };
                games.iter().map(lead).sum::<Option<f64>>()
            })?;
            field.iter_mut().zip(leads).for_each(|(entry, lead)| entry.1 += lead);
            // The army itself runs in every heat.
            field[1..].sort_by(|one, other| other.1.total_cmp(&one.1));
            field.truncate(1 + room);
        }
        let Some((rival, _)) = field.get(1).filter(|rival| rival.1 > field[0].1) else {
            return Some(army);
        };
        let (both, games) = ([army, rival.clone()], pairings(TRIAL_PAIRS, self.rng));
        let leads = self.spar(&both, &games)?;
        both.into_iter().nth(usize::from(leads[1] > leads[0]))
    }

    /// Each army's leads in the same games, added up. A late surprise works only once, so each
    /// game has the men in another order.
    fn spar(&mut self, armies: &[FixedSetup], games: Pairings) -> Option<Vec<f64>> {
        let shuffled = |army: &FixedSetup, (side, seed)| {
            let mut army = army.clone();
            Rng::with_seed(seed).shuffle(&mut army.drops);
            (army, side, seed)
        };
        let all =
            armies.iter().flat_map(|army| games.iter().map(move |&game| shuffled(army, game)));
        let scores = self.scores(&all.collect::<Vec<_>>(), DROP_SEARCH)?;
        Some(scores.chunks(games.len()).map(|it| it.iter().map(|it| it.lead()).sum()).collect())
    }

    fn scores(
        &mut self,
        games: &[(FixedSetup, Color, u64)],
        share: f64,
    ) -> Option<Vec<Evaluation>> {
        let variant = self.variant;
        self.ask(games, share, |analyst, &(ref army, side, seed)| {
            let game = analyst.spar(variant, side, army, &mut Rng::with_seed(seed))?;
            analyst.worth(&game, side, analyst.effort.times(4.0))
        })
    }

    fn scored(&mut self, army: FixedSetup) -> Option<Suggestion> {
        let games = pairings(SCORING_PAIRS, self.rng)
            .into_iter()
            .map(|(side, seed)| (army.clone(), side, seed));
        let scores = self.scores(&games.collect::<Vec<_>>(), 0.2)?;
        let pairs = scores.chunks(2).map(|it| f64::midpoint(it[0].chances(), it[1].chances()));
        let count = SCORING_PAIRS as f64;
        let mean = pairs.clone().sum::<f64>() / count;
        let variance = pairs.map(|pair| (pair - mean).powi(2)).sum::<f64>() / (count - 1.0);
        let board = super::alone(&Position::start(self.variant), &army);
        Some(Suggestion {
            plan: plan::of(&army, &board),
            army,
            board,
            score: tenths(mean),
            margin: tenths(margin(variance / count, count - 1.0)),
        })
    }

    /// Keeps those that are whole, and that either side could follow.
    fn meet(&mut self, armies: impl IntoIterator<Item = FixedSetup>) {
        self.opponents.extend(armies.into_iter().filter(|army| army.check(self.variant).is_ok()));
    }

    /// With a share of the usual effort. `None` if it was stopped.
    fn ask<Q: Sync, A: Send>(
        &mut self,
        questions: &[Q],
        share: f64,
        work: impl Fn(&mut Analyst, &Q) -> Option<A> + Sync,
    ) -> Option<Vec<A>> {
        let effort = &self.pool.effort.share_for_a_game(share);
        let quickly = |Analyst { engine, control, .. }: &mut Analyst, question: &Q| {
            let answer = work(&mut Analyst { engine, effort, control }, question);
            answer.filter(|_| !control.is_stopped())
        };
        Some(self.pool.answer(questions, quickly, |_| {})).filter(|it| it.len() == questions.len())
    }
}

/// The army moved, a man at a time, to the squares that the others use most. Each of those answered
/// one opponent, and what they share is good against any.
fn most_typical(
    army: &FixedSetup,
    all: &[FixedSetup],
    variant: RuleSet,
    rng: &mut Rng,
) -> FixedSetup {
    const TRIES: usize = 5000;
    let is_on_kingside = |army: &FixedSetup| {
        army.drops.iter().any(|&(role, to)| role == Role::King && to.file() > File::D)
    };
    // For each man and square, the turns at which it was dropped.
    let mut turns: BTreeMap<(Role, Square), Vec<usize>> = BTreeMap::new();
    for other in all {
        let seen = mirrored(other, is_on_kingside(other) != is_on_kingside(army));
        seen.enumerate().for_each(|(turn, man)| turns.entry(man).or_default().push(turn));
    }
    let uses = |army: &FixedSetup| -> usize {
        army.drops.iter().filter_map(|man| turns.get(man)).map(Vec::len).sum()
    };
    let mut best = army.clone();
    for _ in 0..TRIES {
        let mut next = changed(&best, rng);
        next.drops
            .sort_by_key(|man| turns.get(man).map(|at| 100 * at.iter().sum::<usize>() / at.len()));
        if uses(&next) > uses(&best) && next.check(variant).is_ok() {
            best = next;
        }
    }
    best
}

fn mirrored(army: &FixedSetup, is_mirrored: bool) -> impl Iterator<Item = (Role, Square)> {
    army.drops
        .iter()
        .map(move |&(role, to)| (role, if is_mirrored { to.flip_horizontal() } else { to }))
}

fn differ(one: &FixedSetup, other: &FixedSetup) -> bool {
    [false, true].into_iter().all(|is_mirrored| {
        let elsewhere = mirrored(one, is_mirrored).filter(|man| !other.drops.contains(man)).count();
        elsewhere as f64 >= LEAST_DIFFERENCE * one.drops.len() as f64
    })
}

#[test]
fn neither_a_mirror_image_nor_another_order_is_another_army() {
    let army = |text| FixedSetup::parse("", text).unwrap();
    let usual = army("Ke1 Qd1 Ra1 Rh1 Bc1 Bf1 Nb1 Ng1");
    assert!(!differ(&usual, &army("Ng1 Nb1 Bf1 Bc1 Rh1 Ra1 Qd1 Ke1")));
    assert!(!differ(
        &army("Kg1 Qh1 Ra1 Rb1 Bc1 Bd1 Ne1 Nf1"),
        &army("Kb1 Qa1 Rh1 Rg1 Bf1 Be1 Nd1 Nc1")
    ));
    assert!(differ(&usual, &army("Kg1 Qh1 Ra1 Rb1 Bc1 Bd1 Ne1 Nf1")));
}
