//! First drops after which the game is level.
//!
//! Many openings are scored by a search. Trial games from them show which score stands for a
//! level game, and the openings nearest to it make the book. Fresh games then check the book, since
//! those that chose it would flatter it.
//!
//! There are 20 openings for each that is wanted, and at least one for each trial game. Random drops
//! would hardly make up for a large edge, so each is steered towards a lead drawn from ±300 cp. The
//! search that scores it has four times the usual size.

use std::collections::HashSet;

use fastrand::Rng;
use serde::Serialize;
use tabiya_analysis::{Analyst, AnalystPool, Effort, Evaluation};
use tabiya_engine::{Control, Engine, Options};
use tabiya_rules::notation::pgn::Record;
use tabiya_rules::notation::{fen, spell_line};
use tabiya_rules::{Game, RuleSet};

use super::measure::{Results, unmirrored};
use crate::Error;
use crate::book::Format;
use crate::run::{Stream, rng, shuffle};
use crate::selfplay::{Listener, Sample, SelfPlay, Series, Thinking};
use crate::stats::expected_score;

/// So many are scored for each opening that is wanted.
const CANDIDATES_AN_OPENING: usize = 20;
/// How far from a half White's expected score may be.
pub(super) const TOLERANCE: f64 = 0.05;
/// The greatest lead that an opening is steered towards, in centipawns for either side.
const FURTHEST_AIM: i32 = 300;
/// Each drop is the one of so many at random that comes nearest to the aim.
const CHOICES: usize = 16;
/// An opening's search is so many times as large as a move's.
const SCORING_EFFORT: f64 = 4.0;

/// A search for even openings, as the user describes it.
pub struct BookSearch {
    /// The rules, and how they are played.
    pub series: Series,
    /// How many are wanted.
    pub openings: usize,
    /// Of an opening, by both sides together.
    pub drops: u32,
    /// For the trial, and as many again for the check.
    pub games: u64,
}

/// Openings that the trial found level, and how White scores from them.
#[derive(Debug, Serialize)]
pub struct Book {
    #[serde(flatten)]
    pub(super) results: Results,
    pub(super) seed: u64,
    pub(super) name: String,
    pub(super) thinking: Thinking,
    pub(super) method: String,
    pub(super) borrowed_network: bool,
    pub(super) wanted: usize,
    pub(super) candidates: usize,
    /// White's lead before each game of the trial, and White's points after it.
    #[serde(skip)]
    pub(super) trial: Vec<(f64, f64)>,
    /// The most even first. There is at least one.
    pub(super) openings: Vec<Opening>,
}

#[derive(Debug, Serialize)]
pub(super) struct Opening {
    #[serde(skip)]
    pub game: Game,
    pub drops: String,
    pub fen: String,
    /// From White's side.
    pub score: Evaluation,
    /// White's score by the trial's curve.
    pub expected: f64,
    /// The check's games from it, and White's points in them.
    pub games: usize,
    pub white_points: f64,
}

impl BookSearch {
    /// Scores openings, plays the trial and checks the book. It fails if none is level.
    pub fn run(&self, run: &mut SelfPlay, listener: Listener) -> Result<Book, Error> {
        let mut openings = self.candidates(run, listener)?;
        let (seed, candidates) = (run.seed(), openings.len());
        if openings.is_empty() {
            return Err(Error::NoOpening { drops: self.drops });
        }
        let games = self.play(run, &openings, 0, listener)?;
        let borrowed_network = games[0].has_borrowed_network();
        let point = |(game, from): (&&Sample, &Opening)| (from.score.lead(), game.white_points());
        let trial: Vec<_> = games.iter().zip(openings.iter().cycle()).map(point).collect();

        let curve = Curve::fit(&trial);
        for opening in &mut openings {
            opening.expected = curve.white_score(opening.score.lead());
        }
        let tilt = |opening: &Opening| (opening.expected - 0.5).abs();
        openings.sort_by(|one, other| tilt(one).total_cmp(&tilt(other)));
        if tilt(&openings[0]) > TOLERANCE {
            let best = openings[0].expected;
            return Err(Error::NoLevelOpening { candidates, best, borrowed_network });
        }
        openings.retain(|opening| tilt(opening) <= TOLERANCE);
        openings.truncate(self.openings);

        let games = self.play(run, &openings, self.games, listener)?;
        for (game, place) in games.iter().zip((0..openings.len()).cycle()) {
            openings[place].games += 1;
            openings[place].white_points += game.white_points();
        }
        Ok(Book {
            results: Results::of(&games),
            seed,
            name: self.series.game.rules.to_string(),
            thinking: self.series.thinking,
            method: games[0].method.clone(),
            borrowed_network,
            wanted: self.openings,
            candidates,
            trial,
            openings,
        })
    }

    /// The games from the index `first` on, which take the openings in turn.
    fn play<'r>(
        &self,
        run: &'r mut SelfPlay,
        openings: &[Opening],
        first: u64,
        listener: Listener,
    ) -> Result<Vec<&'r Sample>, Error> {
        let start =
            |_: &Series, index| openings[(index - first) as usize % openings.len()].game.clone();
        let indices = first..first + self.games;
        run.play(std::slice::from_ref(&self.series), indices.clone(), start, listener)?;
        Ok(indices.map(|index| run.game(index)).collect())
    }

    /// Openings to choose from, each with its score. No two are the same or mirror images.
    ///
    /// In a lopsided game, drops at random hardly ever make up for the edge. So each opening is steered
    /// towards a lead of its own, and together they range from good for Black to good for White.
    fn candidates(&self, games: &SelfPlay, listener: Listener) -> Result<Vec<Opening>, Error> {
        let Self { series, openings, drops, .. } = self;
        let tries = self.games.max((CANDIDATES_AN_OPENING * openings) as u64);
        let (limits, run, seed) = (series.thinking.limits(), games.run, games.seed());
        let networks = series.game.networks.clone();
        let options = Options { threads: run.concurrency, networks, ..Options::default() };
        let mut pool = AnalystPool::new(&options, Effort::new(limits), &Control::new())?;

        let attempt = |analyst: &mut Analyst, &index: &u64| {
            let game = steered(
                analyst.engine,
                series.game.rules,
                *drops,
                &mut rng(seed, Stream::Start, index),
            );
            let candidate = game.and_then(|game| {
                let line = analyst.best(&game, &[], analyst.effort.times(SCORING_EFFORT))?;
                let score = Evaluation::of(&line).for_white(game.position().turn());
                let (drops, fen) = (spell_line(game.start(), game.moves()), fen(game.position()));
                Some(Opening {
                    game,
                    drops,
                    fen,
                    score,
                    expected: 0.5,
                    games: 0,
                    white_points: 0.0,
                })
            });
            (!run.stop.is_stopped()).then_some(candidate)
        };
        let mut done = 0;
        let found = pool.answer(&(0..tries).collect::<Vec<_>>(), attempt, |_| {
            done += 1;
            listener(done, tries, "scoring openings".to_owned());
        });
        if done < tries {
            return Err(Error::Interrupted);
        }
        let mut boards = HashSet::new();
        let is_new = |it: &Opening| {
            boards.insert(unmirrored(it.game.position().board().clone(), &series.game.rules))
        };
        Ok(found.into_iter().flatten().filter(is_new).collect())
    }
}

impl Book {
    /// As `tabiya match --openings` reads it.
    pub fn text(&self, format: Format) -> String {
        let entry = |(number, Opening { game, fen, .. }): (u32, &Opening)| match format {
            Format::Epd => format!("{fen}\n"),
            Format::Pgn => {
                let mut record = Record::new(game.clone());
                record.set_tag("Event", "Even opening");
                record.set_tag("Round", number.to_string());
                record.to_string()
            }
        };
        (1..).zip(&self.openings).map(entry).collect()
    }
}

/// `None` if a side runs out of drops.
fn steered(engine: &mut Engine, rules: RuleSet, drops: u32, rng: &mut Rng) -> Option<Game> {
    let (mut game, aim) = (Game::new(rules), rng.i32(-FURTHEST_AIM..=FURTHEST_AIM));
    let choose = |game: &Game| {
        (game.moves().len() < drops as usize).then_some(())?;
        let mut choices = game.position().legal_moves().to_vec();
        shuffle(&mut choices, rng);
        choices.into_iter().take(CHOICES).min_by_key(|&drop| {
            let next = game.position().after(drop);
            let lead = engine.evaluate(&next).centipawns().unwrap_or_default();
            next.turn().fold_wb(lead, -lead).abs_diff(aim)
        })
    };
    game.play_on(choose).ok()?;
    game.outcome().is_none().then_some(game)
}

/// The lead, in centipawns, at which the prior's games stand. It is also the unit of the fit.
const SCALE: f64 = 300.0;
/// The engine's own word counts as so many games on each side of 0.00. It keeps the fit finite.
const PRIOR_GAMES: usize = 2;
const NEWTON_STEPS: usize = 30;

/// White's score as a logistic function of the engine's verdict on an opening. The engine's 0.00 need
/// not be a level game, least of all under rules that it was not trained for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Curve {
    intercept: f64,
    slope: f64,
}

impl Curve {
    /// The likeliest, given White's lead before each game and White's points after it.
    pub(super) fn fit(games: &[(f64, f64)]) -> Self {
        let prior = [-SCALE, SCALE].map(|lead| (lead, expected_score(lead))).repeat(PRIOR_GAMES);
        let games = [games, &prior].concat();
        (0..NEWTON_STEPS).fold(Self { intercept: 0.0, slope: 0.0 }, |it, _| it.improved(&games))
    }

    pub(super) fn white_score(self, lead: f64) -> f64 {
        1.0 / (1.0 + (-self.intercept - self.slope * lead / SCALE).exp())
    }

    /// One step of Newton's method.
    fn improved(self, games: &[(f64, f64)]) -> Self {
        let moment = |power: i32, weight: fn(f64, f64) -> f64| -> f64 {
            let term = |&(lead, points): &(f64, f64)| {
                (lead / SCALE).powi(power) * weight(points, self.white_score(lead))
            };
            games.iter().map(term).sum()
        };
        let [g0, g1] = [0, 1].map(|power| moment(power, |points, expected| points - expected));
        let [h0, h1, h2] = [0, 1, 2].map(|power| moment(power, |_, it| it * (1.0 - it)));
        let determinant = h0 * h2 - h1 * h1;
        Self {
            intercept: self.intercept + (h2 * g0 - h1 * g1) / determinant,
            slope: self.slope + (h0 * g1 - h1 * g0) / determinant,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn games_show_where_a_biased_engine_s_level_lies() {
        let mut rng = fastrand::Rng::with_seed(1);
        let game = |_| {
            let lead = 1000.0 * rng.f64() - 500.0;
            (lead, f64::from(rng.f64() < expected_score(2.0 * (lead - 150.0))))
        };
        let curve = Curve::fit(&(0..4000).map(game).collect::<Vec<_>>());
        assert!((curve.white_score(150.0) - 0.5).abs() < 0.04, "{curve:?}");
        assert!((curve.white_score(0.0) - expected_score(-300.0)).abs() < 0.04, "{curve:?}");
    }

    #[test]
    fn without_games_it_takes_the_engine_s_word_and_a_clean_sweep_stays_finite() {
        assert!((Curve::fit(&[]).white_score(100.0) - expected_score(100.0)).abs() < 1e-9);
        for lead in [-576.0, 0.0, 576.0] {
            let score = Curve::fit(&vec![(lead, 1.0); 1000]).white_score(lead);
            assert!((0.98..=1.0).contains(&score), "{score} at {lead}");
        }
    }
}
