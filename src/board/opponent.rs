//! The engine as an opponent: its moves at eight levels, its hints and its answer to a draw offer.

use std::time::Duration;

use axum::extract::State;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use serde_json::json;
use shakmaty::Color;
use tabiya_engine::{Clock, Limits, Options};
use tabiya_rules::Position;
use tabiya_rules::notation;

use super::armies;
use super::error::ApiError;
use super::request::{AboutGame, Body, GameMoves};
use super::searches::{Job, Searches};
use super::view::{self, Gesture, Side};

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
pub(super) struct MoveRequest {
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
pub(super) struct Choice {
    uci: String,
}

pub(super) async fn choose_move(
    State(searches): State<Searches>,
    Body(request): Body<MoveRequest>,
) -> Result<Response, ApiError> {
    let game = request.game.replay_unfinished()?;
    let level = request.level.checked_sub(1).and_then(|index| LEVELS.get(index));
    let &Level { skill, variety, think_ms } = level.ok_or_else(|| {
        ApiError::refused("level", format!("the level must be from 1 to {}", LEVELS.len()))
    })?;
    let think_ms = if request.quick { think_ms.min(QUICK_MS) } else { think_ms };
    let duration = |ms: u32| Duration::from_millis(ms.into());
    let clock = request.clock.map(|ms| Clock::new(duration(ms.remaining), duration(ms.increment)));
    let limits = Limits { clock, ..searches.limits(Duration::from_millis(think_ms)) };
    // The page's clock also runs while the answer travels and is drawn.
    let move_overhead = Duration::from_millis(100);
    let options = Options { move_overhead, variety, skill_level: skill, ..searches.options() };

    let army = request.army.as_deref().map(armies::parse).transpose()?;
    let numbers =
        army.as_ref().filter(|_| game.rules().has_drops()).map(|it| it.check_numbers(game.rules()));
    numbers.transpose().map_err(|cause| ApiError::refused("army", cause))?;
    let planned = army.zip(game.position().setup()).and_then(|(army, setup)| army.choose(setup));
    let turn = game.clone();
    let work = move |Job { engine, control, listener }: &mut Job| {
        let best = planned.or_else(|| engine.search(&game, &limits, control, |_| {}).best_move());
        let best = best.ok_or_else(no_move)?;
        listener.tell(Choice { uci: view::uci(game.position(), best) });
        Ok(())
    };
    searches.stream_in_game(options, Some(turn), work).await
}

fn no_move() -> ApiError {
    ApiError::internal("the search found no move")
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Hint {
    #[serde(flatten)]
    gesture: Gesture,
    san: String,
}

pub(super) async fn hint(
    State(searches): State<Searches>,
    Body(request): Body<AboutGame>,
) -> Result<Response, ApiError> {
    let game = request.game.replay_unfinished()?;
    let limits = searches.limits(ADVICE_TIME);
    let work = move |Job { engine, control, listener }: &mut Job| {
        let best =
            engine.search(&game, &limits, control, |_| {}).best_move().ok_or_else(no_move)?;
        let (gesture, san) =
            (Gesture::new(game.position().turn(), best), notation::san(game.position(), best));
        listener.tell(Hint { gesture, san });
        Ok(())
    };
    searches.stream(searches.options(), work).await
}

#[derive(Deserialize)]
pub(super) struct DrawOffer {
    game: GameMoves,
    /// The engine's.
    side: Side,
}

pub(super) async fn weigh_draw(
    State(searches): State<Searches>,
    Body(offer): Body<DrawOffer>,
) -> Result<Response, ApiError> {
    let game = offer.game.replay_unfinished()?;
    let limits = searches.limits(ADVICE_TIME);
    let work = move |Job { engine, control, listener }: &mut Job| {
        let report = engine.search(&game, &limits, control, |_| {});
        let for_mover = report.lines.first().ok_or_else(no_move)?.score;
        let lead =
            for_mover.centipawns().or(for_mover.mate_in().map(|moves| moves.signum() * i32::MAX));
        let sign = if game.position().turn() == Color::from(offer.side) { 1 } else { -1 };
        listener
            .tell(json!({ "accepts": sign * lead.unwrap_or(0) <= most_given_up(game.position()) }));
        Ok(())
    };
    searches.stream(searches.options(), work).await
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
