//! Every flag that writes, against all that it must not destroy.

use std::fs::{self, File};
use std::process::{Command, Stdio};

use super::{await_that, contents, program};
use crate::folder::{Folder, assert_fails, succeeded};

const GAME: &str = "[Event \"Club night\"]\n[Variant \"placement\"]\n\n1. Ke1 Ke8 1-0\n\n";
const ARMY: &str = "Ke1 Qd1 Ra1 Rh1 Bc1 Bf1 Nb1 Ng1\n";
const RULES: &str = "name = 'duel'\nbase = 'equinox'\narmy = 'KRPPP'\n";
const OPEN_RULES: &str = "name = 'copy'\nbase = 'randomopening'\n";
const BOOK: &str = "4k3/8/8/8/8/8/P7/4K3 w - -\n";
#[cfg(unix)]
const SHARD: &str = include_str!("../arena/released/match.pgn");
const SELF_PLAY: &str = include_str!("../arena/released/fairness.pgn");

/// A command line that writes `OUT` and reads `IN`. `N` is 1, or so large that it never ends.
struct Writer {
    line: &'static str,
    ending: &'static str,
    input: &'static str,
}

const fn writer(line: &'static str, ending: &'static str, input: &'static str) -> Writer {
    Writer { line, ending, input }
}

#[rustfmt::skip]
const REPORTS: [Writer; 13] = [
    writer("tabiya analyse --variant IN --nodes N --out OUT", "txt", RULES),
    writer("tabiya review IN --nodes N --out OUT", "txt", GAME),
    writer("tabiya explore IN --out OUT", "txt", GAME),
    writer("tabiya players IN --nodes N --out OUT", "txt", GAME),
    writer("tabiya puzzles IN --nodes N --out OUT", "txt", GAME),
    writer("tabiya army versus IN army --variant placement --pairs 1 --nodes N --out OUT", "txt", ARMY),
    writer("tabiya army versus army IN --variant placement --pairs 1 --nodes N --out OUT", "txt", ARMY),
    writer("tabiya army counter IN --variant placement --rounds 0 --nodes N --out OUT", "json", ARMY),
    writer("tabiya army weaknesses IN --variant placement --pairs 1 --nodes N --out OUT", "txt", ARMY),
    writer("tabiya army suggest --variant IN --count 1 --rounds 0 --nodes N --out OUT", "json", RULES),
    writer("tabiya theory --variant IN --games 2 --nodes N --seed 1 --out OUT", "txt", RULES),
    writer("tabiya fairness --from IN --variant placement --games 1 --nodes N --out OUT", "txt", SELF_PLAY),
    writer("tabiya fairness --variant IN --even 5 --drops 5 --games 4 --depth N --variety 50 --seed 7 --out OUT", "txt", OPEN_RULES),
];

#[rustfmt::skip]
const OTHERS: &[Writer] = &[
    writer("tabiya review IN --nodes N --out OUT", "pgn", GAME),
    writer("tabiya puzzles IN --nodes N --out OUT", "pgn", GAME),
    writer("tabiya army counter IN --variant placement --rounds 0 --nodes N --out OUT", "txt", ARMY),
    writer("tabiya army suggest --variant IN --count 1 --rounds 0 --nodes N --out OUT", "txt", RULES),
    writer("tabiya army suggest --variant IN --count 1 --rounds 0 --nodes N --save OUT", "txt", RULES),
    writer("tabiya theory --variant IN --games 2 --nodes N --seed 1 --pgnout OUT", "txt", RULES),
    #[cfg(unix)]
    writer("tabiya merge IN /dev/stdin --out OUT", "pgn", SHARD),
    writer("tabiya setups --variant placement --placer fixed:IN --count 1 --balance 9999 --judge cmd=self nodes=N --out OUT", "epd", ARMY),
    writer("tabiya fairness --variant IN --even 5 --drops 5 --games 4 --depth N --variety 50 --seed 7 --book OUT", "epd", OPEN_RULES),
    writer("tabiya fairness --from IN --variant placement --games 1 --nodes N --pgnout OUT", "txt", SELF_PLAY),
    writer("tabiya match --engine cmd=self --engine cmd=self --nodes N --maxmoves 1 --seed 1 --openings file=IN format=epd --pgnout OUT", "txt", BOOK),
    writer("tabiya match --variant placement --engine placer=fixed:IN --engine placer=random --judge cmd=self nodes=N --seed 1 --pgnout OUT", "txt", ARMY),
    writer("tabiya match --engine cmd=self --engine cmd=self --nodes N --maxmoves 1 --seed 1 --openings file=IN format=epd --epdout OUT", "txt", BOOK),
    writer("tabiya match --engine cmd=self stderr=OUT --engine cmd=self --nodes N --maxmoves 1 --seed 1 --openings file=IN format=epd", "pgn", BOOK),
    writer("tabiya setups --variant IN --count 1 --nodes N --placer self stderr=OUT", "pgn", RULES),
    writer("tabiya check-engine --variant IN cmd=self stderr=OUT", "pgn", RULES),
    #[cfg(feature = "training")]
    writer("tabiya-train train IN data --width 128 --batch 64 --samples 0.000N --out OUT", "tnn", RULES),
];

/// They fill a folder, and read the folder `IN`.
#[cfg(feature = "training")]
const FOLDERS: [&str; 4] = [
    "tabiya-train play-data --teacher teacher --chunks N --setups IN --out OUT",
    "tabiya-train game-data --chunks 1 --games N --setups IN --out OUT",
    "tabiya-train setup-data placement --chunks 1 --games N --out OUT",
    "tabiya-train improve placement --games N --fold-in IN --out OUT",
];
#[cfg(not(feature = "training"))]
const FOLDERS: [&str; 0] = [];

/// It keeps a database in a folder, and never ends.
const SERVER: &str = "tabiya serve --port 0 --listen 127.0.0.1:0 --data OUT";

/// The flags that name a file or a folder only to read it.
#[cfg(unix)]
const READERS: [&str; 9] = [
    "--site",
    "--variant",
    "--from",
    "--networks",
    "--setups",
    "--exploit",
    "--fold-in",
    "--tb",
    "--teacher",
];

/// Gives `STEM` + `ending` a second name, and returns its stem. Links take a privilege on Windows,
/// where capitals do as well.
fn alias(folder: &Folder, stem: &str, ending: &str) -> String {
    let alias = if cfg!(unix) { "link".to_owned() } else { stem.to_uppercase() };
    let path = folder.path(&format!("{alias}{ending}"));
    #[cfg(unix)]
    std::os::unix::fs::symlink(format!("{stem}{ending}"), &path).unwrap();
    assert!(path.exists());
    alias
}

fn writers() -> impl Iterator<Item = &'static Writer> {
    REPORTS.iter().chain(OTHERS)
}

fn command(folder: &Folder, line: &str, [input, out]: [&str; 2], amount: &str) -> Command {
    let line = line.replace("0.000N", if amount == "1" { "0.0001" } else { amount });
    let line = line.replace("IN", input).replace('N', amount).replace("OUT", out);
    let (name, arguments) = line.split_once(' ').unwrap();
    folder.command_of(program(name), arguments)
}

impl Writer {
    fn folder(&self) -> Folder {
        let folder = Folder::new();
        folder.write(&self.name("input"), self.input);
        folder.write("army", ARMY);
        if self.line.starts_with("tabiya-train") {
            let data = "tabiya-train setup-data IN --chunks 2 --games 4 --nodes N --out OUT";
            succeeded(command(&folder, data, ["input.tnn", "data"], "1").output().unwrap());
        }
        folder
    }

    fn name(&self, stem: &str) -> String {
        format!("{stem}.{}", self.ending)
    }

    fn command(&self, folder: &Folder, out: &str, flags: &str) -> Command {
        let (input, out) = (self.name("input"), self.name(out));
        command(folder, &format!("{} {flags}", self.line), [&input, &out], "1")
    }

    /// It must also leave the folder as it was.
    fn refuses(&self, folder: &Folder, out: &str, flags: &str, cause: &str) {
        let before = contents(folder);
        assert_fails(&mut self.command(folder, out, flags), 1, cause);
        assert!(contents(folder) == before, "{}", self.line);
    }
}

#[cfg(unix)]
#[test]
fn every_flag_that_names_a_file_is_in_a_table() {
    let lines: Vec<&str> =
        writers().map(|writer| writer.line).chain(FOLDERS).chain([SERVER]).collect();
    let mut commands = vec!["tabiya".to_owned()];
    commands.extend(cfg!(feature = "training").then(|| "tabiya-train".to_owned()));
    let mut found = 0;
    while let Some(name) = commands.pop() {
        let help = command(&Folder::new(), &format!("{name} --help"), ["", ""], "").output();
        let help = succeeded(help.unwrap());
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
        let listed = listed.map_while(|line| line.split_whitespace().next());
        commands.extend(listed.filter(|it| *it != "help").map(|it| format!("{name} {it}")));
        for line in help.lines().map(str::trim).filter(|line| line.starts_with("--")) {
            let (flag, value) = line.split_once(' ').unwrap_or((line, ""));
            let names_a_file =
                ["<FILE", "<DIR", "<FOLDER", "<PATH"].map(|it| value.starts_with(it));
            if names_a_file.contains(&true) && !READERS.contains(&flag) {
                let is_it =
                    |it: &&str| it.starts_with(&name) && it.contains(&format!("{flag} OUT"));
                assert!(lines.iter().any(is_it), "{name} {flag} is in no table");
                found += 1;
            }
        }
    }
    assert!(found >= 15, "{found}");
}

#[test]
fn an_unrelated_file_is_written_only_by_force() {
    for writer in writers() {
        let (folder, taken) = (writer.folder(), writer.name("taken"));
        folder.write(&taken, if writer.ending == "pgn" { GAME } else { ARMY });
        let link = alias(&folder, "taken", &writer.name(""));
        for out in ["taken", &link] {
            writer.refuses(&folder, out, "", "give --force");
        }
        let before = folder.read(&taken);
        succeeded(writer.command(&folder, &link, "--force").output().unwrap());
        assert_eq!(folder.path(&writer.name(&link)).is_symlink(), cfg!(unix), "{}", writer.line);
        let is_written = fs::read(folder.path(&taken)).unwrap() != before.as_bytes();
        assert!(is_written || writer.line.contains("stderr="), "{}", writer.line);
    }
}

#[test]
fn not_even_force_writes_to_an_input() {
    for writer in writers() {
        let (folder, input) = (writer.folder(), writer.name("input"));
        let soft = alias(&folder, "input", &writer.name(""));
        fs::hard_link(folder.path(&input), folder.path(&writer.name("hard"))).unwrap();
        for out in ["input", "./input", &soft, "hard"] {
            writer.refuses(&folder, out, "--force", &format!("{}: it is ", writer.name(out)));
        }
    }
    let folder = Folder::new();
    folder.write("club.pgn", GAME);
    let mut review = folder.command("review - --nodes 1 --force --out club.pgn");
    review.stdin(File::open(folder.path("club.pgn")).unwrap());
    assert_fails(&mut review, 1, "it is the standard input");
    assert_eq!(folder.read("club.pgn"), GAME);
}

#[test]
fn a_report_replaces_a_report_unless_that_is_read_only() {
    for writer in &REPORTS {
        let (folder, report) = (writer.folder(), writer.name("report"));
        let writes_an_army = ["counter", "suggest"].iter().any(|it| writer.line.contains(it));
        let mut formats = vec!["json", "html", "text", "json"];
        formats.retain(|&format| format != "text" || !writes_an_army);
        formats.splice(..0, writer.line.contains("analyse").then_some("svg"));
        let mut earlier = String::new();
        for format in formats {
            let flags = format!("--format {format}");
            succeeded(writer.command(&folder, "report", &flags).output().unwrap());
            assert_ne!(folder.read(&report), earlier, "{}", writer.line);
            earlier = folder.read(&report);
        }
        let mut permissions = fs::metadata(folder.path(&report)).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(folder.path(&report), permissions).unwrap();
        writer.refuses(&folder, "report", "", "is read-only");
    }
}

#[test]
fn what_only_resembles_a_report_is_kept() {
    let writer = &REPORTS[2];
    let folder = writer.folder();
    succeeded(writer.command(&folder, "report", "").output().unwrap());
    for text in [
        &(folder.read("report.txt") + "My notes\n"),
        "{\"version\":1,\"mine\":true}\n",
        "<!DOCTYPE html><html lang=\"en\"><head><title>Club</title></head></html>",
        "<svg xmlns=\"http://www.w3.org/2000/svg\"></svg>",
    ] {
        folder.write("report.txt", text);
        writer.refuses(&folder, "report", "", "is no report");
    }
    folder.write("report.txt", include_str!("../analysis/release/review.json"));
    succeeded(writer.command(&folder, "report", "").output().unwrap());
}

/// Neither would end by itself, so one must be refused while the other goes on.
fn assert_only_one_runs(refusal: &str, mut command: impl FnMut() -> Command) {
    let mut runs = [(); 2].map(|()| {
        let mut command = command();
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
    });
    let outcome = await_that(|| runs.iter_mut().position(|run| run.try_wait().unwrap().is_some()));
    runs.swap(0, outcome.unwrap_or(0));
    let [mut refused, mut other] = runs;
    let goes_on = other.try_wait().unwrap().is_none();
    for run in [&mut refused, &mut other] {
        run.kill().unwrap();
    }
    other.wait().unwrap();
    let message = String::from_utf8(refused.wait_with_output().unwrap().stderr).unwrap();
    assert!(goes_on && message.contains(refusal), "{:?}: {message}", command());
}

#[test]
fn a_second_run_at_once_is_refused() {
    // Logs are meant to be shared.
    for writer in writers().filter(|writer| !writer.line.contains("stderr=")) {
        let (folder, out) = (writer.folder(), writer.name("out"));
        // This one has no limit to raise, so it is kept waiting for its games.
        let line = writer.line.replace("explore IN", "explore -");
        assert_only_one_runs("another run is writing", || {
            command(&folder, &line, [&writer.name("input"), &out], "999999999")
        });

        // The kill frees the lock, once any engine that was being started has let go of it too.
        let next = await_that(|| {
            let output = writer.command(&folder, "out", "--force").output().unwrap();
            (!String::from_utf8_lossy(&output.stderr).contains("another run")).then_some(output)
        });
        succeeded(next.unwrap());

        // On Windows only the name is locked.
        if cfg!(unix) {
            let file = File::open(folder.path(&out)).unwrap();
            file.lock().unwrap();
            writer.refuses(&folder, "out", "--force", "another run is writing");
        }
    }
}

#[test]
fn shared_games_replace_no_file_and_have_one_server() {
    let folder = Folder::new();
    folder.write("games.redb", GAME);
    for out in [".", "games.redb", &alias(&folder, "games.redb", "")] {
        assert_fails(&mut command(&folder, SERVER, ["", out], ""), 1, "cannot keep games in");
        assert_eq!(folder.read("games.redb"), GAME);
    }
    assert_only_one_runs("has these games open", || command(&folder, SERVER, ["", "data"], ""));
}

#[cfg(feature = "training")]
#[test]
fn a_folder_is_no_file_no_input_and_one_run_s() {
    let folder = Folder::new();
    folder.write("file", "kept");
    fs::write(folder.path("teacher"), crate::training::material_teacher()).unwrap();
    succeeded(command(&folder, FOLDERS[2], ["", "data"], "1").output().unwrap());
    let link = alias(&folder, "data", "");
    for (number, line) in FOLDERS.into_iter().enumerate() {
        let refuses = |out, cause| {
            let line = format!("{line} --force");
            assert_fails(&mut command(&folder, &line, ["data", out], "1"), 1, cause);
        };
        refuses("file", "cannot write file");
        if line.contains("IN") {
            refuses("data", "data: it is ");
            refuses(&link, &format!("{link}: it is "));
        }
        assert_only_one_runs("another run is writing", || {
            command(&folder, line, ["data", &number.to_string()], "999999999")
        });
    }
    assert_eq!(folder.read("file"), "kept");
    assert_eq!(fs::read_dir(folder.path("data")).unwrap().count(), 1);

    folder.write("data/1.tnn", "kept");
    let improve = "tabiya-train improve placement --out data";
    assert_fails(&mut command(&folder, improve, ["", ""], ""), 1, "give --force");
    assert_eq!(folder.read("data/1.tnn"), "kept");
}
