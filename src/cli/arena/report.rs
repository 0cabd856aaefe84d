//! Progress on stderr, and the games' result on stdout.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressStyle};
use tabiya_referee::stats::Tally;

use super::page::page;
use crate::analysis::args::Plain;

/// How often a log, which cannot show a bar, gets a line.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub(super) enum ResultFormat {
    #[default]
    Text,
    Json,
    Html,
}

impl ResultFormat {
    /// A match's summary, or a tournament's standings. `event` is a page's title.
    pub(super) fn print(self, tally: &Tally, event: Option<&str>) -> io::Result<()> {
        let text = match (self, tally.summary()) {
            (Self::Text, Some(summary)) => summary.to_string(),
            (Self::Text, None) => tally.standings().to_string(),
            (Self::Json, Some(summary)) => serde_json::to_string(&summary)? + "\n",
            (Self::Json, None) => serde_json::to_string(&tally.standings())? + "\n",
            (Self::Html, _) => page(tally, event).into_string() + "\n",
        };
        io::stdout().write_all(text.as_bytes())
    }
}

impl From<ResultFormat> for Plain {
    fn from(format: ResultFormat) -> Self {
        match format {
            ResultFormat::Text => Self::Text,
            ResultFormat::Json => Self::Json,
            ResultFormat::Html => Self::Html,
        }
    }
}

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
