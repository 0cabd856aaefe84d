//! An engine that scores finished setups.

use shakmaty::ByColor;
use tabiya_rules::Game;

use super::Error;
use super::book::Openings;
use super::host::{Duties, Evaluation, Fault, HostedEngine, Program};
use super::limits::{Allowance, Limits};
use super::run::Stop;

/// A judge as the user describes it.
#[derive(Debug)]
pub struct JudgeSpec {
    pub program: Program,
    pub limits: Limits,
}

/// A judge at work.
pub(super) struct Judge<'a> {
    pub engine: HostedEngine<'a>,
    limits: Limits,
    stop: &'a Stop,
}

impl<'a> Judge<'a> {
    pub(super) fn new(spec: &'a JudgeSpec, openings: &Openings, stop: &'a Stop) -> Self {
        let duties = Duties { places: None, plays_chess960: openings.need_chess960() };
        Self { engine: HostedEngine::new(&spec.program, duties, stop), limits: spec.limits, stop }
    }

    /// The score from White's side. It owes nothing to the setups judged before.
    pub(super) fn score(&mut self, game: &Game) -> Result<Evaluation, Error> {
        let mover = game.position().turn();
        let allowance = Allowance { limits: self.limits, clocks: ByColor::default(), mover };
        let (program, engine) = (self.engine.program, &mut self.engine);
        let answer = self.stop.persist(|| {
            engine.start()?;
            let answer = engine.new_game(game, 0).and_then(|()| engine.search(game, &allowance));
            answer.inspect_err(|_| engine.kill()).map_err(|fault| program.error(fault))
        })?;
        engine.end_game(None);
        let silence = || program.error(Fault::Unfit("the judge gave no exact score".to_owned()));
        let evaluation = answer.evaluation.ok_or_else(silence)?;
        Ok(mover.fold_wb(evaluation, -evaluation))
    }
}
