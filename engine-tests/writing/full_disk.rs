//! Each command that writes, when there is no room. A limit on the size of files stands for a full disk.

use std::fs::{self, File};
use std::process::Command;

use crate::client::TABIYA;
use crate::folder::{Folder, assert_fails};

const MATCH: &str = "match --variant placement --engine cmd=self --engine cmd=self --nodes 1 \
    --maxmoves 1 --games 6 --seed 1";
const SETUPS: &str = "setups --variant equinox --placer random --count 60 --seed 1";
const ANALYSE: &str = "analyse --variant placement --depth 1 --format svg";
const REVIEW: &str = "review games.pgn --depth 1 --format json";
const MERGE: &str = "merge book.epd";

/// The command, with room for two kilobytes a file.
fn cramped(folder: &Folder, program: &str, line: &str) -> Command {
    let mut shell = folder.command_of("sh", "-c");
    shell.args([r#"trap "" XFSZ; ulimit -f 4; exec "$0" "$@""#, program]);
    shell.args(line.split_whitespace());
    shell
}

fn folder_with_inputs() -> Folder {
    let folder = Folder::new();
    folder.write("games.pgn", &"[Variant \"placement\"]\n1. Ke1 Ke8 2. Ra1 Ra8 *\n\n".repeat(2));
    folder.run(&format!("{SETUPS} --out book.epd"));
    folder
}

fn assert_leaves_the_old_file_and_no_other(folder: &Folder, program: &str, line: &str) {
    folder.write("old", "kept");
    let files = || fs::read_dir(folder.path(".")).unwrap().count();
    let before = files();
    let line = format!("{line} --force --out old");
    let file = if program == TABIYA { "old" } else { "old.part" };
    assert_fails(&mut cramped(folder, program, &line), 1, &format!("{file}: File too large"));
    assert_eq!((folder.read("old").as_str(), files()), ("kept", before), "{line}");
}

#[test]
fn a_report_that_does_not_fit_leaves_the_old_file_and_no_other() {
    let folder = folder_with_inputs();
    for line in [ANALYSE, REVIEW, MERGE] {
        assert_leaves_the_old_file_and_no_other(&folder, TABIYA, line);
    }
}

#[cfg(feature = "training")]
#[test]
fn a_network_that_does_not_fit_leaves_the_old_one_and_no_other() {
    let line = "train play --width 128 --samples 0";
    assert_leaves_the_old_file_and_no_other(&Folder::new(), crate::training::TRAINER, line);
}

#[test]
fn a_run_that_does_not_fit_keeps_whole_entries_and_resumes() {
    let folder = folder_with_inputs();

    let setups = format!("{SETUPS} --out cut.epd");
    assert_fails(&mut cramped(&folder, TABIYA, &setups), 1, "cut.epd.part: File too large");
    assert!(!folder.path("cut.epd").exists() && folder.read("cut.epd.part").ends_with("\";\n"));
    folder.run(&format!("{setups} --resume"));
    assert_eq!(folder.read("cut.epd"), folder.read("book.epd"));

    let games = format!("{MATCH} --pgnout cut.pgn");
    assert_fails(&mut cramped(&folder, TABIYA, &games), 1, "cut.pgn: File too large");
    let kept = folder.read("cut.pgn");
    assert!(kept.ends_with("1/2-1/2\n\n"), "{kept}");
    folder.run(&format!("{games} --resume"));
    let whole = folder.read("cut.pgn");
    assert!(whole.starts_with(&kept) && whole.matches("[Round ").count() == 6);
}

#[test]
fn a_full_stdout_is_a_failure_that_names_its_cause() {
    let folder = folder_with_inputs();
    let others = ["selfplay --nodes 1", "bench --depth 1", "completions bash", "serve --port 0"];
    let lines = [MATCH, SETUPS, ANALYSE, REVIEW, MERGE].into_iter().chain(others);
    let mut protocol = folder.command("");
    protocol.arg("genfens 1 seed 1 book None");
    for mut command in lines.map(|line| folder.command(line)).chain([protocol]) {
        assert_fails(command.stdout(File::create("/dev/full").unwrap()), 1, "No space left");
    }
}
