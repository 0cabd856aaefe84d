//! Progress on stderr.

use std::io;
use std::io::Write;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

/// How often a log, which cannot show a bar, gets a line.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

/// A bar on a terminal, and a line now and then anywhere else. Dropping it clears the bar.
pub(crate) struct Meter {
    bar: ProgressBar,
    last_line: Instant,
}

impl Meter {
    pub(crate) fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:20} {pos}/{len} {eta} left  {wide_msg}");
        let bar = ProgressBar::no_length().with_style(style.expect("the template is well formed"));
        Self { bar, last_line: Instant::now() }
    }

    pub(crate) fn show(&mut self, done: u64, planned: u64, standing: String) {
        if self.bar.is_hidden() && self.last_line.elapsed() >= LOG_INTERVAL {
            self.last_line = Instant::now();
            self.say(format!("{done}/{planned}  {standing}").trim_end());
        }
        let is_first = self.bar.length().is_none();
        self.bar.set_length(planned);
        self.bar.set_position(done);
        self.bar.set_message(standing);
        if is_first {
            // What a resumed run starts with says nothing about its speed.
            self.bar.reset_eta();
        }
    }

    pub(super) fn say(&self, line: &str) {
        // A run does not stop for want of a place to show its progress.
        let _ = self.bar.suspend(|| writeln!(io::stderr(), "{line}"));
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
