//! Runs other people's programs, trusting them with nothing.

mod answer;
mod engine;
mod options;
mod process;
mod tether;
mod uci;
mod xboard;

use std::path::PathBuf;
use std::time::Duration;

use shakmaty::{KnownOutcome, Move};

pub(super) use answer::Answer;
pub use answer::Evaluation;
pub(super) use engine::HostedEngine;
pub use uci::Uci;
pub(super) use uci::UciSession;

use tabiya_files::{LoadedRules, rule_file};
use tabiya_rules::notation::names::quoted;
use tabiya_rules::{Game, Position, RuleSet};

use self::process::Process;
use super::Error;
use super::limits::Allowance;

/// The command that stands for this binary.
pub const SELF: &str = "self";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Protocol {
    #[default]
    Uci,
    XBoard,
}

/// An engine's program, and how it is run.
#[derive(Clone, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a switch of its own")]
pub struct Program {
    pub command: String,
    pub arguments: Vec<String>,
    pub folder: Option<PathBuf>,
    pub stderr: Option<PathBuf>,
    pub protocol: Protocol,
    /// Sent before anything else.
    pub greeting: Option<String>,
    /// An empty value presses a button.
    pub options: Vec<(String, String)>,
    /// The game's rule file, which it is given if it makes drops and takes one.
    pub rule_file: Option<LoadedRules>,
    /// How long it may take over anything that no clock limits.
    pub timeout: Option<Duration>,
    /// Stretches the usual timeouts.
    pub timeout_scale: Option<f64>,
    /// How far it may overstep its time.
    pub time_margin: Option<Duration>,
    /// Whether it is told the legal drops. By default, if it learns the variant from an option.
    pub gets_legal_drops: Option<bool>,
    pub restarts_each_game: bool,
    pub ponders: bool,
    pub scores_for_white: bool,
    /// Whether it is sent `debug on`.
    pub debugs: bool,
    /// Whether the dialogue is copied to stderr.
    pub is_traced: bool,
}

impl Program {
    /// Ends the run over a fault that no game can be forfeited for.
    pub fn error(&self, fault: Fault) -> Error {
        let kind = if self.protocol == Protocol::Uci { "a UCI" } else { "an XBoard" };
        let cause = match fault {
            Fault::Interrupted => return Error::Interrupted,
            Fault::Unfit(cause) => cause,
            _ => format!("does not work as {kind} engine: it {fault}"),
        };
        Error::Program { command: self.command.clone(), cause }
    }

    /// Refuses a rule file of the user's that is not the game's. One that cannot be read here is
    /// left to the program.
    fn check_rule_file(&self) -> Result<(), Fault> {
        let Some(LoadedRules { rules, .. }) = &self.rule_file else { return Ok(()) };
        for (_, path) in
            self.options.iter().filter(|it| it.0.eq_ignore_ascii_case(rule_file::OPTION))
        {
            let loaded = rule_file::load(&self.folder.clone().unwrap_or_default().join(path));
            if loaded.is_ok_and(|loaded| loaded.rules != *rules) {
                let cause = format!("{} holds other rules than this run's {rules}", quoted(path));
                return Err(Fault::Unfit(format!("cannot be set up: {cause}")));
            }
        }
        Ok(())
    }

    fn sets(&self, option: &str) -> bool {
        self.options.iter().any(|(name, _)| name.eq_ignore_ascii_case(option))
    }
}

/// What a program must be able to do.
#[derive(Clone, Copy, Debug)]
pub(super) struct Duties {
    /// The variant that it makes drops in, if it makes any.
    pub places: Option<RuleSet>,
    pub plays_chess960: bool,
}

impl Duties {
    /// The rule file to give a program that takes one, unless the user has given it another.
    fn rule_file_for(&self, program: &Program) -> Result<Option<String>, Fault> {
        let is_wanted = self.places.is_some() && !program.sets(rule_file::OPTION);
        let Some(game) = program.rule_file.as_ref().filter(|_| is_wanted) else { return Ok(None) };
        let unfit = |cause| Fault::Unfit(format!("cannot be given the rules: {cause}"));
        Ok(game.unchanged_path().map_err(unfit)?.map(|path| path.display().to_string()))
    }
}

/// How a program loses other than by the rules. The text continues a sentence such as "White ...".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("crashes or disconnects")]
    Crash,
    #[error("hangs: no answer within the timeout of {} s", .0.as_secs_f64())]
    Hang(Duration),
    #[error("floods its output")]
    Flood,
    #[error("loses on time")]
    Overstep,
    #[error("makes an illegal move: {0}")]
    Illegal(String),
    /// It refuses a legal move, or claims a result that the rules do not give.
    #[error("disputes the rules: {0}")]
    Dispute(String),
    #[error("resigns")]
    Resignation,
    /// It cannot be started, or cannot do what it is there for.
    #[error("{0}")]
    Unfit(String),
    /// Nothing wrong: the run was called off.
    #[error("is interrupted")]
    Interrupted,
}

/// A running program, in whichever protocol it speaks. Dropping it kills the program.
trait Session: Send {
    /// What it calls itself.
    fn name(&self) -> Option<&str>;

    /// Clears what it remembers. A program with an option `Seed` gets this one, if there is one.
    fn new_game(&mut self, game: &Game, seed: Option<u64>) -> Result<(), Fault>;

    /// Searches the game's last position. Changes of variant happen off the clock.
    fn search(&mut self, game: &Game, allowance: &Allowance) -> Result<Answer, Fault>;

    /// Lets a program that ponders think about the reply that it expects.
    fn ponder(&mut self, _game: &Game, _reply: Move, _allowance: &Allowance) {}

    /// Leaves the program idle, and says whether it can play another game.
    fn end_game(&mut self, result: Option<KnownOutcome>) -> bool;

    fn process(&self) -> &Process;
}

/// The position after the last drop so far, and the moves made since.
pub(super) fn play_phase(game: &Game) -> (Position, &[Move]) {
    let (drops, moves) = game.moves().split_at(game.moves().partition_point(|mv| mv.is_put()));
    (drops.iter().fold(game.start().clone(), |at, &drop| at.after(drop)), moves)
}

/// Whether only Chess960 mode can express the position's castling rights.
fn needs_chess960(position: &Position) -> bool {
    let castles = position.chess().map(shakmaty::Position::castles);
    castles.is_some_and(|castles| castles.any() && castles.mode().is_chess960())
}
