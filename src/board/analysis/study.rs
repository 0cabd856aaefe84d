//! Questions about many games, and about armies. All but the explorer end with the command line's JSON.

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::post;
use axum::{Json, Router};
use fastrand::Rng;
use serde::{Deserialize, Serialize};
use serde_json::json;
use shakmaty::Color;
use tabiya_analysis::{AnalystPool, Explorer, Players, Puzzles, Results, army};
use tabiya_rules::FixedSetup;
use tabiya_rules::notation::pgn::Record;

use super::{convene, parse_result};
use crate::error::ApiError;
use crate::request::{Body, GameMoves, parse_variant};
use crate::searches::{Listener, Searches};
use crate::view::Ply;

pub(super) fn routes() -> Router<Searches> {
    Router::new()
        .route("/explorer", post(explore))
        .route("/players", post(players))
        .route("/puzzles", post(puzzles))
        .route("/armies/{question}", post(armies))
}

#[derive(Deserialize)]
struct Stored {
    game: GameMoves,
    result: Option<String>,
    white: Option<String>,
    black: Option<String>,
}

#[derive(Deserialize)]
struct Collection {
    games: Vec<Stored>,
    #[serde(default)]
    effort: u32,
}

impl Stored {
    fn record(&self) -> Result<Record, ApiError> {
        let mut record = Record::new(self.game.replay()?);
        record.set_stated_result(parse_result(self.result.as_deref())?);
        for (tag, name) in [("White", &self.white), ("Black", &self.black)] {
            record.set_tag(tag, name.as_deref().unwrap_or("?"));
        }
        Ok(record)
    }
}

impl Collection {
    /// Visits each good game with its number, and names the others.
    fn each(&self, mut visit: impl FnMut(usize, &Record)) -> Vec<String> {
        let complaint = |(number, stored): (usize, &Stored)| {
            let error = stored.record().map(|record| visit(number, &record)).err()?.json();
            Some(format!("game {number}: {}", error["error"]["message"].as_str()?))
        };
        (1..).zip(&self.games).filter_map(complaint).collect()
    }

    fn progress(&self, number: usize) -> impl Serialize + use<> {
        json!({ "done": number as f64 / self.games.len() as f64 })
    }
}

#[derive(Deserialize)]
struct Exploring {
    game: GameMoves,
    #[serde(flatten)]
    collection: Collection,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Explored {
    /// Those that reach the position.
    games: u32,
    next: Vec<Played>,
    /// One for each game that was skipped.
    errors: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ExploredMove"))]
struct Played {
    r#move: Ply,
    #[serde(flatten)]
    results: Results,
    /// White's score in the finished games, from 0 to 1.
    share: Option<f64>,
}

async fn explore(Body(request): Body<Exploring>) -> Result<Json<Explored>, ApiError> {
    let game = request.game.replay()?;
    // Many games must not hold up another tab's move.
    let exploring = tokio::task::spawn_blocking(move || {
        let mut explorer = Explorer::new(game.rules());
        let errors = request.collection.each(|_, record| explorer.add(&record.game, record.result));
        let found = explorer.explore(game.position(), 1, usize::MAX);
        let next = found.next.iter().map(|branch| Played {
            r#move: Ply::new(game.position(), branch.mv),
            results: branch.results,
            share: branch.white_score.map(|percent| percent / 100.0),
        });
        Explored { games: found.results.games, next: next.collect(), errors }
    });
    exploring.await.map(Json).map_err(ApiError::internal)
}

async fn players(
    State(searches): State<Searches>,
    Body(request): Body<Collection>,
) -> Result<Response, ApiError> {
    convene(&searches, request.effort, move |pool, listener| {
        let mut players = Players::new(None);
        let errors = request.each(|number, record| {
            players.add(pool, number, record, |_| {});
            listener.tell(request.progress(number));
        });
        listener.tell(json!({ "done": 1, "players": players.finish(), "errors": errors }));
        Some(())
    })
    .await
}

async fn puzzles(
    State(searches): State<Searches>,
    Body(request): Body<Collection>,
) -> Result<Response, ApiError> {
    convene(&searches, request.effort, move |pool, listener| {
        let mut found = Puzzles::default();
        let errors = request.each(|number, record| {
            found.add(pool, number, &record.game, || {});
            listener.tell(request.progress(number));
        });
        listener.tell(json!({ "done": 1, "puzzles": found.list, "errors": errors }));
        Some(())
    })
    .await
}

#[derive(Deserialize)]
struct AboutArmy {
    variant: String,
    /// As its file reads.
    army: String,
    against: Option<String>,
    #[serde(default)]
    effort: u32,
}

async fn armies(
    State(searches): State<Searches>,
    Path(question): Path<String>,
    Body(request): Body<AboutArmy>,
) -> Result<Response, ApiError> {
    let variant = parse_variant(&request.variant)?;
    let read = |name: &str, text: &str| {
        let army =
            FixedSetup::parse(name, text).map_err(|cause| ApiError::refused("army", cause))?;
        army::check(&army, variant).map_err(|cause| ApiError::refused("army", cause))?;
        Ok::<_, ApiError>(army)
    };
    let army = read("army", &request.army)?;
    let against = match question.as_str() {
        "versus" => Some(read("against", request.against.as_deref().unwrap_or_default())?),
        "counter" | "weaknesses" => None,
        _ => {
            return Err(ApiError::new(
                StatusCode::NOT_FOUND,
                "request",
                "there is no such question",
            ));
        }
    };
    let work = move |pool: &mut AnalystPool, listener: &Listener| {
        let (rng, tell) =
            (&mut Rng::with_seed(1), |done: f64| listener.tell(json!({ "done": done })));
        let found = if let Some(against) = &against {
            json!(pool.versus(variant, [&army, against], army::VERSUS_PAIRS.into(), rng, tell)?)
        } else if question == "counter" {
            json!(pool.counter(
                variant,
                &army,
                &Color::ALL,
                army::COUNTER_ROUNDS.into(),
                rng,
                tell
            )?)
        } else {
            json!(pool.weaknesses(variant, &army, army::SPARRING_PAIRS.into(), rng, tell)?)
        };
        listener.tell(json!({ "done": 1, question: found }));
        Some(())
    };
    convene(&searches, request.effort, work).await
}
