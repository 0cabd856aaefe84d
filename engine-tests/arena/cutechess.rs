//! Command lines that were written for cutechess-cli, and what it says to an engine.

#[cfg(unix)]
use serde_json::json;
use tabiya::notation::{parse_uci, play_score, uci};
use tabiya::rules::{Game, Variant};
use tabiya::shakmaty::CastlingMode;

use super::{lines_with, moves, tags};
use crate::client::Client;
#[cfg(unix)]
use crate::client::TABIYA;
use crate::folder::Folder;

const TWO: &str = "match -engine @sound name=A -engine @sound name=B -each depth=1 -srand 1";

#[test]
fn a_pasted_line_runs() {
    let folder = Folder::new();
    folder.write("book.pgn", "1. e4 e5 *\n\n1. d4 d5 *\n");
    let output = folder
        .command(&format!(
            "{TWO} -each proto=uci tc=0/1:00+1 trust tscale=2 -variant standard -games 2 -rounds 2 \
            -repeat 2 -recover -concurrency 1 -tournament round-robin -wait 1 -event Test -site Here \
            -openings file=book.pgn format=pgn order=sequential plies=2 policy=round -bookmode disk \
            -draw movenumber=40 movecount=0 score=5 -resign movecount=3 score=400 -maxmoves 2 \
            -sprt elo0=-5 elo1=5 alpha=0.05 beta=0.05 model=logistic -ratinginterval 2 -debug all \
            -outcomeinterval 0 -resultformat wide -epdout last.epd -pgnout games.pgn min fi"
        ))
        .output()
        .unwrap();
    let log = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(crate::folder::succeeded(output).starts_with("A vs B\nGames     4: "));
    assert!(log.contains("< debug on") && log.matches("#  Name").count() == 2, "{log}");
    let pgn = folder.read("games.pgn");
    let firsts: Vec<String> = moves(&pgn).iter().map(|game| game[..5].to_owned()).collect();
    assert_eq!(firsts, ["1. e4", "1. e4", "1. d4", "1. d4"]);
    assert!(!pgn.contains("{book}") && folder.read("last.epd").lines().count() == 4, "{pgn}");
}

#[test]
fn each_overrides_an_engines_own_keys_with_one_dash_and_gives_way_with_two() {
    for (flag, go) in [("-each", "go depth 2"), ("--each", "go depth 1")] {
        let folder = Folder::new();
        folder.run(&format!(
            "match -srand 1 {flag} depth=2 -maxmoves 1 -engine @sound depth=1 stderr=log -engine @sound"
        ));
        assert_eq!(lines_with(&folder.read("log"), "go"), [go; 2]);
    }
}

#[test]
fn games_rounds_and_repeat_count_as_they_do_there() {
    for (flags, starts) in [
        ("-rounds 3", "aab"),
        ("-games 2 -rounds 2 -repeat", "aabb"),
        ("-games 3 -repeat 1", "abc"),
        ("-games 5 -repeat 4", "aaaab"),
    ] {
        let folder = Folder::new();
        folder.write("book.pgn", "1. a3 *\n\n1. b3 *\n\n1. c3 *\n");
        folder.run(&format!("{TWO} -maxmoves 1 -openings file=book.pgn -pgnout games.pgn {flags}"));
        let played = moves(&folder.read("games.pgn"));
        assert_eq!(played.iter().map(|game| &game[3..4]).collect::<String>(), starts, "{flags}");
    }
}

#[cfg(unix)]
#[test]
fn an_engine_is_found_in_its_folder_and_in_the_stored_list() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("engines")).unwrap();
    for name in ["here", "engines/there"] {
        std::os::unix::fs::symlink(TABIYA, folder.path(name)).unwrap();
    }
    let options = json!([
        { "name": "Hash", "type": "spin", "default": 16, "value": 1 },
        { "name": "Gone", "type": "check", "default": false, "value": false },
    ]);
    let stored = json!([{
        "name": "Stored", "command": "there", "workingDirectory": "engines", "protocol": "uci",
        "stderrFile": "", "options": options,
    }]);
    folder.write("engines.json", &stored.to_string());
    let line = "match --seed 1 -each nodes=1 -maxmoves 1 -debug -engine cmd=here -engine";
    let output = folder.command(&format!("{line} conf=Stored")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("< setoption name Hash value 1\n"));
    assert!(crate::folder::succeeded(output).contains(" vs Stored\n"));
    folder.refuses(&format!("{line} conf=Other"), 1, "engines.json: it has no engine 'Other'");
}

#[cfg(unix)]
#[test]
fn a_stored_command_may_have_arguments_and_its_options_the_names_of_xboard() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("my engines")).unwrap();
    std::os::unix::fs::symlink(TABIYA, folder.path("my engines/one")).unwrap();
    let options = json!([
        { "name": "memory", "type": "spin", "default": 32, "value": 2 },
        { "name": "egtpath syzygy", "type": "text", "default": "", "value": "my tables" },
    ]);
    let stored = json!([
        { "name": "Spaced", "command": "my engines/one", "protocol": "uci" },
        { "name": "Quoted", "command": "env  A=\"b c\" \"my engines/one\"", "protocol": "uci" },
        { "name": "Tables", "command": "env ./one", "workingDirectory": "my engines",
          "protocol": "xboard", "options": options },
    ]);
    folder.write("engines.json", &stored.to_string());
    let line = "match -each depth=1 -maxmoves 1 -srand 1 -debug -engine conf=Spaced -engine";
    assert!(folder.run(&format!("{line} conf=Quoted")).starts_with("Spaced vs Quoted\n"));
    // The engine is given the folder, and finds no tables there.
    for said in ["< memory 2\n", "< egtpath syzygy my tables\n", "Syzygy tables in 'my tables'"] {
        folder.refuses(&format!("{line} conf=Tables"), 1, said);
    }
}

#[test]
#[ignore = "needs TABIYA_SYZYGY_PATH"]
fn endgame_tables_adjudicate() {
    let tables = crate::tablebases::syzygy_folder();
    let folder = Folder::new();
    let book = "4k3/8/8/8/8/8/r7/4K3 w - -\nk7/8/8/8/8/8/P7/K7 w - -\n4k3/8/8/8/8/8/8/1NB1K3 w - -";
    folder.write("book.epd", book);
    folder.run(&format!(
        "{TWO} -openings file=book.epd -games 3 -repeat 1 -maxmoves 1 -tb {tables} -tbpieces 3 \
        -pgnout games.pgn"
    ));
    let pgn = folder.read("games.pgn");
    assert_eq!(tags(&pgn, "Result"), ["0-1", "1/2-1/2", "1/2-1/2"]);
    assert_eq!(tags(&pgn, "PlyCount"), ["0", "0", "2"]);
}

/// What cutechess-cli 1.5 sent to Tabiya in two games of `placement`.
const DIALOGUE: &str = include_str!("../cases/cutechess-placement.txt");

#[test]
fn cutechess_gets_the_answers_that_it_needs() {
    let mut engine = Client::start();
    let read_through = |engine: &mut Client, last: &str| {
        let lines = engine.read_until(last);
        assert!(!lines.concat().contains("error"), "{lines:?}");
        lines
    };

    let (mut game, mut phases) = (Game::new(Variant::Placement), Vec::new());
    for line in DIALOGUE.lines() {
        engine.send(line);
        if let Some(moves) = line.strip_prefix("position startpos") {
            game = Game::new(Variant::Placement);
            game.set_castling_after_drops(false).unwrap();
            play_score(&mut game, moves.trim_start_matches(" moves")).unwrap();
        } else if line == "uci" {
            assert!(read_through(&mut engine, "uciok").concat().contains(" var placement"));
        } else if line == "isready" {
            assert_eq!(read_through(&mut engine, "readyok"), ["readyok"]);
        } else if line.starts_with("go ") {
            check_search(&game, &read_through(&mut engine, "bestmove"));
            phases.push(game.position().is_drop_phase());
        }
    }
    assert!(phases.contains(&true) && phases.contains(&false));
    engine.finish();
}

/// cutechess-cli forfeits a drop in lower case, and ignores a score that has no depth.
fn check_search(game: &Game, lines: &[String]) {
    let best = lines.last().unwrap().split(' ').nth(1).unwrap();
    assert_eq!(uci(parse_uci(game.position(), best).unwrap(), CastlingMode::Standard), best);
    let scored: Vec<_> = lines.iter().filter(|line| line.contains(" score ")).collect();
    assert!(!scored.is_empty() && scored.iter().all(|line| line.contains(" depth ")), "{lines:?}");
}
