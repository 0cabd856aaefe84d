//! A setup in which every drop was ranked at every turn, and the sums that theory needs of it.

use std::collections::BTreeMap;
use std::iter::zip;

use fastrand::Rng;
use shakmaty::{Move, Role, Square};
use tabiya_rules::{Game, Position, RuleSet, as_whites};

use super::habits::HABITS;
use super::{Example, STAGES};
use crate::Analyst;
use crate::analyst::Ranking;
use crate::cause::features::Man;

/// The first turn is the same in every setup, so it can afford a search so many times the size.
const FIRST_SEARCH: f64 = 20.0;

/// Drops with the mover's winning chances after each, the best first.
pub type Ranked = Vec<(Move, f64)>;

/// A setup that the engine made against itself.
pub struct RankedSetup {
    /// Its drops.
    pub game: Game,
    /// One for each of them.
    pub turns: Vec<Ranked>,
}

/// What every setup of a game starts from.
pub struct FirstTurn(RuleSet, Ranking);

impl Analyst<'_> {
    /// Ranks the first drops.
    pub fn first_turn(&mut self, rules: RuleSet) -> Option<FirstTurn> {
        Some(FirstTurn(rules, self.rank(&Game::new(rules), &[], self.effort.times(FIRST_SEARCH))?))
    }

    /// Places both armies, each time with any drop that ties for best.
    pub fn ranked_setup(&mut self, first: &FirstTurn, rng: &mut Rng) -> Option<RankedSetup> {
        let (mut game, mut turns, mut ranking) = (Game::new(first.0), Vec::new(), first.1.clone());
        loop {
            turns.push(ranking.candidates.iter().map(|it| (it.mv, it.score.chances())).collect());
            game.play(ranking.any_of_the_best(rng)).ok()?;
            if game.outcome().is_some() || !game.position().is_drop_phase() {
                return Some(RankedSetup { game, turns });
            }
            ranking = self.rank(&game, &[], self.effort.times(1.0))?;
        }
    }
}

/// A mean in the making.
#[derive(Clone, Copy, Default)]
pub(super) struct Mean {
    pub sum: f64,
    pub count: u32,
}

impl Mean {
    fn add(&mut self, value: f64) {
        (self.sum, self.count) = (self.sum + value, self.count + 1);
    }

    pub(super) fn over(parts: impl Iterator<Item = Self>) -> Option<f64> {
        let (sum, count) =
            parts.fold((0.0, 0), |(sum, count), it| (sum + it.sum, count + it.count));
        (count > 0).then(|| sum / f64::from(count))
    }
}

/// For each habit, its products with every habit and last with the chances.
pub(super) type Moments = [[f32; HABITS.len() + 1]; HABITS.len()];

/// What one setup shows.
pub struct Evidence {
    pub(super) rules: RuleSet,
    pub(super) first: Ranked,
    /// Taken among the drops of one man in one position, so that neither counts for anything.
    pub(super) moments: Box<Moments>,
    /// For each habit, two such drops that differ in no other.
    pub(super) examples: Vec<Option<Example>>,
    /// By man and square as White's, the chances lost against that man's best square.
    pub(super) squares: BTreeMap<(Role, Square), Mean>,
    /// By man and stage, the chances that its best drop loses against the best of all.
    pub(super) stages: BTreeMap<(Role, usize), Mean>,
    /// The drops that were made, as White's, each with its number among its side's.
    pub(super) made: Vec<(Role, Square, usize)>,
}

impl Evidence {
    /// Each ranking must be of legal drops.
    pub fn of(RankedSetup { game, turns }: &RankedSetup) -> Self {
        let mut evidence = Self {
            rules: game.rules(),
            first: turns.first().cloned().unwrap_or_default(),
            moments: Box::new([[0.0; _]; _]),
            examples: vec![None; HABITS.len()],
            squares: BTreeMap::new(),
            stages: BTreeMap::new(),
            made: Vec::new(),
        };
        for ((position, made), ranked) in zip(game.plies(), turns) {
            let side = position.turn();
            let all = game.start().hand(side).len();
            let (number, (role, square)) = (all - position.hand(side).len(), as_whites(side, made));
            evidence.made.push((role, square, number + 1));
            for role in Role::ALL {
                let drops: Ranked =
                    ranked.iter().copied().filter(|it| it.0.role() == role).collect();
                let Some(&(_, best)) = drops.first() else { continue };
                let stage = (role, STAGES * number / all);
                evidence.stages.entry(stage).or_default().add(ranked[0].1 - best);
                for &(drop, chances) in &drops {
                    evidence.squares.entry(as_whites(side, drop)).or_default().add(best - chances);
                }
                evidence.compare(&position, &drops);
            }
        }
        evidence
    }

    /// Takes in the drops of one man.
    fn compare(&mut self, position: &Position, drops: &Ranked) {
        let shown: Vec<_> = drops.iter().map(|&(drop, _)| habits_of(position, drop)).collect();
        let row = |(habits, &(_, chances)): (&u64, &(Move, f64))| -> [f32; HABITS.len() + 1] {
            std::array::from_fn(|at| {
                if at < HABITS.len() { (habits >> at & 1) as f32 } else { chances as f32 }
            })
        };
        let mut rows: Vec<_> = zip(&shown, drops).map(row).collect();
        for column in 0..=HABITS.len() {
            let mean = rows.iter().map(|row| row[column]).sum::<f32>() / rows.len() as f32;
            for row in &mut rows {
                row[column] -= mean;
            }
        }
        for row in &rows {
            for (sums, factor) in zip(&mut *self.moments, row) {
                zip(sums, row).for_each(|(sum, value)| *sum += factor * value);
            }
        }
        // The later the position and the better the other drop, the more an example shows.
        for (&habits, &other) in zip(&shown, drops).rev() {
            let difference = habits ^ shown[0];
            if difference.is_power_of_two() {
                let [with, without] =
                    if habits & difference == 0 { [drops[0], other] } else { [other, drops[0]] };
                let (position, gain) = (position.clone(), crate::tenths(with.1 - without.1));
                self.examples[difference.ilog2() as usize] =
                    Some(Example { position, with: with.0, without: without.0, gain });
            }
        }
    }
}

/// A bit for each.
fn habits_of(position: &Position, drop: Move) -> u64 {
    let mut board = position.board().clone();
    board.set_piece_at(drop.to(), drop.role().of(position.turn()));
    let man = Man::on(&board, drop.to()).expect("it has just been put there");
    zip(0.., &HABITS).map(|(bit, habit)| u64::from((habit.is_shown_by)(&man)) << bit).sum()
}
