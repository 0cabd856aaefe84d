//! What commands write: what they spare, and what a signal or a full disk leaves.

#[cfg(target_os = "linux")]
mod full_disk;
#[cfg(unix)]
mod interruptions;
mod policy;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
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
        command.arg(data).stderr(std::process::Stdio::piped());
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
