//! Lines to the client.

use std::fmt::Display;
use std::io::Write;

/// Writes whole lines, from any thread. If the client has gone, so does the process.
pub(super) fn send(lines: impl Display) {
    let text = format!("{lines}\n");
    log::trace!("< {}", text.trim_end());
    let mut stdout = std::io::stdout().lock();
    if stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).is_err() {
        std::process::exit(0);
    }
}
