//! How to place well in a game, as the engine's own rankings show it.
//!
//! Each figure compares drops in one position, so it says what a choice causes, and not what
//! winners happen to do. All are in points of winning chances.

#![expect(missing_docs, reason = "the fields are the JSON of docs/preparation.md")]

mod evidence;
pub(crate) mod habits;

use std::array::from_fn;
use std::iter::zip;

use serde::{Serialize, Serializer};
use shakmaty::{Color, Move, Rank, Role, Square};
use tabiya_rules::notation::names;
use tabiya_rules::{Position, RuleSet, as_whites};

pub use evidence::{Evidence, FirstTurn, Ranked, RankedSetup};
use evidence::{Mean, Moments};
use habits::{HABITS, files_from_edge};

use crate::estimate::margin;
use crate::words::capitalised;
use crate::{drop_name, json, tenths};

/// A side's drops are told apart by so many stages.
pub const STAGES: usize = 4;
/// First drops within so many points of the best are listed.
pub const NEAR_THE_BEST: f64 = 2.0;
/// A habit worth less makes no principle.
const LEAST_PRICE: f64 = 0.5;
/// The margins come from leaving out each of so many parts of the setups in turn.
const PARTS: usize = 20;

#[derive(Debug, Serialize)]
pub struct Theory {
    #[serde(serialize_with = "json::text")]
    pub variant: RuleSet,
    pub games: usize,
    pub seed: u64,
    /// The dearest first.
    pub principles: Vec<Principle>,
    /// In the order in which they are usually dropped.
    pub men: Vec<ManTheory>,
    /// The best first.
    pub first_drops: Vec<Idea>,
}

#[derive(Debug, Serialize)]
pub struct Principle {
    pub habit: &'static str,
    /// Whether the habit is to be followed, or shunned.
    pub is_good: bool,
    pub text: String,
    /// What going against it costs one drop, other habits being equal.
    pub price: f64,
    pub margin: f64,
    pub example: Option<Example>,
}

/// Two drops of one man, of which one has the habit.
#[derive(Clone, Debug, Serialize)]
pub struct Example {
    #[serde(rename = "fen", serialize_with = "json::fen")]
    pub position: Position,
    #[serde(serialize_with = "drop")]
    pub with: Move,
    #[serde(serialize_with = "drop")]
    pub without: Move,
    pub gain: f64,
}

#[derive(Debug, Serialize)]
pub struct ManTheory {
    #[serde(serialize_with = "json::role")]
    pub piece: Role,
    /// The mean of its number among its side's drops.
    pub usual_turn: f64,
    /// What its best drop loses against the best of all, at each stage at which it was in hand.
    pub cost_by_stage: [Option<f64>; STAGES],
    /// As White's, the most used first.
    pub squares: Vec<Place>,
}

#[derive(Debug, Serialize)]
pub struct Place {
    #[serde(serialize_with = "json::text")]
    pub square: Square,
    /// The percentage of armies that have such a man there.
    pub share: f64,
    /// Against its best square, over all the turns at which it could go there.
    pub cost: f64,
}

/// First drops that are alike.
#[derive(Debug, Serialize)]
pub struct Idea {
    pub idea: String,
    /// After the best of them.
    pub chances: f64,
    pub drops: Vec<String>,
}

#[allow(clippy::trivially_copy_pass_by_ref, reason = "serde passes references")]
fn drop<S: Serializer>(drop: &Move, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(&drop_name(*drop))
}

impl Theory {
    /// `None` if there is no setup.
    pub fn of(setups: &[&Evidence], seed: u64) -> Option<Self> {
        let Evidence { rules, first, .. } = setups.first()?;
        let mut men: Vec<_> = Role::ALL.into_iter().filter_map(|role| man(setups, role)).collect();
        men.sort_by(|one, other| one.usual_turn.total_cmp(&other.usual_turn));
        let (games, principles) = (setups.len(), principles(setups));
        let first_drops = ideas(Position::start(*rules).turn(), first);
        Some(Self { variant: *rules, games, seed, principles, men, first_drops })
    }
}

/// What each habit gains, by least squares.
fn gains<'a>(moments: impl Iterator<Item = &'a Moments>) -> [f64; HABITS.len()] {
    /// As if each habit had made no difference to so many more drops. It settles those never seen.
    const DOUBT: f64 = 1.0;
    const SWEEPS: usize = 500;
    let mut sums = [[0.0; HABITS.len() + 1]; HABITS.len()];
    for part in moments {
        zip(sums.as_flattened_mut(), part.as_flattened())
            .for_each(|(sum, &it)| *sum += f64::from(it));
    }
    let mut gains = [0.0; HABITS.len()];
    // Gauss-Seidel, on the normal equations.
    for (at, row) in (0..SWEEPS).flat_map(|_| sums.iter().enumerate()) {
        gains[at] = 0.0;
        let explained: f64 = zip(row, gains).map(|(product, gain)| product * gain).sum();
        gains[at] = (row[HABITS.len()] - explained) / (row[at] + DOUBT);
    }
    gains
}

fn principles(setups: &[&Evidence]) -> Vec<Principle> {
    let parts = PARTS.min(setups.len());
    let without = |part| {
        gains(zip((0..parts).cycle(), setups).filter(|it| it.0 != part).map(|it| &*it.1.moments))
    };
    let (whole, partial) = (without(parts), (0..parts).map(without).collect::<Vec<_>>());
    let principle = |(at, habit): (usize, &habits::Habit)| {
        let (gain, freedom) = (whole[at], parts as f64 - 1.0);
        let squares: f64 = partial.iter().map(|gains| (gains[at] - gain).powi(2)).sum();
        let margin = margin(squares * freedom / parts as f64, freedom);
        // A habit that pays only while others are held equal would be poor advice by itself.
        let alone: f32 = setups.iter().map(|setup| setup.moments[at][HABITS.len()]).sum();
        (gain.abs() >= LEAST_PRICE.max(margin) && gain * f64::from(alone) > 0.0).then_some(())?;
        let examples = setups.iter().filter_map(|setup| setup.examples[at].as_ref());
        let miss = |example: &Example| (example.gain - gain).abs();
        let typical =
            examples.filter(|it| it.gain * gain > 0.0).min_by(|a, b| miss(a).total_cmp(&miss(b)));
        let (is_good, words) = (gain > 0.0, habit.words);
        Some(Principle {
            habit: habit.name,
            is_good,
            text: if is_good { capitalised(words) + "." } else { format!("Don't {words}.") },
            price: tenths(gain.abs()),
            margin: tenths(margin),
            example: typical.cloned(),
        })
    };
    let mut all: Vec<_> = HABITS.iter().enumerate().filter_map(principle).collect();
    all.sort_by(|one, other| other.price.total_cmp(&one.price));
    all
}

fn man(setups: &[&Evidence], piece: Role) -> Option<ManTheory> {
    let made = || setups.iter().flat_map(|setup| &setup.made).filter(|drop| drop.0 == piece);
    let usual_turn = Mean::over(made().map(|drop| Mean { sum: drop.2 as f64, count: 1 }))?;
    let mean = |part: &dyn Fn(&Evidence) -> Option<&Mean>| {
        Mean::over(setups.iter().filter_map(|setup| part(setup).copied())).map(tenths)
    };
    let place = |square| {
        let uses = made().filter(|drop| drop.1 == square).count();
        let share = tenths(100.0 * uses as f64 / (2 * setups.len()) as f64);
        Some(Place { square, share, cost: mean(&|setup| setup.squares.get(&(piece, square)))? })
    };
    let mut squares: Vec<_> = Square::ALL.into_iter().filter_map(place).collect();
    squares.sort_by(|one, other| other.share.total_cmp(&one.share));
    let cost_by_stage = from_fn(|stage| mean(&|setup| setup.stages.get(&(piece, stage))));
    Some(ManTheory { piece, usual_turn: tenths(usual_turn), cost_by_stage, squares })
}

fn ideas(side: Color, first: &Ranked) -> Vec<Idea> {
    let mut ideas: Vec<Idea> = Vec::new();
    for &(drop, chances) in first.iter().filter(|drop| drop.1 >= first[0].1 - NEAR_THE_BEST) {
        let (role, square) = as_whites(side, drop);
        let depth = match square.rank() {
            Rank::First | Rank::Second => "at home",
            Rank::Third => "on the third rank",
            Rank::Fourth => "on the fourth rank",
            _ => "in the opponent's half",
        };
        let breadth = ["on a wing", "on a wing", "beside the centre", "in the centre"];
        let article = if matches!(role, Role::King | Role::Queen) { "The" } else { "A" };
        let (role, breadth) = (names::role(role), breadth[files_from_edge(square) as usize]);
        let idea = format!("{article} {role} {depth}, {breadth}");
        match ideas.iter_mut().find(|known| known.idea == idea) {
            Some(known) => known.drops.push(drop_name(drop)),
            None => ideas.push(Idea { idea, chances, drops: vec![drop_name(drop)] }),
        }
    }
    ideas
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use tabiya_rules::{Game, Variant};

    use super::*;

    /// Knights lose 6 points on the edge, an early queen 5, and each position has its own level.
    fn planted(rng: &mut Rng) -> Evidence {
        let (mut game, mut turns) = (Game::new(Variant::Equinox), Vec::new());
        while game.position().is_drop_phase() && game.outcome().is_none() {
            let (level, is_early) = (30.0 + 40.0 * rng.f64(), game.moves().len() < 8);
            let mut chances = |drop: Move| {
                let is_on_edge = files_from_edge(drop.to()) == 0;
                level + rng.f64() / 4.0
                    - 6.0 * f64::from(drop.role() == Role::Knight && is_on_edge)
                    - 5.0 * f64::from(drop.role() == Role::Queen && is_early)
            };
            let drops = game.position().legal_moves();
            let mut ranked: Ranked = drops.iter().map(|&drop| (drop, chances(drop))).collect();
            ranked.sort_by(|one, other| other.1.total_cmp(&one.1));
            game.play(ranked[0].0).unwrap();
            turns.push(ranked);
        }
        Evidence::of(&RankedSetup { game, turns })
    }

    #[test]
    fn it_finds_the_prices_that_were_planted_and_no_other() {
        let mut rng = Rng::with_seed(1);
        let setups: Vec<_> = (0..20).map(|_| planted(&mut rng)).collect();
        let theory = Theory::of(&setups.iter().collect::<Vec<_>>(), 1).unwrap();
        let [principle] = &theory.principles[..] else { panic!("{:?}", theory.principles) };
        assert_eq!(principle.text, "Don't put a knight on the a- or h-file.");
        assert!((principle.price - 6.0).abs() <= 0.1 && principle.margin < 0.2, "{principle:?}");
        assert!((principle.example.as_ref().unwrap().gain + 6.0).abs() <= 0.3);

        let of = |role| theory.men.iter().find(|man| man.piece == role).unwrap();
        let [early, later, ..] = of(Role::Queen).cost_by_stage.map(Option::unwrap_or_default);
        assert!((early - 5.0).abs() <= 0.1 && later <= 0.1, "{early} {later}");
        let cost = |at| of(Role::Knight).squares.iter().find(|it| it.square == at).unwrap().cost;
        assert!(cost(Square::H3) > 5.0 && cost(Square::F3) < 0.3);

        let knights = theory
            .first_drops
            .iter()
            .find(|it| it.idea == "A knight on the third rank, beside the centre");
        assert_eq!(knights.unwrap().drops.len(), 2);
        assert!(!theory.first_drops.iter().any(|it| it.idea.contains("queen")));
    }
}
