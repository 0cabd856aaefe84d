//! The engine as an opponent, at eight levels.

use std::time::Duration;

use axum::extract::State;
use axum::response::Response;
use serde::{Deserialize, Serialize};

use super::error::ApiError;
use super::request::{Body, Score};
use super::searches::{Job, Searches};
use super::view;
use crate::engine::{Clock, Limits, Options};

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

/// For each drop of "Finish placing for me".
const QUICK_MS: u64 = 150;

#[derive(Deserialize)]
pub(super) struct MoveRequest {
    game: Score,
    level: usize,
    #[serde(default)]
    quick: bool,
    clock: Option<Milliseconds>,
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

    let turn = game.clone();
    let work = move |Job { engine, control, listener }: &mut Job| {
        let best = engine.search(&game, &limits, control, |_| {}).best_move();
        let best = best.ok_or_else(|| ApiError::internal("the search found no move"))?;
        listener.tell(Choice { uci: view::uci(game.position(), best) });
        Ok(())
    };
    searches.stream_in_game(options, Some(turn), work).await
}
