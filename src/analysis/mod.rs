//! Ranks the drops of a position, explains one, and reviews whole games.
//!
//! [`analyse`], [`explain`] and [`review`] block while they search, and end early when their
//! `Control` is stopped. What they return serialises as the JSON of `docs/analysis.md`.

mod continuation;
mod evaluation;
mod facts;
mod finish;
mod heat;
mod json;
pub(crate) mod picture;
mod ranking;
pub(crate) mod report;
mod review;
mod why;

pub(crate) use evaluation::Evaluation;
pub(crate) use ranking::{Analysis, analyse};
pub(crate) use review::{Review, review};
pub(crate) use why::explain;

use crate::engine::{Control, Engine, Limits, Report};
use crate::rules::{Game, Outcome, Setup};

/// Why there is nothing to report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum AnalysisError {
    #[error("both hands are empty, so there are no drops to rank")]
    NothingInHand,
    #[error("the game is over: {0}")]
    GameOver(Outcome),
    #[error("the drop is not legal here")]
    IllegalDrop,
    #[error("the search was stopped before it had a result")]
    Stopped,
}

/// The game's position, if a drop can be made in it.
fn open_setup(game: &Game) -> Result<&Setup, AnalysisError> {
    let setup = game.position().setup().ok_or(AnalysisError::NothingInHand)?;
    game.outcome().map_or(Ok(setup), |outcome| Err(AnalysisError::GameOver(outcome)))
}

/// Ranks at depth 1 if the limits are too tight even for that, so only a stop leaves drops out.
fn whole_ranking(
    engine: &mut Engine,
    game: &Game,
    limits: &Limits,
    control: &Control,
    mut on_report: impl FnMut(&Report) + Send,
) -> Report {
    let report = engine.rank(game, limits, control, &mut on_report);
    if report.depth > 0 || control.is_stopped() {
        return report;
    }
    let least = Limits { search_moves: limits.search_moves.clone(), ..Limits::depth(1) };
    engine.rank(game, &least, control, on_report)
}
