//! Options that an engine cannot take, which must stop a match before its first game.

#[cfg(unix)]
use super::lines_with;
use crate::folder::Folder;

const MATCH: &str = "match --depth 1 --maxmoves 1 --seed 1 --pgnout games.pgn --engine @sound";

fn refuses(folder: &Folder, rest: &str, cause: &str) {
    folder.refuses(&format!("{MATCH} {rest}"), 1, cause);
    assert!(!folder.path("games.pgn").exists(), "{rest}");
}

#[test]
fn a_value_must_suit_what_the_engine_declares() {
    let folder = Folder::new();
    for protocol in ["uci", "xboard"] {
        for (option, cause) in [
            ("Hash=abc", "'Hash' takes a whole number from "),
            ("Hash=1.5", "not '1.5'"),
            ("Threads=0", "'Threads' takes a whole number from 1"),
            ("Variety=1001", "'Variety' takes a whole number from 0 to 1000, not '1001'"),
            ("Variety", "not ''"),
        ] {
            refuses(&folder, &format!("--engine cmd=self proto={protocol} option.{option}"), cause);
        }
    }
    refuses(&folder, "--engine @sound option.Ponder=maybe", "takes true or false, not 'maybe'");
}

#[test]
fn an_option_that_the_engine_refuses_stops_a_match_whatever_its_part() {
    let folder = Folder::new();
    for who in [
        "cmd=self option.",
        "cmd=self proto=xboard option.",
        "@chess placer=self placer.option.",
        "@sound --engine @sound --engine cmd=self option.",
    ] {
        refuses(&folder, &format!("--variant equinox --engine {who}EvalFile=nope.tnn"), "nope.tnn");
    }
    for protocol in ["uci", "xboard"] {
        let engine = format!("--engine cmd=self proto={protocol} option.SyzygyPath=nowhere");
        refuses(&folder, &engine, "Syzygy tables in 'nowhere'");
    }
    refuses(&folder, "--engine cmd=self proto=xboard option.Threads=999", "999");
    let judged =
        "setups --variant equinox --count 1 --seed 1 --balance 50 --judge cmd=self depth=1";
    folder.refuses(&format!("{judged} option.EvalFile=nope.tnn"), 1, "nope.tnn");
}

#[test]
fn a_rule_file_must_hold_the_rules_of_the_match() {
    let folder = Folder::new();
    let rules = |name, army| format!("name = '{name}'\nbase = 'equinox'\narmy = '{army}'");
    std::fs::create_dir(folder.path("there")).unwrap();
    folder.write("duel.toml", &rules("duel", "KRPP"));
    folder.write("there/copy.toml", &rules("duel", "KRPP"));
    folder.write("there/other.toml", &rules("duel", "KQPP"));
    folder.write("there/renamed.toml", &rules("dual", "KRPP"));
    for protocol in ["uci", "xboard"] {
        let engine = format!("--engine cmd=self proto={protocol} dir=there option.RuleFile");
        for (variant, file) in [("duel.toml", "other"), ("duel.toml", "renamed"), ("chess", "copy")]
        {
            let cause = format!("'{file}.toml' holds other rules than");
            refuses(&folder, &format!("--variant {variant} {engine}={file}.toml"), &cause);
        }
        folder.run(&format!(
            "match --variant duel.toml --depth 1 --maxmoves 1 --seed 1 --engine cmd=self \
            {engine}=copy.toml"
        ));
    }
}

/// An engine that says one thing when an option is set, and does another at each `go`.
#[cfg(unix)]
fn scripted(on_setting: &str, on_go: &str) -> Folder {
    let folder = Folder::new();
    folder.write("book.epd", "4k3/8/8/8/8/8/P7/4K3 w - -");
    let options = [
        "Hash type spin default 1 min 1 max 8",
        "Seed type spin default 0 min 0 max 3",
        "OwnBook type check default false",
        "Style type combo default Very Solid var Very Solid var Risky",
        "Clear type button",
        "WeightsFile type string default <empty>",
    ];
    let options = options.map(|option| format!("echo 'option name {option}';")).concat();
    let answers = format!(
        "uci) {options} echo uciok;; isready) echo readyok;; setoption*) echo '{on_setting}';; \
        go*) {on_go};; quit) exit;;"
    );
    folder.write(
        "engine",
        &format!("while read -r line; do echo $line >>log; case $line in {answers} esac; done"),
    );
    folder
}

#[cfg(unix)]
const SCRIPTED: &str = "--games 1 --reverse --openings file=book.epd --engine cmd=sh arg=engine";
#[cfg(unix)]
const MOVE: &str = "echo bestmove a2a3";

#[cfg(unix)]
#[test]
fn other_engines_refuse_in_words_of_their_own() {
    let weights = format!("{SCRIPTED} option.WeightsFile=nets/big.bin");
    for said in [
        "info string ERROR: no such thing",
        "No such option: WeightsFile",
        "info string Could not open nets/big.bin, using the default",
        "Failed to load the weights",
    ] {
        refuses(&scripted(said, MOVE), &weights, said);
    }
    // Some read a file only when they first search.
    refuses(&scripted("", "echo 'info string ERROR: bad net'; exit"), &weights, "ERROR: bad net");
    refuses(&scripted("", "exit"), &weights, "crashes at its first search");
    let folder = scripted("", MOVE);
    refuses(&folder, &format!("{SCRIPTED} option.Style=wild"), "Very Solid or Risky, not 'wild'");
    refuses(&folder, &format!("{SCRIPTED} option.Clear=7"), "takes no value");
}

#[cfg(unix)]
#[test]
fn good_values_are_sent_in_the_engines_spelling_and_remarks_stop_nothing() {
    for remark in [
        "info string Failed to get large pages for the hash, using small ones",
        "info string Loaded errors/big.bin",
    ] {
        let folder = scripted(remark, MOVE);
        folder.run(&format!(
            "{MATCH} {SCRIPTED} option.hash=+8 option.OwnBook=TRUE option.Style=risky \
            option.Clear option.WeightsFile=errors/big.bin"
        ));
        let log = folder.read("log").replace("setoption name ", "set ");
        let sent = lines_with(&log, "set ");
        assert_eq!(
            sent[..4],
            ["set Hash value 8", "set OwnBook value true", "set Style value Risky", "set Clear"]
        );
        let seeds = lines_with(&log, "set Seed value ");
        let is_in_range = |line: &&str| [" 1", " 2", " 3"].iter().any(|it| line.ends_with(it));
        assert!(!seeds.is_empty() && seeds.iter().all(is_in_range), "{log}");
    }
}

#[test]
#[ignore = "needs stockfish and fairy-stockfish on PATH"]
fn the_stockfishes_are_not_left_to_ignore_an_option() {
    let folder = Folder::new();
    for (keys, cause) in [
        ("stockfish option.EvalFile=nope.nnue", "nope.nnue"),
        ("stockfish option.SyzygyPath=nowhere", "Found 0 "),
        ("stockfish option.Threads=0", "not '0'"),
        ("fairy-stockfish proto=xboard option.Contempt=101", "from -100 to 100, not '101'"),
    ] {
        refuses(&folder, &format!("--engine cmd={keys}"), cause);
    }
}
