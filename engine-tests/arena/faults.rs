//! Engines that misbehave, and a referee that is killed.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde_json::json;

use super::tags;
use crate::folder::{Folder, assert_fails, unwrapped};

/// Both games go wrong at the same search, which shows that the engine was started afresh.
fn forfeits(keys: &str, termination: &str, reason: &str) {
    let folder = Folder::new();
    let result = folder.json(&format!(
        "match --seed 1 --variant equinox --engine {keys} --engine @sound depth=1 --pgnout games.pgn"
    ));
    assert_eq!(result["forfeits"], json!([{ termination: 2 }, {}]));
    let pgn = folder.read("games.pgn");
    assert_eq!(tags(&pgn, "PlyCount"), ["6", "7"]);
    assert_eq!(tags(&pgn, "Result"), ["0-1", "1-0"]);
    for side in ["White", "Black"] {
        assert!(unwrapped(&pgn).contains(&format!("{{{side} {reason}")), "{pgn}");
    }
}

#[test]
fn a_crash_forfeits() {
    forfeits("@crash depth=1", "abandoned", "crashes");
}

#[test]
fn a_placer_that_crashes_forfeits_for_its_engine() {
    forfeits("@chess @placer:crash depth=1", "abandoned", "crashes");
}

#[test]
fn a_hang_forfeits() {
    forfeits("@hang depth=1 timeout=2", "stalled connection", "hangs");
}

#[test]
fn overstepping_forfeits() {
    forfeits("@hang tc=1.5", "time forfeit", "loses on time");
}

#[test]
fn overstepping_against_a_bare_king_is_a_draw() {
    let folder = Folder::new();
    folder.write("book.epd", "4k3/8/8/8/8/8/P7/4K3 w - -\n");
    let result = folder.json(
        "match --seed 1 --engine @hang --engine @sound --each tc=1.5 --openings file=book.epd --pgnout games.pgn",
    );
    assert_eq!(tags(&folder.read("games.pgn"), "Result"), ["1/2-1/2", "1-0"]);
    assert_eq!(result["forfeits"], json!([{ "time forfeit": 2 }, {}]));
    assert_eq!(folder.json("merge games.pgn"), result);
}

#[test]
fn the_clock_runs_while_a_wrong_guess_is_stopped() {
    let result = Folder::new().json(
        "match --games 1 --seed 1 --engine @deaf ponder tc=1.5 --engine @sound option.Seed=3 depth=1",
    );
    assert_eq!(result["forfeits"], json!([{ "time forfeit": 1 }, {}]));
}

#[test]
fn one_failure_of_a_restart_or_of_the_judge_does_not_end_the_match() {
    let start = "match --seed 1 --variant placement --depth 1 --games 4 --engine @sound --engine";
    for rest in ["@fails-once restart=on --maxmoves 1", "@sound --judge @crash depth=1"] {
        let result = Folder::new().json(&format!("{start} {rest}"));
        assert_eq!((&result["games"], &result["forfeits"]), (&json!(4), &json!([{}, {}])));
    }
}

#[test]
fn a_match_that_fails_says_so_even_if_nobody_reads_its_result() {
    let folder = Folder::new();
    let mut referee = folder.command(
        "match --seed 1 --depth 1 --maxmoves 1 --engine @sound --engine @starts-once restart=on",
    );
    referee.stdout(std::io::pipe().unwrap().1);
    assert_fails(&mut referee, 1, "error: ");
}

#[cfg(unix)]
#[test]
fn a_shutdown_that_reaches_an_engine_first_is_no_forfeit() {
    let folder = Folder::new();
    let line = "match --seed 1 --engine @shutdown --engine @sound --depth 1 --pgnout games.pgn";
    folder.refuses(line, 1, "interrupted");
    assert_eq!(folder.read("games.pgn"), "");
}

#[test]
fn a_match_resumes_with_its_keys_in_another_order_or_a_longer_timeout() {
    let folder = Folder::new();
    let start = "match --seed 1 --maxmoves 1 --pgnout games.pgn --resume --engine @sound";
    folder.run(&format!("{start} --engine @sound --each depth=1 nodes=5 tc=60 st=9"));
    let again = format!("{start} depth=1 --engine depth=1 timeout=60 @sound --games 4");
    folder.refuses(&format!("{again} --each st=9 tc=60 nodes=5"), 1, "cannot be resumed");
    folder.run(&format!("{again} --each tc=60 st=9 nodes=5"));
    assert_eq!(tags(&folder.read("games.pgn"), "Round"), ["1", "2", "3", "4"]);
}

/// `script` gives the referee a terminal.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs script on PATH"]
fn an_engine_that_reads_the_terminal_is_refused_it_and_plays_on() {
    let folder = Folder::new();
    let referee =
        folder.command("match --seed 1 --engine @terminal --engine @sound --depth 1 --maxmoves 4");
    let words = [referee.get_program()].into_iter().chain(referee.get_args());
    let line: String =
        words.fold(String::new(), |line, word| format!("{line} '{}'", word.display()));
    let mut terminal = folder.command_of("script", "--quiet --return /dev/null --command");
    let said = crate::folder::succeeded(terminal.arg(line).output().unwrap());
    assert!(said.contains("Games     2:") && !said.contains("Forfeits"), "{said}");
    assert!(folder.read("typed").contains("code: 5"), "{}", folder.read("typed"));
}

#[cfg(unix)]
#[test]
fn an_engine_that_stops_its_whole_group_forfeits() {
    forfeits("@freeze depth=1 timeout=2", "stalled connection", "hangs");
}

#[cfg(unix)]
#[test]
fn the_limit_on_open_files_is_raised_or_named_before_the_first_game() {
    let folder = Folder::new();
    let limited = |limit: &str| {
        let mut shell = folder.command_of("sh", "-c");
        let referee = folder.command(
            "match --seed 1 --engine @sound --engine @sound --depth 1 --maxmoves 1 --games 8 \
            --concurrency 8 --wait 300 --pgnout games.pgn",
        );
        shell.arg(format!(r#"ulimit {limit} 30; exec "$0" "$@""#));
        shell.arg(referee.get_program()).args(referee.get_args());
        shell
    };
    assert_fails(&mut limited("-n"), 1, "need 80 open files, and the limit is 30");
    assert!(!folder.path("games.pgn").exists());
    crate::folder::succeeded(limited("-S -n").output().unwrap());
}

#[test]
fn a_flood_forfeits() {
    forfeits("@flood depth=1", "output flood", "floods its output");
    forfeits("@endless-line depth=1", "output flood", "floods its output");
}

#[test]
fn an_illegal_move_forfeits() {
    forfeits("@illegal depth=1", "illegal move", "makes an illegal move: 'K@a9'");
}

#[test]
fn an_unfit_program_fails_before_the_first_game() {
    let folder = Folder::new();
    for (keys, cause) in [
        ("cmd=no-such-engine", "no-such-engine: cannot be started"),
        ("@sound placer=no-such-placer", "no-such-placer: cannot be started"),
        ("@sound placer=fixed:no-such-file", "no-such-file: "),
        ("@sound dir=no-such-folder", "no-such-folder: "),
        ("@sound --judge cmd=no-such-judge depth=1", "no-such-judge: cannot be started"),
        ("@mute timeout=0.2", "does not work as a UCI engine"),
        ("@sound option.Hsah=1", "has no option 'Hsah'"),
        ("@fairy", "cannot make drops in equinox: set its option VariantPath"),
    ] {
        let start = "match --seed 1 --variant equinox --depth 1 --pgnout games.pgn --engine @sound";
        folder.refuses(&format!("{start} --engine {keys}"), 1, cause);
        assert!(!folder.path("games.pgn").exists());
    }
}

/// A referee that has just written this text to stderr.
fn spawn_until(folder: &Folder, line: &str, text: &str) -> Child {
    let mut referee =
        folder.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(referee.stderr.as_mut().unwrap()).lines();
    assert!(said.any(|line| line.unwrap().contains(text)), "it never said {text}");
    referee
}

#[test]
fn no_process_outlives_a_killed_referee() {
    let folder = Folder::new();
    let line = "match --engine @parent --engine @sound --depth 1 --seed 1 --debug";
    let mut referee = spawn_until(&folder, line, "> the child is running");
    let alive = File::open(folder.path("alive")).unwrap();
    assert!(alive.try_lock().is_err());

    referee.kill().unwrap();
    referee.wait().unwrap();
    let (sender, died) = mpsc::channel();
    thread::spawn(move || sender.send(alive.lock()));
    died.recv_timeout(Duration::from_secs(30)).unwrap().unwrap();
}

const LONG_MATCH: &str = "match --variant placement --engine @sound --engine @sound --depth 1 \
    --maxmoves 2 --concurrency 2";

/// A match that has written three games. `keys` are for both engines.
fn spawn_long_match(folder: &Folder, keys: &str) -> Child {
    let flags = "--games 1000000 --seed 1 --ratinginterval 3 --pgnout games.pgn";
    spawn_until(folder, &format!("{LONG_MATCH} {flags} {keys}"), "#  Name")
}

/// The system ends a killed program's write at the next page, which may be within a game.
fn whole_games(pgn: &str) -> &str {
    let mut to_blank_lines = pgn.rmatch_indices("\n\n").map(|(at, _)| &pgn[..at + 2]);
    to_blank_lines.find(|text| !text.ends_with("]\n\n")).unwrap()
}

#[test]
fn a_killed_match_resumes_to_the_same_result() {
    let folder = Folder::new();
    let mut referee = spawn_long_match(&folder, "");
    referee.kill().unwrap();
    referee.wait().unwrap();

    let written = folder.read("games.pgn");
    let rounds = tags(&written, "Round").into_iter().map(|round| round.parse::<usize>().unwrap());
    let games = rounds.max().unwrap() + 5;
    let resumed = folder.json(&format!("{LONG_MATCH} --games {games} --pgnout games.pgn --resume"));

    let seed = &resumed["seed"];
    assert_eq!(resumed, folder.json(&format!("{LONG_MATCH} --games {games} --seed {seed}")));
    let pgn = folder.read("games.pgn");
    assert!(pgn.starts_with(whole_games(&written)), "{written}\nbecame\n{pgn}");
    assert_eq!(tags(&pgn, "Event").len(), games);
    let changed = format!("{LONG_MATCH} --nodes 9 --pgnout games.pgn --resume");
    folder.refuses(&changed, 1, "nothing in it was made with these settings");
}

#[test]
fn a_game_that_was_cut_short_is_played_again() {
    let folder = Folder::new();
    let line = format!("{LONG_MATCH} --games 3 --seed 1 --pgnout games.pgn --resume");
    let (result, pgn) = (folder.json(&line), folder.read("games.pgn"));
    let earlier = &pgn[..pgn.rfind("[Event").unwrap()];

    for first_lost in ["Event", "/3\"]", "[Termination", "1. ", "book}", "1/2-1/2", "-1/2"] {
        let torn = &pgn[..pgn.rfind(first_lost).unwrap()];
        assert_eq!(whole_games(torn), earlier);
        folder.write("games.pgn", torn);
        assert_eq!(folder.json(&line), result, "{torn}");
        assert!(folder.read("games.pgn").starts_with(earlier), "{torn}");
        // `merge` refuses a file with any part of a game left in it.
        assert_eq!(folder.json("merge games.pgn"), result, "{torn}");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_to_stop_reports_the_games_that_were_written() {
    // `timeout` signals the program, and then its whole group. Here the engines send the second.
    for (signal, keys) in [("INT", ""), ("TERM", "--each initstr=signal-on-quit")] {
        let folder = Folder::new();
        let referee = spawn_long_match(&folder, keys);
        let arguments = ["-c", "kill -s $0 $1", signal, &referee.id().to_string()];
        assert!(std::process::Command::new("sh").args(arguments).status().unwrap().success());

        let output = referee.wait_with_output().unwrap();
        let games = tags(&folder.read("games.pgn"), "Round").len();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stdout).contains(&format!("Games     {games}:")));
        assert!(String::from_utf8_lossy(&output.stderr).contains("--resume"));
    }
}
