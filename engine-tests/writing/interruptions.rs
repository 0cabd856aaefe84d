//! What a run leaves when a signal ends it, or when its file appears meanwhile.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use super::{await_that, contents};
use crate::folder::Folder;

fn signal(run: &Child, signal: &str) {
    let kill = ["-c", r#"kill "$0" "$1""#, signal, &run.id().to_string()];
    assert!(Command::new("sh").args(kill).status().unwrap().success());
}

#[test]
fn an_interrupted_report_leaves_the_old_file_and_no_other() {
    let folder = Folder::new();
    folder.write("game.pgn", "[Variant \"placement\"]\n1. Ke1 Ke8 *");
    folder.write("old", "kept");
    let before = contents(&folder);
    // Ctrl-C ends it as these do, but a test run in the background inherits an order to ignore it.
    for (name, out) in [("-TERM", "old"), ("-KILL", "old"), ("-KILL", "new")] {
        let line = format!("review game.pgn --movetime 60000 --force --out {out}");
        let mut review = folder.command(&line).stderr(Stdio::piped()).spawn().unwrap();
        let mut progress = BufReader::new(review.stderr.take().unwrap()).lines();
        assert!(progress.next().unwrap().unwrap().starts_with("reviewing"));
        signal(&review, name);
        assert!(!review.wait().unwrap().success());
        assert_eq!(contents(&folder), before, "{name}");
    }
}

#[test]
fn an_interrupted_study_prints_what_it_has_and_leaves_the_finished_report() {
    let folder = Folder::new();
    let line = "fairness --variant placement --depth 1 --concurrency 1 --seed 1 --out report.txt";
    folder.run(&format!("{line} --games 1"));
    let report = folder.read("report.txt");
    folder.write("games.pgn", "");
    let mut command = folder.command(&format!("{line} --games 1000000 --pgnout games.pgn"));
    let run = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let has_begun = await_that(|| folder.read("games.pgn").find("[Round"));
    signal(&run, "-TERM");
    let output = run.wait_with_output().unwrap();
    assert!(has_begun.is_some() && output.status.code() == Some(1));
    assert!(String::from_utf8_lossy(&output.stdout).contains("White scores"));
    assert_eq!(folder.read("report.txt"), report);
}

#[test]
fn a_file_that_appears_during_a_run_is_kept_and_so_is_the_result() {
    let folder = Folder::new();
    let games = include_str!("../arena/released/match.pgn");
    let mut command = folder.command("merge /dev/stdin --out late.pgn");
    let mut merge = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // More than a pipe holds, so the run has begun once it is written.
    merge.stdin.as_ref().unwrap().write_all(games.repeat(1000).as_bytes()).unwrap();
    folder.write("late.pgn", "mine");
    drop(merge.stdin.take());
    let error = String::from_utf8(merge.wait_with_output().unwrap().stderr).unwrap();
    let (_, kept) = error.trim_end().split_once("the result is in ").unwrap();
    assert_eq!([folder.read("late.pgn"), folder.read(kept)], ["mine", games]);
}
