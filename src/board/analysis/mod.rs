//! The best lines and heat maps of a position, one turn judged, and a game reviewed.

mod answers;
mod study;

use axum::Router;
use axum::extract::State;
use axum::response::Response;
use axum::routing::post;
use serde::Deserialize;
use shakmaty::KnownOutcome;
use tabiya_analysis::{Analyst, AnalystPool, Effort, STOPPED, Turn};
use tabiya_engine::{Limits, Options};
use tabiya_rules::notation::names::quoted;

use super::error::ApiError;
use super::request::{AboutGame, Body, GameMoves};
use super::searches::{Job, LONGEST_SEARCH, Listener, Searches};
use answers::{Explained, Judged, Ranking, ReviewEvent};

#[cfg(test)]
pub(super) type Answers = (Ranking, Explained, ReviewEvent, study::Explored);

const LINES: usize = 3;
const MOST_EFFORT: u32 = 3;

pub(super) fn routes() -> Router<Searches> {
    Router::new()
        .route("/analysis", post(analyse))
        .route("/why", post(why))
        .route("/review", post(review))
        .merge(study::routes())
}

#[derive(Deserialize)]
struct Judging {
    game: GameMoves,
    #[serde(default)]
    effort: u32,
    result: Option<String>,
}

/// Tells each depth as it is reached. A heat map needs every drop, but in play a few lines do.
async fn analyse(
    State(searches): State<Searches>,
    Body(request): Body<AboutGame>,
) -> Result<Response, ApiError> {
    let game = request.game.replay_unfinished()?;
    let effort = Effort::new(searches.limits(LONGEST_SEARCH));
    let multi_pv = if game.position().is_drop_phase() { 1 } else { LINES };
    let work = move |Job { engine, control, listener }: &mut Job| {
        let mut analyst = Analyst { engine, effort: &effort, control };
        analyst.analyse(&game, &[], |found| listener.tell(Ranking::new(found, LINES)));
        Ok(())
    };
    searches.stream(Options { multi_pv, ..searches.options() }, work).await
}

/// Judges and explains the game's last drop or move.
async fn why(
    State(searches): State<Searches>,
    Body(request): Body<Judging>,
) -> Result<Response, ApiError> {
    let mut game = request.game.replay()?;
    let played = *game.moves().last().ok_or_else(nothing_to_judge)?;
    game.truncate(game.moves().len() - 1);
    let work = move |pool: &mut AnalystPool, listener: &Listener| {
        let mut analyst = pool.analyst();
        let judgement = analyst.compare_with_best(&game, played, &[])?;
        let why = analyst.explain(&game, &judgement, &[])?;
        listener.tell(Explained::new(&Turn::new(&game, judgement, Some(why))));
        Some(())
    };
    convene(&searches, request.effort, work).await
}

/// Tells each turn with the share that is done, and at last the review.
async fn review(
    State(searches): State<Searches>,
    Body(request): Body<Judging>,
) -> Result<Response, ApiError> {
    let (game, result) = (request.game.replay()?, parse_result(request.result.as_deref())?);
    game.moves().first().ok_or_else(nothing_to_judge)?;
    let result = result.or(game.outcome().map(tabiya_rules::Outcome::result));
    let work = move |pool: &mut AnalystPool, listener: &Listener| {
        let review = pool.review(&game, result, |turn| {
            let done = turn.ply as f64 / game.moves().len() as f64;
            listener.tell(ReviewEvent { done, judged: Some(Judged::new(turn)), review: None });
        });
        listener.tell(ReviewEvent::last(&review)?);
        Some(())
    };
    convene(&searches, request.effort, work).await
}

/// Streams what a pool tells. Each step of effort is four times the nodes.
async fn convene(
    searches: &Searches,
    effort: u32,
    work: impl FnOnce(&mut AnalystPool, &Listener) -> Option<()> + Send + 'static,
) -> Result<Response, ApiError> {
    if effort > MOST_EFFORT {
        return Err(ApiError::refused("limit", format!("the effort is from 0 to {MOST_EFFORT}")));
    }
    let ordinary = Limits::nodes(Effort::NODES * 4_u64.pow(effort));
    let effort = Effort::new(ordinary).capped(searches.limits(LONGEST_SEARCH));
    let work = move |Job { engine, control, listener }: &mut Job| {
        let mut pool =
            AnalystPool::new(engine.options(), effort, control).map_err(ApiError::internal)?;
        work(&mut pool, listener).ok_or_else(|| ApiError::internal(STOPPED))
    };
    searches.stream(searches.options(), work).await
}

fn nothing_to_judge() -> ApiError {
    ApiError::refused("phase", "the game has no drop or move to judge")
}

fn parse_result(result: Option<&str>) -> Result<Option<KnownOutcome>, ApiError> {
    let refusal = |text| ApiError::refused("syntax", format!("{} is no result", quoted(text)));
    result
        .filter(|&text| text != "*")
        .map(|text| text.parse().map_err(|_| refusal(text)))
        .transpose()
}
