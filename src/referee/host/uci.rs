//! The client's half of a UCI dialogue.

use std::collections::HashMap;
use std::mem;
use std::time::Duration;

use tabiya_engine::Control;
use tabiya_rules::notation::names::excerpt;

use super::process::Process;
use super::program::{Fault, Program};
use super::session::{Answer, Evaluation, bounded};

/// A UCI program that is being spoken to. Dropping it kills the program.
pub(super) struct Uci {
    pub(super) process: Process,
    /// The values that the referee itself has chosen, or the defaults.
    values: HashMap<String, String>,
}

impl Uci {
    pub(super) fn greet(program: &Program, stop: &Control) -> Result<Self, Fault> {
        let process = Process::start(program, stop)?;
        let mut uci = Self { process, values: HashMap::new() };
        uci.identify()?;
        Ok(uci)
    }

    pub(super) fn configure(&mut self, program: &Program) -> Result<(), Fault> {
        if program.debugs {
            self.process.send("debug on");
        }
        if program.ponders {
            self.change_option("Ponder", "true");
        }
        self.process.set_options()?;
        self.process.unless_it_complained(self.await_ready())
    }

    /// Asks for its name and options.
    pub(super) fn identify(&mut self) -> Result<(), Fault> {
        self.process.send("uci");
        let (mut name, mut options) = (None, mem::take(&mut self.process.options));
        self.process.await_line(|line| {
            name = line.strip_prefix("id name ").map(excerpt).or(name.take());
            options.declare_uci(line);
            if let Some((name, default)) = default_value(line) {
                self.values.entry(name.to_lowercase()).or_insert(default.to_owned());
            }
            line == "uciok"
        })?;
        (self.process.name, self.process.options) = (name, options);
        Ok(())
    }

    /// Sets an option that takes this value and has another, and says whether it did.
    pub(super) fn change_option(&mut self, name: &str, value: &str) -> bool {
        let Ok(command) = self.process.options.command(name, value) else { return false };
        let old = self.values.insert(name.to_lowercase(), value.to_owned());
        let differs = old.is_none_or(|old| old != value);
        if differs {
            self.process.send(command);
        }
        differs
    }

    fn await_ready(&self) -> Result<(), Fault> {
        self.process.send("isready");
        self.process.await_line(|line| line == "readyok")
    }

    /// Makes what follows independent of what went before.
    pub fn new_game(&self) -> Result<(), Fault> {
        self.process.send("ucinewgame");
        self.await_ready()
    }

    /// Sends what starts or ends a search, and waits for `bestmove`.
    pub fn search(&self, commands: String, time: Option<Duration>) -> Result<Answer, Fault> {
        let mut answer = Answer::default();
        let elapsed = self.process.time_search(commands, time, |line| {
            if let Some((depth, evaluation)) = best_score(line) {
                (answer.depth, answer.evaluation) =
                    (depth.unwrap_or(answer.depth), Some(evaluation));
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

/// The depth and score of an `info` line about the best move. A mere bound is no score: the true
/// value may lie anywhere beyond it.
fn best_score(line: &str) -> Option<(Option<u32>, Evaluation)> {
    let mut words = line.split_ascii_whitespace();
    words.next().filter(|&word| word == "info")?;
    let (mut depth, mut evaluation) = (None, None);
    while let Some(word) = words.next() {
        let mut number = || words.next().and_then(bounded);
        match word {
            "depth" => depth = number().map(i32::unsigned_abs),
            "multipv" => _ = number().filter(|&rank| rank == 1)?,
            "cp" => evaluation = number().map(Evaluation::Centipawns),
            "mate" => evaluation = number().map(Evaluation::Mate),
            "lowerbound" | "upperbound" => return None,
            "string" | "pv" => break,
            _ => {}
        }
    }
    Some((depth, evaluation?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_exact_scores_count() {
        let mate = best_score("info depth 7 multipv 1\tscore mate -2 pv a b");
        assert_eq!(mate, Some((Some(7), Evaluation::Mate(-2))));
        for line in [
            "info depth 7 multipv 2\tscore mate -2 pv a b",
            "info depth 8 currmove e2e4",
            "info string depth 9 score cp 9",
            "info score cp many",
            "info depth 9 score cp 900 lowerbound pv e2e4",
            "info depth 9 score upperbound cp -900",
        ] {
            assert_eq!(best_score(line), None, "{line}");
        }
    }
}
