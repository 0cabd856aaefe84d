//! Another program: how it is run, what it must do, and how it can fail.

use std::path::PathBuf;
use std::time::Duration;

use tabiya_files::{LoadedRules, rule_file};
use tabiya_rules::RuleSet;
use tabiya_rules::notation::names::quoted;

use crate::Error;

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
    pub(super) fn check_rule_file(&self) -> Result<(), Fault> {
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

    pub(super) fn sets(&self, option: &str) -> bool {
        self.options.iter().any(|(name, _)| name.eq_ignore_ascii_case(option))
    }
}

/// What a program must be able to do.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Duties {
    /// The variant that it makes drops in, if it makes any.
    pub places: Option<RuleSet>,
    pub plays_chess960: bool,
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
