//! A child process as lines in and lines out, with no call that can block for ever.

use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::{self, Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::time::{Duration, Instant};
use std::{env, thread};

use tabiya_engine::Control;
use tabiya_files as output;
use tabiya_files::rule_file;
use tabiya_rules::notation::text;

use super::options::{Options, is_complaint};
use super::program::{Duties, Fault, Program, SELF};
use crate::run::{POLL, pause};

const LONGEST_LINE: u64 = 32 * 1024;
/// With this many lines unread, the program has to wait.
const BACKLOG: usize = 1024;
/// More lines than this before an answer are a flood.
const MOST_LINES: usize = 200_000;
const MOST_COMPLAINTS: usize = 3;
const READY_TIMEOUT: Duration = Duration::from_secs(30);
const SEARCH_TIMEOUT: Duration = Duration::from_mins(5);
const QUIT_TIMEOUT: Duration = Duration::from_secs(1);
const SHUTDOWN_LAG: Duration = Duration::from_millis(500);

/// A line of output, timed on arrival so that a busy referee costs the program nothing.
struct Line {
    text: String,
    at: Instant,
}

/// A running program. Dropping it kills the program.
pub(super) struct Process {
    pub program: Program,
    /// What it calls itself.
    pub name: Option<String>,
    pub options: Options,
    child: Child,
    input: Sender<String>,
    output: Receiver<Result<Line, Fault>>,
    stop: Control,
    /// While it is being set up, the first lines that tell of an option that did not take.
    complaints: RefCell<Option<Vec<String>>>,
    _group: ProcessGroup,
}

impl Process {
    pub(super) fn start(program: &Program, stop: &Control) -> Result<Self, Fault> {
        program.check_rule_file()?;
        let process = Self::spawn(program.clone(), stop.clone())
            .map_err(|error| Fault::Unfit(format!("cannot be started: {error}")))?;
        program.greeting.iter().for_each(|greeting| process.send(greeting));
        Ok(process)
    }

    fn spawn(program: Program, stop: Control) -> io::Result<Self> {
        let spawn = |path: PathBuf| ProcessGroup::spawn(&mut command(&program, &path)?);
        let (mut child, group) = match spawn(executable(&program)?) {
            Err(error) if error.kind() == ErrorKind::NotFound => spawn(in_folder(&program)?),
            on_path => on_path,
        }?;
        let (stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (input, to_write) = mpsc::channel();
        let (read, output) = mpsc::sync_channel(BACKLOG);
        let (name, options, complaints) = Default::default();
        let process =
            Self { program, name, options, child, input, output, stop, complaints, _group: group };
        thread::Builder::new().spawn(move || write_lines(stdin, to_write))?;
        thread::Builder::new().spawn(move || read_lines(stdout, &read))?;
        Ok(process)
    }

    /// Sends one line or several. If the program is gone, the next read says so.
    pub(super) fn send(&self, text: impl Into<String>) {
        let text = text.into();
        self.trace('<', &text);
        let _ = self.input.send(text + "\n");
    }

    /// Sends the user's options.
    pub(super) fn set_options(&self) -> Result<(), Fault> {
        for (name, value) in &self.program.options {
            self.send(self.options.command(name, value)?);
            self.listen_for_complaints();
        }
        Ok(())
    }

    /// Sends the game's rule file if it needs and takes one, and says whether it has one now.
    pub(super) fn give_rule_file(&self, duties: Duties) -> Result<bool, Fault> {
        if duties.places.is_none_or(|it| it.is_built_in()) || !self.options.has(rule_file::OPTION) {
            return Ok(false);
        }
        if let Some(game) =
            self.program.rule_file.as_ref().filter(|_| !self.program.sets(rule_file::OPTION))
        {
            let unfit = |cause| Fault::Unfit(format!("cannot be given the rules: {cause}"));
            let Some(path) = game.unchanged_path().map_err(unfit)? else { return Ok(false) };
            self.send(self.options.command(rule_file::OPTION, &path.to_string_lossy())?);
            self.listen_for_complaints();
        }
        Ok(true)
    }

    /// From now on, notes what it says against its options.
    pub(super) fn listen_for_complaints(&self) {
        self.complaints.replace(Some(Vec::new()));
    }

    /// Stops listening. A complaint comes first, since it is the cause of any other `outcome`.
    pub(super) fn unless_it_complained<T>(&self, outcome: Result<T, Fault>) -> Result<T, Fault> {
        match self.complaints.take().filter(|lines| !lines.is_empty()) {
            Some(lines) => Err(Fault::Unfit(format!("refuses an option: {}", lines.join("\n")))),
            None => outcome,
        }
    }

    /// Reads through a line that should come at once.
    pub(super) fn await_line(&self, is_last: impl FnMut(&str) -> bool) -> Result<(), Fault> {
        self.read_untimed(READY_TIMEOUT, is_last).map(drop)
    }

    /// Sends what starts or ends a search, and gives the time until its last line.
    pub(super) fn time_search(
        &self,
        command: String,
        time: Option<Duration>,
        is_last: impl FnMut(&str) -> bool,
    ) -> Result<Duration, Fault> {
        let start = Instant::now();
        self.send(command);
        let end = match time {
            Some(time) => self.read_until(start + time, is_last)?.ok_or(Fault::Overstep)?,
            None => self.read_untimed(SEARCH_TIMEOUT, is_last)?,
        };
        Ok(end.saturating_duration_since(start))
    }

    /// When the last line came, if it came by the deadline.
    pub(super) fn read_until(
        &self,
        deadline: Instant,
        mut is_last: impl FnMut(&str) -> bool,
    ) -> Result<Option<Instant>, Fault> {
        for _ in 0..MOST_LINES {
            let Some(line) = self.read(deadline)? else { return Ok(None) };
            if is_last(&line.text) {
                return Ok(Some(line.at));
            }
        }
        Err(Fault::Flood)
    }

    /// Gives the program a moment to end by itself.
    pub(super) fn quit(&self) {
        self.send("quit");
        let deadline = Instant::now() + QUIT_TIMEOUT;
        while let Some(left) = deadline.checked_duration_since(Instant::now())
            && self.output.recv_timeout(left).is_ok()
        {}
    }

    fn read_untimed(
        &self,
        usual_timeout: Duration,
        is_last: impl FnMut(&str) -> bool,
    ) -> Result<Instant, Fault> {
        let scaled = || usual_timeout.mul_f64(self.program.timeout_scale.unwrap_or(1.0));
        let timeout = self.program.timeout.unwrap_or_else(scaled);
        self.read_until(Instant::now() + timeout, is_last)?.ok_or(Fault::Hang(timeout))
    }

    /// The next line, or `None` if there is none by the deadline.
    fn read(&self, deadline: Instant) -> Result<Option<Line>, Fault> {
        while !self.stop.is_stopped() {
            let left = deadline.saturating_duration_since(Instant::now());
            match self.output.recv_timeout(left.min(POLL)) {
                Ok(line) => {
                    let line = line?;
                    self.trace('>', &line.text);
                    if let Some(lines) = self.complaints.borrow_mut().as_mut()
                        && lines.len() < MOST_COMPLAINTS
                        && is_complaint(&line.text, &self.program)
                    {
                        lines.push(line.text.replace(char::is_control, " "));
                    }
                    return Ok(Some(line).filter(|line| line.at <= deadline));
                }
                // A shutdown signals the programs too, and may reach them before the referee.
                Err(RecvTimeoutError::Disconnected) if pause(&self.stop, SHUTDOWN_LAG).is_err() => {
                }
                Err(RecvTimeoutError::Disconnected) => return Err(Fault::Crash),
                Err(RecvTimeoutError::Timeout) if left.is_zero() => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(Fault::Interrupted)
    }

    fn trace(&self, direction: char, text: &str) {
        if self.program.is_traced {
            let _ = writeln!(io::stderr(), "{} {direction} {text}", self.child.id());
        } else {
            log::debug!("{} {direction} {text}", self.child.id());
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn command(program: &Program, executable: &Path) -> io::Result<Command> {
    let naming = |path: &Path, error: io::Error| {
        io::Error::new(error.kind(), format!("{}: {error}", path.display()))
    };
    let mut command = Command::new(executable);
    command.args(&program.arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
    command.stderr(Stdio::null());
    if let Some(path) = &program.stderr {
        let file = output::open_to_append(path);
        command.stderr(file.map_err(|error| naming(path, error))?);
    }
    if let Some(folder) = &program.folder {
        folder.metadata().map_err(|error| naming(folder, error))?;
        command.current_dir(folder);
    }
    Ok(command)
}

/// A bare name is looked for on PATH, and only then [in the program's folder](in_folder).
fn executable(program: &Program) -> io::Result<PathBuf> {
    match program.command.as_str() {
        SELF => own_executable(),
        command if command.contains(path::is_separator) => in_folder(program),
        name => Ok(name.into()),
    }
}

/// A relative path starts in the program's folder, on every platform.
fn in_folder(program: &Program) -> io::Result<PathBuf> {
    path::absolute(program.folder.clone().unwrap_or_default().join(&program.command))
}

/// Linux can still run this binary after a build or an upgrade has replaced its file.
fn own_executable() -> io::Result<PathBuf> {
    // Within Python the process is the interpreter, so the package names its command.
    if let Some(command) = env::var_os("TABIYA_COMMAND") {
        return Ok(command.into());
    }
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
            Ok(Line { at: Instant::now(), text: text::decode(bytes.trim_ascii()) })
        } else {
            Err(Fault::Flood)
        };
        if lines.send(line).is_err() {
            return;
        }
        bytes.clear();
    }
}

/// Dropping it kills the program and all that it started. So does the death of this process, even
/// if it is killed outright.
struct ProcessGroup {
    #[cfg(unix)]
    watchdog: Child,
    #[cfg(windows)]
    _job: win32job::Job,
}

#[cfg(unix)]
impl ProcessGroup {
    /// The program joins the process group of a shell that kills the group when its stdin closes.
    /// Being in a group of its own also keeps the terminal's Ctrl-C from looking like a crash.
    fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        use std::os::unix::process::CommandExt;

        // Outside the terminal's own group, touching the terminal would stop the whole group, the
        // watchdog included. Children inherit ignored signals, so a read just fails instead.
        for signal in [libc::SIGTTIN, libc::SIGTTOU] {
            // SAFETY: no handler is installed.
            unsafe { libc::signal(signal, libc::SIG_IGN) };
        }
        let watchdog = Command::new("/bin/sh")
            .args(["-c", "read -r _; kill -s KILL 0"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        let group = Self { watchdog };
        Ok((command.process_group(group.watchdog.id() as i32).spawn()?, group))
    }
}

#[cfg(unix)]
impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // The program may have stopped its group, so this is not left to the watchdog.
        // SAFETY: it touches no memory, and the group's id is ours until the watchdog is reaped.
        unsafe { libc::killpg(self.watchdog.id() as i32, libc::SIGKILL) };
        let _ = self.watchdog.wait();
    }
}

#[cfg(windows)]
impl ProcessGroup {
    /// The program joins a job that ends when its last handle closes. It is held until then, or a
    /// wrapper could start the real engine outside the job.
    fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        use std::os::windows::io::{AsRawHandle, RawHandle};
        use std::os::windows::process::CommandExt;

        const CREATE_SUSPENDED: u32 = 0x4;
        /// Keeps the console's Ctrl-C from looking like a crash.
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        // `ResumeThread` would need the first thread's handle, which `Child` does not give.
        #[link(name = "ntdll")]
        unsafe extern "system" {
            fn NtResumeProcess(process: RawHandle) -> i32;
        }

        let mut limits = win32job::ExtendedLimitInfo::new();
        let job = win32job::Job::create_with_limit_info(limits.limit_kill_on_job_close())?;
        let mut child =
            command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).spawn()?;
        job.assign_process(child.as_raw_handle() as isize).inspect_err(|_| drop(child.kill()))?;
        // SAFETY: it touches no memory, and `child` keeps the handle open.
        match unsafe { NtResumeProcess(child.as_raw_handle()) } {
            0 => Ok((child, Self { _job: job })),
            status => Err(io::Error::other(format!("Windows gives the status {status:#x}"))),
        }
    }
}
