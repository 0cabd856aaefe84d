//! Whole games, through the protocol and from the command line.

use std::fmt::Write;
use std::process::Command;

use tabiya::notation;
use tabiya::rules::{Game, Outcome, Variant};
use tabiya::shakmaty::CastlingMode;

use crate::client::{Client, TABIYA, pv};
use crate::folder::succeeded;
use crate::tablebases::syzygy_folder;

/// Checks that every printed line is legal and ends no later than the game would.
fn play_out(client: &mut Client, start: &str, mut game: Game, limits: &str) -> Outcome {
    let mut position = format!("position {start} moves");
    loop {
        if let Some(outcome) = game.outcome() {
            return outcome;
        }
        let search = client.search(&format!("{position}\ngo {limits}"));
        for line in search.scored_lines() {
            let mut future = game.clone();
            for token in pv(line) {
                assert_eq!(future.outcome(), None, "{position}: {line}");
                future.play(notation::parse_uci(future.position(), token).expect(line)).unwrap();
            }
        }
        assert_eq!(search.best_move(), pv(search.last_info())[0]);
        game.play(notation::parse_uci(game.position(), search.best_move()).unwrap()).unwrap();
        write!(position, " {}", search.best_move()).unwrap();
    }
}

fn from_fen(fen: &str) -> (String, Game) {
    let start = notation::parse_fen(Variant::Chess, fen, CastlingMode::Standard).unwrap();
    (format!("fen {fen}"), Game::from_position(Variant::Chess, start))
}

fn every_variant_is_played_to_its_end(threads: &str) {
    let mut client = Client::start();
    client.set("Threads", threads);
    for &variant in Variant::ALL {
        client.set("UCI_Variant", &variant.to_string());
        play_out(&mut client, "startpos", Game::new(variant), "nodes 2500");
    }
    client.set("UCI_Variant", "chess");
    client.set("UCI_Chess960", "true");
    let (start, game) = from_fen("nrkbbqrn/pppppppp/8/8/8/8/PPPPPPPP/NRKBBQRN w GBgb - 0 1");
    play_out(&mut client, &start, game, "nodes 2500");
}

#[test]
fn whole_games_on_one_thread() {
    every_variant_is_played_to_its_end("1");
}

#[test]
fn whole_games_on_two_threads() {
    every_variant_is_played_to_its_end("2");
}

#[test]
#[ignore = "needs TABIYA_SYZYGY_PATH"]
fn endgame_tables_guide_the_root_and_the_tree() {
    let folder = syzygy_folder();
    let mut client = Client::start();
    client.set("SyzygyPath", &folder);
    let (start, game) = from_fen("8/8/8/4k3/8/8/8/KBN5 w - - 0 1");
    assert!(matches!(play_out(&mut client, &start, game, "depth 1"), Outcome::Checkmate { .. }));

    assert_eq!(client.search("position fen k7/8/8/8/8/8/P7/K7 w\ngo depth 2").score(), "cp 0");
    let capture = client.search("position fen 7k/8/8/8/8/8/r7/KBN5 w\ngo depth 2");
    assert!(capture.best_move().ends_with("a2") && capture.last_info().contains(" tbhits "));
    assert_eq!(capture.score(), "cp 19999");
}

fn stdout_of(arguments: &[&str]) -> String {
    succeeded(Command::new(TABIYA).args(arguments).output().unwrap())
}

#[test]
fn selfplay_prints_a_finished_game_that_its_seed_repeats() {
    let arguments = ["selfplay", "--variant", "equinox", "--depth", "3", "--seed", "7"];
    let pgn = stdout_of(&arguments);
    assert_eq!(pgn.matches('@').count(), 32);
    assert!(
        ["1-0", "0-1", "1/2-1/2"].iter().any(|result| pgn.trim_end().ends_with(result)),
        "{pgn}"
    );
    assert_eq!(pgn.split("\n\n").nth(1), stdout_of(&arguments).split("\n\n").nth(1));
}

#[test]
fn bench_counts_the_same_with_every_kernel() {
    let nodes = |flags: &[&str]| {
        let output = stdout_of(&[&["bench", "--depth", "4"], flags].concat());
        let words: Vec<_> = output.lines().last().unwrap().split(' ').map(str::to_owned).collect();
        assert_eq!((words[1].as_str(), words[3].as_str()), ("nodes", "nps"));
        words[0].parse::<u64>().unwrap()
    };
    assert_eq!(nodes(&[]), nodes(&["--kernel", "portable"]));
}

#[test]
fn completions_know_the_subcommands_and_the_version_names_the_build() {
    assert!(stdout_of(&["completions", "bash"]).contains("selfplay"));
    let version = stdout_of(&["--version"]);
    assert!(version.contains("\nnetworks: play-") && version.contains("\nvector path: "));
}

#[test]
fn openbench_gets_its_openings() {
    let output = stdout_of(&["genfens 3 seed 5 book None", "quit"]);
    let fens: Vec<_> =
        output.lines().map(|line| line.strip_prefix("info string genfens ").unwrap()).collect();
    assert_eq!(fens.len(), 3);
    assert!(fens.iter().all(|fen| from_fen(fen).1.outcome().is_none()));
}
