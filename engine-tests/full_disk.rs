//! Each command that writes, when there is no room. A limit on the size of files stands for a full disk.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Output};

use tempfile::TempDir;

use crate::client::TABIYA;

const MATCH: &str = "match --variant placement --engine cmd=self --engine cmd=self --nodes 1 \
    --maxmoves 1 --games 6 --seed 1";
const SETUPS: &str = "setups --variant equinox --placer random --count 60 --seed 1";
const ANALYSE: &str = "analyse --variant placement --depth 1 --format svg";
const REVIEW: &str = "review games.pgn --depth 1 --format json";
const MERGE: &str = "merge book.epd";

fn command(folder: &Path, program: &str, line: &str) -> Command {
    let mut command = Command::new(program);
    command.args(line.split_whitespace()).current_dir(folder);
    command
}

fn succeed(folder: &Path, line: &str) {
    let output = command(folder, TABIYA, line).output().unwrap();
    assert!(output.status.success(), "{line}: {output:?}");
}

/// Runs it with room for two kilobytes a file.
fn cramped(folder: &Path, program: &str, line: &str) -> Output {
    let mut shell = command(folder, "sh", "-c");
    shell.args([r#"trap "" XFSZ; ulimit -f 4; exec "$0" "$@""#, program]);
    shell.args(line.split_whitespace()).output().unwrap()
}

fn assert_fails(output: &Output, cause: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains(cause), "{cause}: {output:?}");
}

fn folder_with_inputs() -> TempDir {
    let folder = TempDir::new().unwrap();
    let games = "[Variant \"placement\"]\n1. Ke1 Ke8 2. Ra1 Ra8 *\n\n";
    fs::write(folder.path().join("games.pgn"), games.repeat(2)).unwrap();
    succeed(folder.path(), &format!("{SETUPS} --out book.epd"));
    folder
}

#[test]
fn a_report_that_does_not_fit_leaves_the_old_file_and_no_other() {
    let folder = folder_with_inputs();
    let old = folder.path().join("old");
    fs::write(&old, "kept").unwrap();
    for line in [ANALYSE, REVIEW, MERGE] {
        let output = cramped(folder.path(), TABIYA, &format!("{line} --out old"));
        assert_fails(&output, "old: File too large");
        assert_eq!(fs::read_to_string(&old).unwrap(), "kept");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 3, "{line}");
    }
}

#[test]
fn a_run_that_does_not_fit_keeps_whole_entries_and_resumes() {
    let folder = folder_with_inputs();
    let (folder, read) = (folder.path(), |name| fs::read_to_string(folder.path().join(name)));

    let setups = format!("{SETUPS} --out cut.epd");
    assert_fails(&cramped(folder, TABIYA, &setups), "cut.epd.part: File too large");
    assert!(read("cut.epd").is_err() && read("cut.epd.part").unwrap().ends_with("\";\n"));
    succeed(folder, &format!("{setups} --resume"));
    assert_eq!(read("cut.epd").unwrap(), read("book.epd").unwrap());

    let games = format!("{MATCH} --pgnout cut.pgn");
    assert_fails(&cramped(folder, TABIYA, &games), "cut.pgn: File too large");
    let kept = read("cut.pgn").unwrap();
    assert!(kept.ends_with("1/2-1/2\n\n"), "{kept}");
    succeed(folder, &format!("{games} --resume"));
    let whole = read("cut.pgn").unwrap();
    assert!(whole.starts_with(&kept) && whole.matches("[Round ").count() == 6);
}

#[cfg(feature = "training")]
#[test]
fn a_network_that_does_not_fit_leaves_the_old_one_and_no_other() {
    let folder = TempDir::new().unwrap();
    let old = folder.path().join("old");
    fs::write(&old, "kept").unwrap();
    let line = "train play --width 128 --samples 0 --out old";
    assert_fails(&cramped(folder.path(), crate::training::TRAINER, line), "old: File too large");
    assert_eq!(fs::read_to_string(&old).unwrap(), "kept");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_full_stdout_is_a_failure_that_names_its_cause() {
    let folder = folder_with_inputs();
    let others = ["selfplay --nodes 1", "bench --depth 1", "completions bash", "serve --port 0"];
    let lines = [MATCH, SETUPS, ANALYSE, REVIEW, MERGE].into_iter().chain(others);
    let mut protocol = command(folder.path(), TABIYA, "");
    protocol.arg("genfens 1 seed 1 book None");
    for mut command in lines.map(|line| command(folder.path(), TABIYA, line)).chain([protocol]) {
        let output = command.stdout(File::create("/dev/full").unwrap()).output().unwrap();
        assert_fails(&output, "No space left");
    }
}
