//! What commands write: what they spare, and what a signal or a full disk leaves.

#[cfg(target_os = "linux")]
mod full_disk;
mod policy;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use crate::client::TABIYA;
use crate::folder::Folder;

const SETUPS: &str = "setups --variant equinox --placer random --seed 1 --out book.epd";

fn program(name: &str) -> &'static str {
    match name {
        #[cfg(feature = "training")]
        "tabiya-train" => crate::training::TRAINER,
        _ => TABIYA,
    }
}

fn contents(folder: &Folder) -> BTreeMap<OsString, Option<Vec<u8>>> {
    let files = fs::read_dir(folder.path(".")).unwrap().map(Result::unwrap);
    files.map(|file| (file.file_name(), fs::read(file.path()).ok())).collect()
}

/// `None` only after a hang.
fn await_that<T>(mut happened: impl FnMut() -> Option<T>) -> Option<T> {
    (0..6000).find_map(|_| {
        thread::sleep(Duration::from_millis(10));
        happened()
    })
}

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

#[test]
fn an_old_part_is_resumed_or_set_aside_and_never_emptied() {
    let folder = Folder::new();
    folder.run(&format!("{SETUPS} --count 2"));
    let begun = folder.read("book.epd");
    fs::rename(folder.path("book.epd"), folder.path("book.epd.part")).unwrap();
    folder.refuses(&format!("{SETUPS} --count 3"), 1, "go on with --resume");

    folder.write("book.epd", "another book");
    folder.refuses(&format!("{SETUPS} --count 3 --resume"), 1, "already exists");
    assert_eq!(folder.read("book.epd.part"), begun);

    // As if a finished book of one setup was being made longer.
    folder.write("book.epd", begun.split_inclusive('\n').next().unwrap());
    folder.run(&format!("{SETUPS} --count 3 --resume"));
    assert!(folder.read("book.epd").starts_with(&begun));

    for (text, aside) in [("first", "book.epd.part.1"), ("second", "book.epd.part.2")] {
        folder.write("book.epd.part", text);
        folder.run(&format!("{SETUPS} --count 2 --force"));
        assert_eq!((folder.read(aside), folder.read("book.epd")), (text.into(), begun.clone()));
    }
}

#[cfg(feature = "training")]
#[test]
fn an_interrupted_training_keeps_the_old_network_and_its_checkpoint() {
    let folder = Folder::new();
    let data = concat!(env!("CARGO_MANIFEST_DIR"), "/engine-tests/networks/release/placement-data");
    let train = |flags: &str| {
        let line = format!("train placement --width 128 --batch 64 --out old.tnn {flags}");
        let mut command = folder.command_of(program("tabiya-train"), &line);
        command.arg(data).stderr(Stdio::piped());
        command
    };
    folder.write("old.tnn", "kept");
    let mut run = train("--samples 0.2 --force").spawn().unwrap();
    let checkpoint = await_that(|| fs::read(folder.path("old.tnn.part")).ok());
    run.kill().unwrap();
    run.wait().unwrap();
    assert!(checkpoint.unwrap().starts_with(b"TabiyaNN") && folder.read("old.tnn") == "kept");
    fs::remove_file(folder.path("old.tnn")).unwrap();
    crate::folder::assert_fails(&mut train("--samples 0"), 1, "old.tnn.part is what an unfinished");
}
