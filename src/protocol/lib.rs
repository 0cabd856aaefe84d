//! The text protocols on stdin and stdout.

pub mod input;
mod options;
pub mod output;
mod search_thread;
mod uci;
mod xboard;

use std::io;

use search_thread::SearchThread;
pub use uci::genfens;

/// Serves one client until it quits or its lines end.
pub fn serve(lines: impl Iterator<Item = input::Line> + Send + 'static) -> io::Result<()> {
    let search_thread = SearchThread::start()?;
    let mut lines = lines.peekable();
    if lines.next_if(|first| first.text == "xboard").is_some() {
        xboard::serve(lines, search_thread);
    } else {
        uci::serve(lines, search_thread);
    }
    Ok(())
}
