//! The referee's half of a UCI dialogue.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::process::Process;
use super::{Answer, Fault, Program};
use crate::notation::names::excerpt;

/// More lines than this before an answer are a flood.
const MOST_LINES: usize = 200_000;
const READY_TIMEOUT: Duration = Duration::from_secs(30);
const SEARCH_TIMEOUT: Duration = Duration::from_mins(5);
const QUIT_TIMEOUT: Duration = Duration::from_secs(1);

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

/// A program that is being spoken to.
pub(super) struct Uci {
    process: Process,
    timeout: Option<Duration>,
    /// What it calls itself.
    pub name: Option<String>,
    /// By name in lower case.
    options: HashMap<String, UciOption>,
}

impl Uci {
    pub(super) fn new(process: Process, program: &Program) -> Self {
        if let Some(greeting) = &program.greeting {
            process.send(greeting);
        }
        Self { process, timeout: program.timeout, name: None, options: HashMap::new() }
    }

    /// Asks for its name and options. Asked again, only the options' choices are renewed.
    pub(super) fn identify(&mut self) -> Result<(), Fault> {
        self.process.send("uci");
        let (mut name, mut options) = (None, Vec::new());
        self.read_untimed(READY_TIMEOUT, |line| {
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

    pub(super) fn has_option(&self, name: &str) -> bool {
        self.options.contains_key(&name.to_lowercase())
    }

    pub(super) fn offers(&self, name: &str, choice: &str) -> bool {
        let option = self.options.get(&name.to_lowercase());
        option.is_some_and(|option| option.choices.iter().any(|known| known == choice))
    }

    /// Sets an option, if the program has it.
    pub(super) fn set_option(&mut self, name: &str, value: &str) {
        let Some(option) = self.options.get_mut(&name.to_lowercase()) else { return };
        value.clone_into(&mut option.value);
        let clause = if value.is_empty() { "" } else { " value " };
        self.process.send(format!("setoption name {}{clause}{value}", option.name));
    }

    /// Sets an option that has another value, and says whether it had.
    pub(super) fn change_option(&mut self, name: &str, value: &str) -> bool {
        let option = self.options.get(&name.to_lowercase());
        let differs = option.is_some_and(|option| option.value != value);
        if differs {
            self.set_option(name, value);
        }
        differs
    }

    pub(super) fn send(&self, text: impl Into<String>) {
        self.process.send(text);
    }

    pub(super) fn await_ready(&self) -> Result<(), Fault> {
        self.process.send("isready");
        self.read_untimed(READY_TIMEOUT, |line| line == "readyok").map(drop)
    }

    /// Sends what starts or ends a search, and waits for its `bestmove`.
    pub(super) fn ask(&self, command: String, time: Option<Duration>) -> Result<Answer, Fault> {
        let mut answer = Answer::default();
        let start = Instant::now();
        self.process.send(command);
        let is_last = |line: &str| answer.absorb(line);
        let end = match time {
            Some(time) => self.read_until(start + time, is_last)?.ok_or(Fault::Overstep)?,
            None => self.read_untimed(SEARCH_TIMEOUT, is_last)?,
        };
        Ok(Answer { elapsed: end.saturating_duration_since(start), ..answer })
    }

    pub(super) fn quit(self) {
        self.process.send("quit");
        self.process.await_exit(QUIT_TIMEOUT);
    }

    fn read_untimed(
        &self,
        usual_timeout: Duration,
        is_last: impl FnMut(&str) -> bool,
    ) -> Result<Instant, Fault> {
        let timeout = self.timeout.unwrap_or(usual_timeout);
        self.read_until(Instant::now() + timeout, is_last)?.ok_or(Fault::Hang(timeout))
    }

    /// When the last line came, if it came by the deadline.
    fn read_until(
        &self,
        deadline: Instant,
        mut is_last: impl FnMut(&str) -> bool,
    ) -> Result<Option<Instant>, Fault> {
        for _ in 0..MOST_LINES {
            let Some(line) = self.process.read(deadline)? else { return Ok(None) };
            if is_last(&line.text) {
                return Ok(Some(line.at));
            }
        }
        Err(Fault::Flood)
    }
}
