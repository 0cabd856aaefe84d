//! Progress on stderr: a bar on a terminal, and a line now and then anywhere else.

use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A log gets a line at most once in so many seconds.
const LOG_INTERVAL: u64 = 10;

/// It clears itself when it is dropped.
pub struct Progress {
    bar: ProgressBar,
    intervals_logged: AtomicU64,
}

impl Progress {
    /// A log is told of the task at once, if it has a name.
    pub fn new(task: &str, steps: usize) -> Self {
        let style = ProgressStyle::with_template("{bar:20} {pos}/{len} {eta} left  {wide_msg}");
        let bar = ProgressBar::new(steps as u64)
            .with_style(style.expect("the template is well formed"))
            .with_finish(ProgressFinish::AndClear)
            .with_message(task.to_owned());
        let progress = Self { bar, intervals_logged: 0.into() };
        if progress.bar.is_hidden() && !task.is_empty() {
            progress.say(task);
        }
        progress
    }

    /// Counts so many more steps as done.
    pub fn advance(&self, steps: u64) {
        self.bar.inc(steps);
        self.log();
    }

    /// Shows how many steps are done of how many, and how things stand.
    pub fn show(&self, done: u64, planned: u64, standing: String) {
        let is_first = self.bar.length() == Some(0);
        self.bar.set_length(planned);
        self.bar.set_position(done);
        self.bar.set_message(standing);
        if is_first {
            // What a resumed run starts with says nothing about its speed.
            self.bar.reset_eta();
        }
        self.log();
    }

    /// Prints a line above the bar.
    pub fn say(&self, line: &str) {
        // A run does not stop for want of a place to show its progress.
        let _ = self.bar.suspend(|| writeln!(io::stderr(), "{line}"));
    }

    fn log(&self) {
        let (bar, now) = (&self.bar, self.bar.elapsed().as_secs() / LOG_INTERVAL);
        if bar.is_hidden() && self.intervals_logged.fetch_max(now, Relaxed) < now {
            let (done, planned) = (bar.position(), bar.length().unwrap_or(0));
            self.say(format!("{done}/{planned}  {}", bar.message()).trim_end());
        }
    }
}
