//! A command that is killed while it writes a file.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::folder::Folder;

#[test]
fn an_interrupted_report_leaves_the_old_file_and_no_other() {
    let folder = Folder::new();
    folder.write("game.pgn", "[Variant \"placement\"]\n1. Ke1 Ke8 *");
    folder.write("old", "kept");
    // Ctrl-C ends it as these do, but a test run in the background inherits an order to ignore it.
    for signal in ["-TERM", "-KILL"] {
        let mut command = folder.command("review game.pgn --movetime 60000 --out old");
        let mut review = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut progress = BufReader::new(review.stderr.take().unwrap()).lines();
        assert!(progress.next().unwrap().unwrap().starts_with("reviewing"));
        let kill = ["-c", r#"kill "$0" "$1""#, signal, &review.id().to_string()];
        assert!(Command::new("sh").args(kill).status().unwrap().success());
        assert!(!review.wait().unwrap().success());
        assert_eq!(fs::read_dir(folder.path(".")).unwrap().count(), 2, "{signal}");
        assert_eq!(folder.read("old"), "kept");
    }
}
