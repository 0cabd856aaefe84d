//! The text protocols on stdin and stdout.

mod input;
mod output;
mod uci;

pub(crate) use uci::genfens;

/// Serves one client until it quits or closes stdin.
pub(crate) fn serve() {
    uci::serve(input::Lines::new(std::io::BufReader::new(std::io::stdin())));
}
