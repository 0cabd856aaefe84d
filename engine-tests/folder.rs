//! A folder of its own for one test's commands.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

use crate::client::TABIYA;
use crate::stand_in;

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// In `line`, a word such as `@crash` stands for the keys of a stand-in with that behaviour.
    pub fn command_of(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(program);
        for word in line.split_whitespace() {
            command
                .args(word.strip_prefix('@').map_or_else(|| vec![word.to_owned()], stand_in::keys));
        }
        command.current_dir(&self.0);
        command
    }

    pub fn command(&self, line: &str) -> Command {
        self.command_of(TABIYA, line)
    }

    /// The stdout of a command that must succeed.
    pub fn run(&self, line: &str) -> String {
        succeeded(self.command(line).output().unwrap())
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --format json"))).unwrap()
    }

    pub fn refuses(&self, line: &str, status: i32, cause: &str) {
        assert_fails(&mut self.command(line), status, cause);
    }
}

/// Text on one line, so that no search trips over a line break.
pub fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn succeeded(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn assert_fails(command: &mut Command, status: i32, cause: &str) {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{command:?}: {message}");
    assert!(message.contains(cause), "{command:?}: {message}");
}
