//! The finished setup that a line leads to.

use std::time::Duration;

use serde::Serialize;
use shakmaty::Move;

use super::continuation::Continuation;
use super::evaluation::Evaluation;
use super::json;
use crate::engine::{Control, Engine, Limits};
use crate::rules::{Game, Position};

/// There may be 31 drops to add, so each gets only a glance.
const GLANCE_NODES: u64 = 8_000;
/// All of them together take at most half as long as one search.
const GLANCES_A_SEARCH: u32 = 64;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Finish {
    /// The first position of play, or the one in which a side has no legal drop.
    #[serde(rename = "fen", serialize_with = "json::fen")]
    pub position: Position,
    /// The searched line, then the drops that complete it.
    pub drops: Continuation,
    /// From White's view. `None` if the game is over.
    pub score: Option<Evaluation>,
    pub ending: Option<String>,
}

impl Finish {
    /// Follows the line while drops last, and lets the engine make the rest. `None` if stopped.
    pub(super) fn of(
        engine: &mut Engine,
        game: &Game,
        line: &[Move],
        limits: &Limits,
        control: &Control,
    ) -> Option<Self> {
        let glance = glance(limits);
        let mut finished = game.clone();
        let mut line = line.iter().copied();
        while finished.position().is_drop_phase() && finished.outcome().is_none() {
            let search = || engine.search(&finished, &glance, control, |_| {}).best_move();
            let drop = line.next().or_else(search).filter(|_| !control.is_stopped())?;
            finished.play(drop).ok()?;
        }
        let report = engine.search(&finished, &glance, control, |_| {});
        let position = finished.position().clone();
        Some(Self {
            drops: Continuation::new(game, &finished.moves()[game.moves().len()..]),
            score: report.lines.first().map(|line| Evaluation::of(line).for_white(position.turn())),
            ending: finished.outcome().map(|outcome| outcome.to_string()),
            position,
        })
    }

    pub(super) fn title(&self) -> String {
        let score = self.score.map(|score| format!("Finished setup: {score} for White"));
        self.ending.clone().or(score).unwrap_or_default()
    }
}

fn glance(limits: &Limits) -> Limits {
    let share = |time: Duration| (time / GLANCES_A_SEARCH).max(Duration::from_millis(1));
    Limits {
        depth: limits.depth,
        nodes: Some(limits.nodes.map_or(GLANCE_NODES, |nodes| nodes.min(GLANCE_NODES))),
        movetime: limits.movetime.map(share),
        ..Limits::default()
    }
}
