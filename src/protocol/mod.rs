//! The text protocols on stdin and stdout.

mod input;
mod output;
mod uci;
mod xboard;

pub(crate) use uci::genfens;

/// Serves one client until it quits or closes stdin.
pub(crate) fn serve() {
    let mut lines = input::Lines::new(std::io::BufReader::new(std::io::stdin())).peekable();
    if lines.next_if(|first| first.text == "xboard").is_some() {
        xboard::serve(lines);
    } else {
        uci::serve(lines);
    }
}
