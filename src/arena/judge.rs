//! An engine that scores finished setups.

use shakmaty::ByColor;

use super::Error;
use super::book::Openings;
use super::host::{Duties, Evaluation, HostedEngine, Program};
use super::limits::{Allowance, Limits};
use super::run::Stop;
use crate::rules::Game;

/// A judge as the user describes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct JudgeSpec {
    pub program: Program,
    pub limits: Limits,
}

/// A judge at a table.
pub(super) struct Judge {
    engine: HostedEngine,
    limits: Limits,
    stop: Stop,
}

impl Judge {
    pub(super) fn start(spec: &JudgeSpec, openings: &Openings, stop: &Stop) -> Result<Self, Error> {
        let duties = Duties { places: None, plays_chess960: openings.need_chess960() };
        let engine = HostedEngine::start(&spec.program, duties, stop)?;
        Ok(Self { engine, limits: spec.limits, stop: stop.clone() })
    }

    /// The score from White's side. It owes nothing to the setups judged before.
    pub(super) fn score(&mut self, game: &Game) -> Result<Evaluation, Error> {
        let mover = game.position().turn();
        let allowance = Allowance { limits: self.limits, clocks: ByColor::default(), mover };
        let engine = &mut self.engine;
        let answer = self.stop.persist(|| {
            engine.revive()?;
            let answer = engine.new_game(0).and_then(|()| engine.search(game, &allowance));
            answer.inspect_err(|_| engine.kill()).map_err(|fault| engine.fatal(&fault))
        })?;
        engine.end_game();
        let evaluation =
            answer.evaluation.ok_or_else(|| engine.error("the judge gave no score".into()))?;
        Ok(mover.fold_wb(evaluation, -evaluation))
    }
}
