//! `match`, `setups` and `merge`, and the match runners that others wrote.

mod faults;
mod matches;
mod peers;
mod recorded;
mod setups;
mod stand_in;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

const TABIYA: &str = env!("CARGO_BIN_EXE_tabiya");

/// A folder of its own for one test's commands.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// In `line`, a word such as `@crash` stands for the keys of a stand-in with that behaviour.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(TABIYA);
        for word in line.split_whitespace() {
            command
                .args(word.strip_prefix('@').map_or_else(|| vec![word.to_owned()], stand_in::keys));
        }
        command.current_dir(self.0.path());
        command
    }

    /// The stdout of a command that must succeed.
    fn run(&self, line: &str) -> String {
        succeeded(self.command(line).output().unwrap())
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --format json"))).unwrap()
    }

    fn refuses(&self, line: &str, status: i32, cause: &str) {
        let output = self.command(line).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{line}: {message}");
        assert!(message.contains(cause), "{line}: {message}");
    }
}

fn succeeded(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The values of a tag, game by game.
fn tags<'a>(pgn: &'a str, name: &str) -> Vec<&'a str> {
    let opening = format!("[{name} \"");
    pgn.lines().filter_map(|line| line.strip_prefix(&opening)?.strip_suffix("\"]")).collect()
}

/// PGN on one line, so that no search trips over a line break.
fn unwrapped(pgn: &str) -> String {
    pgn.split_whitespace().collect::<Vec<_>>().join(" ")
}
