//! A program kept fit to play: started when it is needed, and again after a fault.

use shakmaty::{Color, KnownOutcome, Move};
use tabiya_engine::Control;
use tabiya_rules::Game;

use super::uci::UciSession;
use super::xboard::XBoardSession;
use super::{Answer, Duties, Fault, Program, Protocol, Session};
use crate::Error;
use crate::limits::Allowance;

pub(crate) struct HostedEngine<'a> {
    pub program: &'a Program,
    duties: Duties,
    stop: &'a Control,
    /// `None` while it is not running.
    session: Option<Box<dyn Session>>,
}

impl<'a> HostedEngine<'a> {
    pub fn new(program: &'a Program, duties: Duties, stop: &'a Control) -> Self {
        Self { program, duties, stop, session: None }
    }

    pub fn name(&self) -> &str {
        self.session.as_ref().and_then(|session| session.name()).unwrap_or(&self.program.command)
    }

    /// Starts the program unless it is running, and checks that it is up to its duties.
    pub fn start(&mut self) -> Result<(), Error> {
        self.connect().map_err(|fault| self.program.error(fault))
    }

    pub fn connect(&mut self) -> Result<(), Fault> {
        let Self { program, duties, stop, session: None } = *self else { return Ok(()) };
        self.session = Some(match program.protocol {
            Protocol::Uci => Box::new(UciSession::start(program, duties, stop)?),
            Protocol::XBoard => Box::new(XBoardSession::start(program, duties, stop)?),
        });
        Ok(())
    }

    /// Clears what it remembers. A program with a `Seed` that the user left alone gets this one.
    pub fn new_game(&mut self, game: &Game, seed: u64) -> Result<(), Fault> {
        // Within a spin option's range, and never the zero that asks for a fresh seed.
        let seed = (!self.program.sets("Seed")).then_some(seed % i32::MAX as u64 + 1);
        self.session.as_mut().ok_or(Fault::Crash)?.new_game(game, seed)
    }

    pub fn search(&mut self, game: &Game, allowance: &Allowance) -> Result<Answer, Fault> {
        let mut answer = self.session.as_mut().ok_or(Fault::Crash)?.search(game, allowance)?;
        if self.program.scores_for_white && allowance.mover == Color::Black {
            answer.evaluation = answer.evaluation.map(|evaluation| -evaluation);
        }
        Ok(answer)
    }

    pub fn ponder(&mut self, game: &Game, reply: Move, allowance: &Allowance) {
        if let Some(session) = self.session.as_mut().filter(|_| self.program.ponders) {
            session.ponder(game, reply, allowance);
        }
    }

    /// Leaves the program idle, or gone if the next game is to start it afresh.
    pub(crate) fn end_game(&mut self, result: Option<KnownOutcome>) {
        let can_go_on = self.session.as_mut().is_some_and(|session| session.end_game(result));
        if !can_go_on || self.program.restarts_each_game {
            self.quit();
        }
    }

    pub(crate) fn quit(&mut self) {
        if let Some(session) = self.session.take() {
            session.quit();
        }
    }

    pub fn kill(&mut self) {
        self.session = None;
    }
}

impl Drop for HostedEngine<'_> {
    fn drop(&mut self) {
        self.quit();
    }
}
