//! Lines to the client.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process;

/// While this holds a transcript, the lines go there instead.
pub static TAP: std::sync::Mutex<Option<String>> = std::sync::Mutex::new(None);

/// Writes whole lines, from any thread. If the client has gone, so does the process.
pub(super) fn send(lines: impl Display) {
    let text = format!("{lines}\n");
    log::trace!("< {}", text.trim_end());
    if let Ok(Some(transcript)) = TAP.lock().as_deref_mut() {
        return transcript.push_str(&text);
    }
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::BrokenPipe => process::exit(0),
        Err(error) => {
            log::error!("cannot write to stdout: {error}");
            process::exit(1);
        }
    }
}
