//! The best lines and heat maps of a position, one drop explained, and a game reviewed.

use std::time::Duration;

use axum::extract::State;
use axum::response::Response;
use serde_json::{Value, json};
use shakmaty::{Color, Move};

use super::error::ApiError;
use super::request::{AboutGame, Body};
use super::searches::{Job, LONGEST_SEARCH, Searches};
use super::view::{Gesture, Ply};
use crate::analysis::{self, Analysis, Evaluation, Review};
use crate::engine::{Options, Report};
use crate::rules::Game;

const LINES: usize = 3;
/// For each of the few searches that explain a drop.
const WHY_TIME: Duration = Duration::from_millis(700);
/// Likewise for each drop of a review.
const REVIEW_TIME: Duration = Duration::from_millis(250);

/// Tells each depth as it is reached.
pub(super) async fn analyse(
    State(searches): State<Searches>,
    Body(request): Body<AboutGame>,
) -> Result<Response, ApiError> {
    let game = request.game.replay_unfinished()?;
    let limits = searches.limits(LONGEST_SEARCH);
    let work = move |Job { engine, control, listener }: &mut Job| {
        if game.position().is_drop_phase() {
            let tell = |found: &Analysis| listener.tell(ranking(&game, found));
            tell(
                &analysis::analyse(engine, &game, &limits, control, tell)
                    .map_err(ApiError::internal)?,
            );
        } else {
            let tell = |report: &Report| listener.tell(best_lines(&game, report));
            tell(&engine.search(&game, &limits, control, tell));
        }
        Ok(())
    };
    searches.stream(Options { multi_pv: LINES, ..searches.options() }, work).await
}

fn ranking(game: &Game, found: &Analysis) -> Value {
    let best = found.drops.iter().take(LINES);
    let lines = best.map(|drop| line(game, drop.line.moves(), drop.score));
    let lines: Vec<Value> = lines.collect();
    json!({ "depth": found.depth, "nodes": found.nodes, "lines": lines, "heat": found.heat_maps })
}

fn best_lines(game: &Game, report: &Report) -> Value {
    let lines: Vec<Value> =
        report.lines.iter().map(|best| line(game, &best.moves, Evaluation::of(best))).collect();
    json!({ "depth": report.depth, "nodes": report.nodes, "lines": lines, "heat": [] })
}

fn line(game: &Game, moves: &[Move], score: Evaluation) -> Value {
    let side = game.position().turn();
    let plies = moves.iter().scan(game.position().clone(), |position, &mv| {
        let next = position.play(mv)?;
        Some(Ply::new(&std::mem::replace(position, next), mv))
    });
    json!({
        "score": for_white(score, side),
        "first": moves.first().map(|&mv| Gesture::new(side, mv)),
        "moves": plies.collect::<Vec<_>>(),
    })
}

fn for_white(evaluation: Evaluation, view: Color) -> Value {
    let Evaluation { score, wdl } = evaluation.for_white(view);
    json!({ "cp": score.centipawns(), "mate": score.mate_in(), "share": wdl.expected_score() })
}

/// Explains the game's last drop.
pub(super) async fn why(
    State(searches): State<Searches>,
    Body(request): Body<AboutGame>,
) -> Result<Response, ApiError> {
    let mut game = request.game.replay()?;
    let Some(&drop @ Move::Put { .. }) = game.moves().last() else {
        return Err(ApiError::refused("phase", "the last move is not a drop"));
    };
    game.truncate(game.moves().len() - 1);
    let limits = searches.limits(WHY_TIME);
    let work = move |Job { engine, control, listener }: &mut Job| {
        let why =
            analysis::explain(engine, &game, drop, &limits, control).map_err(ApiError::internal)?;
        let facts = why.facts.into_iter().map(|fact| fact.text);
        let sentences: Vec<String> = [why.summary].into_iter().chain(facts).collect();
        listener.tell(json!({ "why": sentences }));
        Ok(())
    };
    searches.stream(searches.options(), work).await
}

/// Tells the share that is done after each drop, and at last the review.
pub(super) async fn review(
    State(searches): State<Searches>,
    Body(request): Body<AboutGame>,
) -> Result<Response, ApiError> {
    let game = request.game.replay()?;
    if !matches!(game.moves().first(), Some(Move::Put { .. })) {
        return Err(ApiError::refused("phase", "the game has no drops to review"));
    }
    let limits = searches.limits(REVIEW_TIME);
    let work = move |Job { engine, control, listener }: &mut Job| {
        let review = analysis::review(engine, &game, &limits, control, |so_far| {
            listener.tell(json!({ "done": so_far.drops.len() as f64 / so_far.total_drops as f64 }));
        });
        listener.tell(json!({ "done": 1, "review": verdicts(&review) }));
        Ok(())
    };
    searches.stream(searches.options(), work).await
}

fn verdicts(review: &Review) -> Value {
    let drops = review.drops.iter().map(|drop| {
        json!({
            "ply": drop.ply,
            "score": for_white(drop.played.score, drop.side),
            "judgement": drop.verdict,
            "best": Ply::new(&drop.position, drop.best.drop),
        })
    });
    json!({
        "drops": drops.collect::<Vec<_>>(),
        "accuracy": { "white": review.white.accuracy, "black": review.black.accuracy },
    })
}
