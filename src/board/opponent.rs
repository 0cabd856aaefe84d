//! The engine as an opponent: its moves at eight levels, its hints and its answer to a draw offer.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use shakmaty::{Color, Move};
use tabiya_engine::{Clock, Engine, Limits, Options, Report};
use tabiya_rules::{FixedSetup, Game, Position};

use crate::engines::Job;
use crate::error::Error;
use crate::view::{AboutSide, GameMoves, Gesture, Ply};

struct Level {
    skill: u8,
    /// Every level has some, or it would place the same army in each game.
    variety: u32,
    think_ms: u64,
}

const LEVELS: [Level; 8] = [
    Level { skill: 0, variety: 150, think_ms: 50 },
    Level { skill: 3, variety: 100, think_ms: 100 },
    Level { skill: 6, variety: 70, think_ms: 150 },
    Level { skill: 9, variety: 50, think_ms: 200 },
    Level { skill: 12, variety: 35, think_ms: 300 },
    Level { skill: 15, variety: 25, think_ms: 500 },
    Level { skill: 18, variety: 15, think_ms: 1000 },
    Level { skill: 20, variety: 10, think_ms: 3000 },
];

/// For each drop of "Finish placing".
const QUICK_MS: u64 = 150;
/// For a hint, and for weighing a draw.
const ADVICE_TIME: Duration = Duration::from_millis(700);

#[derive(Deserialize)]
pub struct MoveRequest {
    game: GameMoves,
    level: usize,
    #[serde(default)]
    quick: bool,
    clock: Option<Milliseconds>,
    /// An army to place, as far as the opponent and the rules allow.
    army: Option<String>,
}

#[derive(Deserialize)]
struct Milliseconds {
    remaining: u32,
    increment: u32,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Choice {
    #[serde(flatten)]
    gesture: Gesture,
    #[serde(flatten)]
    ply: Ply,
}

fn choice(position: &Position, best: Option<Move>) -> Result<Choice, Error> {
    let best = best.ok_or(Error::Stopped)?;
    Ok(Choice { gesture: Gesture::new(position.turn(), best), ply: Ply::new(position, best) })
}

pub fn choose_move(job: &Job, request: &MoveRequest) -> Result<Choice, Error> {
    let game = request.game.replay_unfinished()?;
    let level = request.level.checked_sub(1).and_then(|index| LEVELS.get(index));
    let &Level { skill, variety, think_ms } = level.ok_or(Error::Level(LEVELS.len()))?;
    let think_ms = if request.quick { think_ms.min(QUICK_MS) } else { think_ms };
    let duration = |ms: u32| Duration::from_millis(ms.into());
    let clock =
        request.clock.as_ref().map(|ms| Clock::new(duration(ms.remaining), duration(ms.increment)));
    let limits = Limits { clock, ..job.engines.limits(Duration::from_millis(think_ms)) };
    // The page's clock also runs while the answer travels and is drawn.
    let move_overhead = Duration::from_millis(100);
    let options =
        Options { move_overhead, variety, skill_level: skill, ..job.engines.options.clone() };

    let mut best = None;
    if let Some(text) = &request.army {
        let army = FixedSetup::parse("", text).map_err(Error::Army)?;
        if game.rules().has_drops() {
            army.check_numbers(game.position().turn(), game.rules()).map_err(Error::Army)?;
        }
        best = game.position().setup().and_then(|setup| army.choose(setup));
    }
    if best.is_none() {
        let search = |engine: &mut Engine| engine.search(&game, &limits, job.control, |_| {});
        best = job.engines.lend(options, Some(&game), search)?.best_move();
    }
    choice(game.position(), best)
}

fn advice(job: &Job, game: &Game) -> Result<Report, Error> {
    let limits = job.engines.limits(ADVICE_TIME);
    let search = |engine: &mut Engine| engine.search(game, &limits, job.control, |_| {});
    Ok(job.engines.lend(job.engines.options.clone(), None, search)?)
}

pub fn hint(job: &Job, game: &GameMoves) -> Result<Choice, Error> {
    let game = game.replay_unfinished()?;
    choice(game.position(), advice(job, &game)?.best_move())
}

/// The side is the engine's.
pub fn accepts_draw(job: &Job, offer: &AboutSide) -> Result<bool, Error> {
    let game = offer.game.replay_unfinished()?;
    let score = advice(job, &game)?.lines.first().ok_or(Error::Stopped)?.score;
    let lead = score.centipawns().or(score.mate_in().map(|moves| moves.signum() * i32::MAX));
    let sign = if game.position().turn() == Color::from(offer.side) { 1 } else { -1 };
    Ok(sign * lead.unwrap_or(0) <= most_given_up(game.position()))
}

/// The greatest lead, in centipawns, at which a draw is taken. Early on it plays on unless it is
/// clearly worse, and among the drops nothing is clear enough.
fn most_given_up(position: &Position) -> i32 {
    match position.chess() {
        None => i32::MIN,
        Some(_) if position.move_number() > 40 || position.board().occupied().count() <= 12 => 25,
        Some(_) => -100,
    }
}
