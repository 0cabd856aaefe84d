//! Runs other people's programs, trusting them with nothing.

mod options;
mod process;
mod program;
mod session;
mod uci;
mod uci_session;
mod xboard;

use std::time::Duration;

use shakmaty::{ByColor, Color, KnownOutcome, Move};
use tabiya_engine::{Control, Limits};
use tabiya_rules::{Game, Variant};

use self::options::is_text;
pub(crate) use self::program::Duties;
pub use self::program::{Fault, Program, Protocol, SELF};
pub use self::session::Evaluation;
use self::session::Session;
pub(crate) use self::session::{Answer, play_phase};
pub(crate) use self::uci_session::UciSession;
use self::xboard::XBoardSession;
use crate::Error;
use crate::limits::Allowance;

/// A program kept fit to play: started when it is needed, and again after a fault.
pub(crate) struct HostedEngine<'a> {
    program: &'a Program,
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
        let name = self.session.as_ref().and_then(|session| session.process().name.as_ref());
        name.unwrap_or(&self.program.command)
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

    /// Some programs read a file only when they first search. So if an option may name one, a copy
    /// of the program makes a short search, which leaves the games as they would have been.
    pub(crate) fn try_options(&mut self) -> Result<(), Error> {
        if !self.program.options.iter().any(|(_, value)| is_text(value)) {
            return Ok(());
        }
        let time_margin = Some(Duration::from_secs(30));
        let program = Program { stderr: None, time_margin, ..self.program.clone() };
        let mut copy = HostedEngine::new(&program, self.duties, self.stop);
        copy.start()?;
        let session = copy.session.as_mut().expect("it has started");
        let game = Game::new(self.duties.places.unwrap_or(Variant::Chess.into()));
        let limits = &Limits { depth: Some(1), ..Limits::movetime(Duration::from_secs(1)) };
        let allowance =
            Allowance { limits, clocks: ByColor::default(), mover: game.position().turn() };
        session.process().listen_for_complaints();
        let answer = session.new_game(&game).and_then(|()| session.search(&game, &allowance));
        Err(program.error(match session.process().unless_it_complained(answer) {
            Err(Fault::Crash) => {
                Fault::Unfit("crashes at its first search with these options".into())
            }
            Err(fault @ (Fault::Unfit(_) | Fault::Interrupted)) => fault,
            // Anything else is for a game to show.
            _ => return Ok(()),
        }))
    }

    /// Clears what it remembers. A program with a `Seed` that the user left alone gets this one.
    pub fn new_game(&mut self, game: &Game, seed: u64) -> Result<(), Fault> {
        let session = self.session.as_mut().ok_or(Fault::Crash)?;
        let command = session.process().options.seed_command(seed);
        if let Some(command) = command.filter(|_| !self.program.sets("Seed")) {
            session.process().send(command);
        }
        session.new_game(game)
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
            session.process().quit();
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
