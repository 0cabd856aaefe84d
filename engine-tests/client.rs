//! The built binary, driven over its pipes as a GUI would drive it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

pub const TABIYA: &str = env!("CARGO_BIN_EXE_tabiya");
/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_mins(1);

pub struct Client {
    process: Child,
    input: Option<ChildStdin>,
    output: Receiver<String>,
}

impl Client {
    pub fn start() -> Self {
        let mut process =
            Command::new(TABIYA).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, output) = mpsc::channel();
        let lines = BufReader::new(process.stdout.take().unwrap()).lines();
        thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { input: process.stdin.take(), process, output }
    }

    pub fn playing(variant: &str) -> Self {
        let mut client = Self::start();
        client.set("UCI_Variant", variant);
        client
    }

    pub fn send(&mut self, lines: impl AsRef<[u8]>) {
        self.input.as_mut().unwrap().write_all(&[lines.as_ref(), b"\n"].concat()).unwrap();
    }

    pub fn set(&mut self, option: &str, value: &str) {
        assert_eq!(self.ask(&format!("setoption name {option} value {value}")), [""; 0]);
    }

    /// The next line of a wait that began at `start`. Other lines do not prolong the wait.
    fn next_line(&self, start: Instant) -> Result<String, RecvTimeoutError> {
        self.output.recv_timeout(PATIENCE.saturating_sub(start.elapsed()))
    }

    /// Every line up to and including the first for which `is_last` holds.
    pub fn read_while(&mut self, is_last: impl Fn(&str) -> bool) -> Vec<String> {
        let (mut lines, start) = (Vec::new(), Instant::now());
        while !lines.last().is_some_and(|line: &String| is_last(line)) {
            lines.push(self.next_line(start).unwrap_or_else(|error| panic!("{error}: {lines:?}")));
        }
        lines
    }

    pub fn read_until(&mut self, prefix: &str) -> Vec<String> {
        self.read_while(|line| line.starts_with(prefix))
    }

    /// All that is said up to the answer to an `isready` sent after these commands.
    pub fn ask(&mut self, commands: &str) -> Vec<String> {
        self.send(format!("{commands}\nisready"));
        let mut lines = self.read_until("readyok");
        lines.pop();
        lines
    }

    /// The whole reply to a `place` command.
    pub fn place(&mut self, arguments: &str) -> Vec<String> {
        self.send(format!("place {arguments}"));
        self.read_while(|line| line == "placeok" || line.starts_with("placeerror "))
    }

    pub fn search(&mut self, commands: &str) -> Search {
        self.send(commands);
        Search(self.read_until("bestmove"))
    }

    pub fn fen(&mut self) -> String {
        let reply = self.place("fen");
        reply.iter().find_map(|line| line.strip_prefix("placefen ")).unwrap().to_owned()
    }

    /// Closes stdin, and returns what is said until the process ends well.
    pub fn finish(mut self) -> Vec<String> {
        self.input = None;
        let (mut lines, start) = (Vec::new(), Instant::now());
        loop {
            match self.next_line(start) {
                Ok(line) => lines.push(line),
                Err(RecvTimeoutError::Timeout) => panic!("it did not exit: {lines:?}"),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        assert!(self.process.wait().unwrap().success());
        lines
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// The lines of one search, `bestmove` last.
#[derive(Debug)]
pub struct Search(pub Vec<String>);

impl Search {
    pub fn best_move(&self) -> &str {
        field(self.0.last().unwrap(), "bestmove")
    }

    pub fn scored_lines(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.iter().map(String::as_str).filter(|line| line.starts_with("info depth"))
    }

    pub fn last_info(&self) -> &str {
        self.scored_lines().next_back().unwrap()
    }

    /// As in `mate 2`.
    pub fn score(&self) -> String {
        let unit = field(self.last_info(), "score");
        format!("{unit} {}", field(self.last_info(), unit))
    }
}

/// The word after `name`.
pub fn field<'a>(line: &'a str, name: &str) -> &'a str {
    line.split(' ')
        .skip_while(|&word| word != name)
        .nth(1)
        .unwrap_or_else(|| panic!("no {name} in {line}"))
}

pub fn pv(line: &str) -> Vec<&str> {
    line.split(' ').skip_while(|&word| word != "pv").skip(1).collect()
}

pub fn count_starting(lines: &[String], prefix: &str) -> usize {
    lines.iter().filter(|line| line.starts_with(prefix)).count()
}
