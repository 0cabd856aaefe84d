//! The client's half of a UCI dialogue.

mod info;
mod probes;
mod session;
mod view;

use std::collections::HashMap;
use std::time::Duration;

pub(crate) use info::Info;
pub(crate) use session::UciSession;

use tabiya_rules::notation::names::excerpt;

use super::options::Options;
use super::process::Process;
use super::{Answer, Fault, Program};
use tabiya_engine::Control;

/// A UCI program that is being spoken to. Dropping it kills the program.
pub struct Uci {
    process: Process,
    /// What it calls itself.
    pub name: Option<String>,
    options: Options,
    /// The values that the referee itself has chosen, or the defaults.
    values: HashMap<String, String>,
}

impl Uci {
    /// Starts a program, and sets its options.
    pub fn start(program: &Program, stop: &Control) -> Result<Self, Fault> {
        let mut uci = Self::greet(program, stop)?;
        uci.configure(program)?;
        Ok(uci)
    }

    fn greet(program: &Program, stop: &Control) -> Result<Self, Fault> {
        let process = Process::start(program, stop)?;
        let mut uci =
            Self { process, name: None, options: Options::default(), values: HashMap::new() };
        uci.identify()?;
        Ok(uci)
    }

    fn configure(&mut self, program: &Program) -> Result<(), Fault> {
        if program.debugs {
            self.send("debug on");
        }
        if program.ponders {
            self.change_option("Ponder", "true");
        }
        for (name, value) in &program.options {
            self.send(self.options.command(name, value)?);
            self.process.listen_for_complaints();
        }
        self.process.unless_it_complained(self.await_ready())
    }

    /// Asks for its name and options.
    fn identify(&mut self) -> Result<(), Fault> {
        self.send("uci");
        self.process.await_line(|line| {
            self.name = line.strip_prefix("id name ").map(excerpt).or(self.name.take());
            self.options.declare_uci(line);
            if let Some((name, default)) = default_value(line) {
                self.values.entry(name.to_lowercase()).or_insert(default.to_owned());
            }
            line == "uciok"
        })
    }

    /// Sets an option that takes this value and has another, and says whether it did.
    fn change_option(&mut self, name: &str, value: &str) -> bool {
        let Ok(command) = self.options.command(name, value) else { return false };
        let old = self.values.insert(name.to_lowercase(), value.to_owned());
        let differs = old.is_none_or(|old| old != value);
        if differs {
            self.send(command);
        }
        differs
    }

    fn send(&self, text: impl Into<String>) {
        self.process.send(text);
    }

    fn await_ready(&self) -> Result<(), Fault> {
        self.send("isready");
        self.process.await_line(|line| line == "readyok")
    }

    /// Makes what follows independent of what went before.
    pub fn new_game(&self) -> Result<(), Fault> {
        self.send("ucinewgame");
        self.await_ready()
    }

    /// Sends what starts or ends a search, hands over each scored line, and waits for `bestmove`.
    pub fn search(
        &self,
        commands: String,
        time: Option<Duration>,
        mut on_info: impl FnMut(&Info),
    ) -> Result<Answer, Fault> {
        let mut answer = Answer::default();
        let elapsed = self.process.time_search(commands, time, |line| {
            if let Some(info) = Info::parse(line) {
                on_info(&info);
                if info.multipv == 1 {
                    answer.evaluation = Some(info.evaluation);
                    answer.depth = info.depth.unwrap_or(answer.depth);
                }
            }
            let mut words = line.split_ascii_whitespace();
            let is_last = words.next() == Some("bestmove");
            if is_last {
                words.next().unwrap_or_default().clone_into(&mut answer.best);
                answer.ponder = words.nth(1).map(str::to_owned);
            }
            is_last
        })?;
        Ok(Answer { elapsed, ..answer })
    }
}

/// The name in an `option` line, and the first word of its default.
fn default_value(line: &str) -> Option<(&str, &str)> {
    let (name, rest) = line.strip_prefix("option name ")?.split_once(" type ")?;
    Some((name.trim(), rest.split_once(" default ")?.1.split_whitespace().next()?))
}
