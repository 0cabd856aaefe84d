//! One army against another, played out with both colours.

use fastrand::Rng;
use serde::Serialize;
use shakmaty::{Color, KnownOutcome};
use tabiya_rules::{FixedSetup, Game, RuleSet};

use super::{Meeting, deploy, pairings};
use crate::estimate::Estimate;
use crate::evaluation::{Evaluation, tenths};
use crate::{Analyst, AnalystPool, json};

/// A move of a game gets this share of an ordinary search, give or take a half.
const MOVE_SEARCH: f64 = 0.1;
/// So many plies of play are drawn from among those that tie for best.
const VARIED_PLIES: usize = 4;
/// A game that both sides have found decided for so many plies is over.
const DECIDED_PLIES: usize = 4;
/// A game this long is a draw.
const MOST_PLIES: usize = 300;

#[derive(Debug, Serialize)]
pub struct Versus {
    #[serde(serialize_with = "json::text")]
    pub variant: RuleSet,
    pub army: String,
    pub against: String,
    /// The army's share of the points, and the half-width of its 95% interval, in percent.
    pub score: f64,
    pub margin: f64,
    /// As White, and as Black.
    pub colours: Vec<Series>,
}

/// The games from one setup.
#[derive(Debug, Serialize)]
pub struct Series {
    #[serde(flatten)]
    pub meeting: Meeting,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

impl AnalystPool {
    /// Plays so many games with each colour, and tells the share of them that is done.
    pub fn versus(
        &mut self,
        variant: RuleSet,
        [army, against]: [&FixedSetup; 2],
        pairs: usize,
        rng: &mut Rng,
        mut on_progress: impl FnMut(f64),
    ) -> Option<Versus> {
        let setup = |side| deploy(variant, side, army, against);
        let (games, mut done) = (pairings(pairs, rng), 0.0);
        let play = |analyst: &mut Analyst, &(side, seed): &(Color, u64)| {
            Some((side, analyst.play_out(setup(side), &mut Rng::with_seed(seed))?))
        };
        let results = self.answer(&games, play, |_| {
            done += 1.0;
            on_progress(done / games.len() as f64);
        });
        let series = |analyst: &mut Analyst, &side: &Color| {
            let count = |winner| {
                let result = (side, KnownOutcome::from_winner(winner));
                results.iter().filter(|&&known| known == result).count() as u32
            };
            let [wins, draws, losses] = [Some(side), None, Some(!side)].map(count);
            Some(Series { meeting: analyst.meeting(&setup(side), side)?, wins, draws, losses })
        };
        let colours = self.answer(&Color::ALL, series, |_| {});
        let [white, black] = &colours[..] else { return None };
        let [white, black] = [white, black].map(Series::estimate);
        Some(Versus {
            variant,
            army: army.name.clone(),
            against: against.name.clone(),
            score: tenths(100.0 * f64::midpoint(white.value, black.value)),
            margin: tenths(100.0 * white.margin.hypot(black.margin) / 2.0),
            colours,
        })
    }
}

impl Analyst<'_> {
    fn play_out(&mut self, mut game: Game, rng: &mut Rng) -> Option<KnownOutcome> {
        let (mut winners, mut decided, mut plies) = (Vec::new(), None, 0..MOST_PLIES);
        let choose = |game: &Game| {
            let ply = plies.next()?;
            let limits = self.effort.share_for_a_game(MOVE_SEARCH).times(0.5 + rng.f64());
            if ply < VARIED_PLIES {
                return self.any_of_the_best(game, rng);
            }
            let (line, mover) = (self.best(game, &[], limits)?, game.position().turn());
            winners.push(Evaluation::of(&line).decision().map(|wins| mover ^ !wins));
            let last = winners.last_chunk::<DECIDED_PLIES>();
            decided = last.filter(|last| last.iter().all(|it| *it == last[0])).and_then(|it| it[0]);
            decided.is_none().then_some(line.moves[0])
        };
        game.play_on(choose).ok()?;
        let winner = decided.or_else(|| game.outcome()?.winner());
        (!self.control.is_stopped()).then_some(KnownOutcome::from_winner(winner))
    }
}

impl Series {
    fn estimate(&self) -> Estimate {
        let games = [(1.0, self.wins), (0.5, self.draws), (0.0, self.losses)];
        let points = games.map(|(points, count)| vec![points; count as usize]).concat();
        Estimate::of(&points, points.len() as f64)
    }
}
