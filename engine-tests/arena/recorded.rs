//! What cutechess-cli 1.5 sent to Tabiya in two games of `placement`, sent again.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use tabiya::notation::{parse_uci, play_score, uci};
use tabiya::rules::{Game, Variant};
use tabiya::shakmaty::CastlingMode;

use crate::client::TABIYA;

const DIALOGUE: &str = include_str!("../cases/cutechess-placement.txt");

#[test]
fn cutechess_gets_the_answers_that_it_needs() {
    let pipes = Command::new(TABIYA).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut engine = pipes.unwrap();
    let mut input = engine.stdin.take().unwrap();
    let mut output = BufReader::new(engine.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut read_through = |last: &str| {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(last)) {
            lines.push(output.next().expect("the engine goes on answering"));
        }
        assert!(!lines.concat().contains("error"), "{lines:?}");
        lines
    };

    let (mut game, mut phases) = (Game::new(Variant::Placement), Vec::new());
    for line in DIALOGUE.lines() {
        writeln!(input, "{line}").unwrap();
        if let Some(moves) = line.strip_prefix("position startpos") {
            game = Game::new(Variant::Placement);
            game.set_castling_after_drops(false).unwrap();
            play_score(&mut game, moves.trim_start_matches(" moves")).unwrap();
        } else if line == "uci" {
            assert!(read_through("uciok").concat().contains(" var placement"));
        } else if line == "isready" {
            assert_eq!(read_through("readyok"), ["readyok"]);
        } else if line.starts_with("go ") {
            check_search(&game, &read_through("bestmove"));
            phases.push(game.position().is_drop_phase());
        }
    }
    assert!(phases.contains(&true) && phases.contains(&false));
    assert!(engine.wait().unwrap().success());
}

/// cutechess-cli forfeits a drop in lower case, and ignores a score that has no depth.
fn check_search(game: &Game, lines: &[String]) {
    let best = lines.last().unwrap().split(' ').nth(1).unwrap();
    assert_eq!(uci(parse_uci(game.position(), best).unwrap(), CastlingMode::Standard), best);
    let scored: Vec<_> = lines.iter().filter(|line| line.contains(" score ")).collect();
    assert!(!scored.is_empty() && scored.iter().all(|line| line.contains(" depth ")), "{lines:?}");
}
