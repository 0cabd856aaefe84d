//! Openings to choose the even ones from, each with the engine's score.
//!
//! In a lopsided game, drops at random hardly ever make up for the edge. So each opening is steered
//! towards a lead of its own, and together they range from good for Black to good for White.

use std::collections::HashSet;

use fastrand::Rng;
use tabiya_analysis::{Analyst, AnalystPool, Effort, Evaluation};
use tabiya_engine::{Control, Engine, Options};
use tabiya_rules::{Game, RuleSet};

use super::setups::unmirrored;
use crate::Error;
use crate::run::{Stream, rng, shuffle};
use crate::selfplay::{Listener, SelfPlay, Series};

/// In centipawns, for either side.
const FURTHEST_AIM: i32 = 300;
/// Each drop is the one of so many at random that comes nearest to the aim.
const CHOICES: usize = 16;
/// An opening's search is so many times as large as a move's.
const SCORING_EFFORT: f64 = 4.0;

pub(super) struct Candidate {
    pub game: Game,
    /// From White's side.
    pub score: Evaluation,
}

/// What so many tries give. No two are the same or mirror images.
pub(super) fn candidates(
    series: &Series,
    drops: u32,
    tries: u64,
    games: &SelfPlay,
    listener: Listener,
) -> Result<Vec<Candidate>, Error> {
    let (limits, run, seed) = (series.thinking.limits(), games.run, games.seed());
    let networks = series.game.networks.clone();
    let options = Options { threads: run.concurrency, networks, ..Options::default() };
    let mut pool = AnalystPool::new(&options, Effort::new(limits), &Control::new())
        .map_err(|error| Error::Run(error.to_string()))?;

    let attempt = |analyst: &mut Analyst, &index: &u64| {
        let game =
            steered(analyst.engine, series.game.rules, drops, &mut rng(seed, Stream::Start, index));
        let candidate = game.and_then(|game| {
            let line = analyst.best(&game, &[], analyst.effort.times(SCORING_EFFORT))?;
            Some(Candidate { score: Evaluation::of(&line).for_white(game.position().turn()), game })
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
    let is_new = |it: &Candidate| boards.insert(unmirrored(it.game.position().board().clone()));
    Ok(found.into_iter().flatten().filter(is_new).collect())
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
