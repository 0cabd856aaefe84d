//! `match`, `setups` and `merge`, and the match runners that others wrote.

mod faults;
mod matches;
mod peers;
mod recorded;
mod setups;

/// The values of a tag, game by game.
fn tags<'a>(pgn: &'a str, name: &str) -> Vec<&'a str> {
    let opening = format!("[{name} \"");
    pgn.lines().filter_map(|line| line.strip_prefix(&opening)?.strip_suffix("\"]")).collect()
}

/// PGN on one line, so that no search trips over a line break.
fn unwrapped(pgn: &str) -> String {
    pgn.split_whitespace().collect::<Vec<_>>().join(" ")
}
