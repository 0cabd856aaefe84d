//! The text protocols on stdin and stdout.

pub(crate) mod input;
pub(crate) mod output;
mod uci;
mod xboard;

pub(crate) use uci::genfens;

/// Serves one client until it quits or its lines end.
pub(crate) fn serve(lines: impl Iterator<Item = input::Line> + Send + 'static) {
    let mut lines = lines.peekable();
    if lines.next_if(|first| first.text == "xboard").is_some() {
        xboard::serve(lines);
    } else {
        uci::serve(lines);
    }
}
