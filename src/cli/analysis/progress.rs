//! Progress on stderr: a bar for a terminal, and one line for a log.

use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// It clears itself when it is dropped.
pub(super) fn bar(task: String, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} [{bar:32}] {percent}%");
    let style = style.expect("the template is sound").progress_chars("=> ");
    let bar =
        ProgressBar::new(steps as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    if bar.is_hidden() {
        tell(&task);
    }
    bar.with_prefix(task)
}

/// Shows the share of a task that is done.
pub(super) fn share(task: &str) -> impl FnMut(f64) + use<> {
    let bar = bar(task.to_owned(), 100);
    move |share| bar.set_position((100.0 * share) as u64)
}

pub(super) fn tell(news: &str) {
    // The report matters more than its commentary.
    let _ = writeln!(io::stderr(), "{news}");
}
