//! `match`, `ratings`, `setups` and `merge`, and the match runners that others wrote.

mod cutechess;
mod faults;
mod files;
mod matches;
mod options;
mod peers;
mod setups;
mod statistics;
mod tournaments;
mod xboard;

use crate::folder::unwrapped;

/// The values of a tag, game by game.
fn tags<'a>(pgn: &'a str, name: &str) -> Vec<&'a str> {
    let opening = format!("[{name} \"");
    pgn.lines().filter_map(|line| line.strip_prefix(&opening)?.strip_suffix("\"]")).collect()
}

fn lines_with<'a>(log: &'a str, start: &str) -> Vec<&'a str> {
    log.lines().filter(|line| line.starts_with(start)).collect()
}

/// Each game's moves, without comments, which hold times.
fn moves(pgn: &str) -> Vec<String> {
    let movetexts = pgn.split("\n\n").skip(1).step_by(2);
    movetexts
        .map(|text| unwrapped(&text.split(['{', '}']).step_by(2).collect::<String>()))
        .collect()
}
