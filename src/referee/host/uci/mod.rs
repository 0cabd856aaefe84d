//! The client's half of a UCI dialogue.

mod info;
mod probes;
mod session;
mod view;

use std::collections::HashMap;
use std::time::Duration;

pub(crate) use info::Info;
pub(crate) use session::UciSession;

use tabiya_rules::notation::names::{excerpt, quoted};

use super::process::Process;
use super::{Answer, Fault, Program};
use tabiya_engine::Control;

struct UciOption {
    /// In the program's own spelling.
    name: String,
    choices: Vec<String>,
    /// The default, until it is set.
    value: String,
}

impl UciOption {
    fn parse(line: &str) -> Option<Self> {
        let (name, rest) = line.strip_prefix("option name ")?.split_once(" type ")?;
        let mut parts = rest.split(" var ");
        let value = parts.next()?.split_once(" default ").map_or("", |(_, value)| value);
        let choices = parts.map(|choice| choice.trim().to_owned()).collect();
        Some(Self { name: name.trim().to_owned(), choices, value: value.to_owned() })
    }
}

/// A UCI program that is being spoken to. Dropping it kills the program.
pub struct Uci {
    process: Process,
    /// What it calls itself.
    pub name: Option<String>,
    /// By name in lower case.
    options: HashMap<String, UciOption>,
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
        let mut uci = Self { process, name: None, options: HashMap::new() };
        uci.identify()?;
        Ok(uci)
    }

    fn configure(&mut self, program: &Program) -> Result<(), Fault> {
        if program.debugs {
            self.send("debug on");
        }
        if program.ponders {
            self.set_option("Ponder", "true");
        }
        for (name, value) in &program.options {
            if !self.has_option(name) {
                return Err(Fault::Unfit(format!("has no option {}", quoted(name))));
            }
            self.set_option(name, value);
        }
        self.await_ready()
    }

    /// Asks for its name and options. Asked again, only the options' choices are renewed.
    fn identify(&mut self) -> Result<(), Fault> {
        self.send("uci");
        let (mut name, mut options) = (None, Vec::new());
        self.process.await_line(|line| {
            name = line.strip_prefix("id name ").map(excerpt).or(name.take());
            options.extend(UciOption::parse(line));
            line == "uciok"
        })?;
        self.name = name;
        for option in options {
            let known = self.options.entry(option.name.to_lowercase());
            known.and_modify(|known| known.choices.clone_from(&option.choices)).or_insert(option);
        }
        Ok(())
    }

    fn has_option(&self, name: &str) -> bool {
        self.options.contains_key(&name.to_lowercase())
    }

    fn offers(&self, name: &str, choice: &str) -> bool {
        let option = self.options.get(&name.to_lowercase());
        option.is_some_and(|option| option.choices.iter().any(|known| known == choice))
    }

    /// Sets an option, if the program has it.
    fn set_option(&mut self, name: &str, value: &str) {
        let Some(option) = self.options.get_mut(&name.to_lowercase()) else { return };
        value.clone_into(&mut option.value);
        let clause = if value.is_empty() { "" } else { " value " };
        self.process.send(format!("setoption name {}{clause}{value}", option.name));
    }

    /// Sets an option that has another value, and says whether it had.
    fn change_option(&mut self, name: &str, value: &str) -> bool {
        let option = self.options.get(&name.to_lowercase());
        let differs = option.is_some_and(|option| option.value != value);
        if differs {
            self.set_option(name, value);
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
