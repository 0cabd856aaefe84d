//! Runs other people's programs, trusting them with nothing.

mod answer;
mod engine;
mod process;
mod tether;
mod uci;
mod view;

use std::path::PathBuf;
use std::time::Duration;

pub(super) use answer::Answer;
pub(crate) use answer::Evaluation;
pub(super) use engine::{Duties, HostedEngine};
pub(super) use view::play_phase;

/// The command that stands for this binary.
pub(crate) const SELF: &str = "self";

/// A UCI program, and how it is run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Program {
    pub command: String,
    pub arguments: Vec<String>,
    pub folder: Option<PathBuf>,
    pub stderr: Option<PathBuf>,
    /// Sent before `uci`.
    pub greeting: Option<String>,
    /// An empty value presses a button.
    pub options: Vec<(String, String)>,
    /// How long it may take over anything that no clock limits.
    pub timeout: Option<Duration>,
    /// How far it may overstep its time.
    pub time_margin: Option<Duration>,
    pub restarts_each_game: bool,
    pub ponders: bool,
    pub scores_for_white: bool,
}

/// What a program did wrong. The text continues a sentence such as "White ...".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Fault {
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
    /// Nothing wrong: the run was called off.
    #[error("is interrupted")]
    Interrupted,
}
