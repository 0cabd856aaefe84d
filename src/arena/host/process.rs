//! A child process as lines in and lines out, with no call that can block for ever.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{self, Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::time::{Duration, Instant};
use std::{env, thread};

use super::tether::Tether;
use super::{Fault, Program, SELF};
use crate::arena::run::Stop;

const LONGEST_LINE: u64 = 32 * 1024;
/// With this many lines unread, the program has to wait.
const BACKLOG: usize = 1024;
const SHUTDOWN_LAG: Duration = Duration::from_millis(500);

/// A line of output, timed on arrival so that a busy referee costs the program nothing.
pub(super) struct Line {
    pub text: String,
    pub at: Instant,
}

/// A running program. Dropping it kills the program.
pub(super) struct Process {
    child: Child,
    input: Sender<String>,
    output: Receiver<Result<Line, Fault>>,
    stop: Stop,
    _tether: Tether,
}

impl Process {
    pub(super) fn spawn(program: &Program, stop: &Stop) -> io::Result<Self> {
        let (mut child, tether) = Tether::spawn(&mut command(program)?)?;
        let (stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (input, to_write) = mpsc::channel();
        let (read, output) = mpsc::sync_channel(BACKLOG);
        let process = Self { child, input, output, stop: stop.clone(), _tether: tether };
        thread::Builder::new().spawn(move || write_lines(stdin, to_write))?;
        thread::Builder::new().spawn(move || read_lines(stdout, &read))?;
        Ok(process)
    }

    /// Sends one line or several. If the program is gone, the next read says so.
    pub(super) fn send(&self, text: impl Into<String>) {
        let text = text.into();
        log::debug!("{} < {text}", self.child.id());
        let _ = self.input.send(text + "\n");
    }

    /// The next line, or `None` if there is none by the deadline.
    pub(super) fn read(&self, deadline: Instant) -> Result<Option<Line>, Fault> {
        while !self.stop.is_set() {
            let left = deadline.saturating_duration_since(Instant::now());
            match self.output.recv_timeout(left.min(Stop::POLL)) {
                Ok(line) => {
                    let line = line?;
                    log::debug!("{} > {}", self.child.id(), line.text);
                    return Ok(Some(line).filter(|line| line.at <= deadline));
                }
                // A shutdown signals the programs too, and may reach them before the referee.
                Err(RecvTimeoutError::Disconnected) if self.stop.comes_within(SHUTDOWN_LAG) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(Fault::Crash),
                Err(RecvTimeoutError::Timeout) if left.is_zero() => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(Fault::Interrupted)
    }

    /// Gives the program a moment to end by itself.
    pub(super) fn await_exit(&self, patience: Duration) {
        let deadline = Instant::now() + patience;
        while let Some(left) = deadline.checked_duration_since(Instant::now())
            && self.output.recv_timeout(left).is_ok()
        {}
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn command(program: &Program) -> io::Result<Command> {
    let naming = |path: &Path, error: io::Error| {
        io::Error::new(error.kind(), format!("{}: {error}", path.display()))
    };
    let mut command = Command::new(executable(program)?);
    command.args(&program.arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
    command.stderr(Stdio::null());
    if let Some(path) = &program.stderr {
        let file = File::options().append(true).create(true).open(path);
        command.stderr(file.map_err(|error| naming(path, error))?);
    }
    if let Some(folder) = &program.folder {
        folder.metadata().map_err(|error| naming(folder, error))?;
        command.current_dir(folder);
    }
    Ok(command)
}

/// A relative path starts in the program's folder, on every platform.
fn executable(program: &Program) -> io::Result<PathBuf> {
    match &program.folder {
        _ if program.command == SELF => own_executable(),
        Some(folder) if program.command.contains(path::is_separator) => {
            path::absolute(folder.join(&program.command))
        }
        _ => Ok(PathBuf::from(&program.command)),
    }
}

/// Linux can still run this binary after a build or an upgrade has replaced its file.
fn own_executable() -> io::Result<PathBuf> {
    let path = env::current_exe()?;
    Ok(if cfg!(target_os = "linux") && !path.exists() { "/proc/self/exe".into() } else { path })
}

fn write_lines(mut stdin: ChildStdin, texts: Receiver<String>) -> io::Result<()> {
    texts.into_iter().try_for_each(|text| stdin.write_all(text.as_bytes()))
}

fn read_lines(stdout: ChildStdout, lines: &SyncSender<Result<Line, Fault>>) {
    let mut reader = BufReader::new(stdout);
    let mut bytes = Vec::new();
    while let Ok(1..) = reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes) {
        let line = if (bytes.len() as u64) < LONGEST_LINE {
            Ok(Line { at: Instant::now(), text: String::from_utf8_lossy(&bytes).trim().to_owned() })
        } else {
            Err(Fault::Flood)
        };
        if lines.send(line).is_err() {
            return;
        }
        bytes.clear();
    }
}
