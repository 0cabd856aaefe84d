//! Other engines, GNU parallel, cutechess-cli and fastchess.
//!
//! No package has the last two, so their tests run only with `cargo test -- --ignored peers`.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;

use super::tags;
use crate::client::TABIYA;
use crate::folder::{Folder, succeeded, unwrapped};

fn script(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts").join(name)
}

/// Runs a match of Tabiya against `opponent`, in which Tabiya draws no warning or forfeit.
fn host(runner: &str, folder: &Folder, opponent: &str, flags: &str, more: &[&str]) -> String {
    let mut command = Command::new(runner);
    command.args(["-engine", "name=A", &format!("cmd={TABIYA}")]).args(more);
    command.args(["-engine", "name=B", &format!("cmd={opponent}")]);
    command.args(["-each", "proto=uci", "nodes=400"]).args(flags.split_whitespace());
    let output = command.current_dir(folder.path("")).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr).into_owned() + &succeeded(output.clone());
    let is_self_play = opponent == TABIYA;
    assert!(!said.contains(if is_self_play { "Warning" } else { "from A" }), "{said}");

    let pgn = folder.read("games.pgn");
    for game in pgn.split("[Event ").skip(1) {
        let is_fair = matches!(tags(game, "Termination")[..], [] | ["normal" | "adjudication"]);
        let winner = if tags(game, "Result") == ["1-0"] { "White" } else { "Black" };
        assert!(is_fair || (!is_self_play && tags(game, winner) == ["A"]), "{game}");
    }
    pgn
}

#[test]
#[ignore = "needs stockfish and fairy-stockfish on PATH"]
fn stockfish_plays_on_from_the_drops_of_fairy_stockfish() {
    let folder = Folder::new();
    folder.write("rules.ini", include_str!("../../scripts/fairy-variants.ini"));
    let result = folder.json(
        "match --variant equinox --seed 1 --nodes 300 --maxmoves 3 --engine cmd=self \
        --engine cmd=stockfish placer=fairy-stockfish placer.option.VariantPath=rules.ini",
    );
    assert_eq!((&result["plies"], &result["forfeits"]), (&json!(2 * 38), &json!([{}, {}])));
}

const UNDER_CUTECHESS: &str = "tc=inf -games 2 -maxmoves 30 -pgnout games.pgn";

#[test]
#[ignore = "needs cutechess-cli on PATH"]
fn cutechess_hosts_chess_and_chess960() {
    for variant in ["standard", "fischerandom"] {
        let flags = format!("{UNDER_CUTECHESS} -variant {variant}");
        let pgn = host("cutechess-cli", &Folder::new(), TABIYA, &flags, &[]);
        assert_eq!(tags(&pgn, "Result").len(), 2);
    }
}

#[test]
#[ignore = "needs cutechess-cli on PATH"]
fn cutechess_hosts_placement_against_fairy_stockfish() {
    let flags = format!("{UNDER_CUTECHESS} -variant placement");
    let pgn = host("cutechess-cli", &Folder::new(), "fairy-stockfish", &flags, &[]);
    assert_eq!(pgn.matches('@').count(), 32, "{pgn}");
}

#[test]
#[ignore = "needs cutechess-cli on PATH"]
fn cutechess_forfeits_no_castling_in_placement() {
    let folder = Folder::new();
    folder.write("book.pgn", include_str!("../cases/placement-castling.pgn"));
    let flags = "tc=inf -games 6 -maxmoves 30 -pgnout games.pgn -variant placement \
        -openings file=book.pgn format=pgn";
    let pgn = host("cutechess-cli", &folder, TABIYA, flags, &[]);
    assert_eq!(tags(&pgn, "Result").len(), 6);
}

#[test]
#[ignore = "needs cutechess-cli and fastchess on PATH"]
fn both_runners_play_every_setup_of_a_book() {
    let under_fastchess = "-games 1 -rounds 2 -maxmoves 30 -pgnout file=games.pgn";
    for (runner, flags) in [("cutechess-cli", UNDER_CUTECHESS), ("fastchess", under_fastchess)] {
        for format in ["epd", "pgn"] {
            let folder = Folder::new();
            folder.run(&format!(
                "setups --variant equinox --count 2 --nodes 200 --seed 1 --force --out book.{format}"
            ));
            let flags = format!("{flags} -openings file=book.{format} format={format}");
            let pgn = host(runner, &folder, TABIYA, &flags, &[]);
            let (book, starts) = (folder.read(&format!("book.{format}")), tags(&pgn, "FEN"));
            assert!(starts.len() == 2 && starts[0] != starts[1], "{pgn}");
            assert!(
                starts.iter().all(|fen| book.contains(fen.split(' ').next().unwrap())),
                "{pgn}"
            );
        }
    }
}

#[test]
#[ignore = "needs fastchess on PATH"]
fn fastchess_finds_the_engine_compliant() {
    let report =
        succeeded(Command::new("fastchess").args(["--compliance", TABIYA]).output().unwrap());
    assert!(report.contains("passed all compliance checks"), "{report}");
}

#[test]
#[ignore = "needs cutechess-cli on PATH"]
fn the_cutechess_script_joins_both_phases() {
    let folder = Folder::new();
    let flags = "--variant equinox --games 2 --seed 1 --pgnout games.pgn --each cmd=self drop.nodes=200 \
        --engine name=A depth=1 --engine depth=2 placer=forward -- -maxmoves 3";
    let mut command = Command::new("python3");
    command
        .arg(script("cutechess-match.py"))
        .args(["--tabiya", TABIYA])
        .args(flags.split_whitespace());
    let summary = succeeded(command.current_dir(folder.path("")).output().unwrap());
    assert!(summary.starts_with("A vs forward + Tabiya\nGames     2: "), "{summary}");

    let pgn = folder.read("games.pgn");
    assert_eq!(
        (tags(&pgn, "White"), tags(&pgn, "PlyCount")),
        (vec!["A", "forward + Tabiya"], vec!["38"; 2])
    );
    // The depth in the comment on White's first move shows which engine made it.
    let text = unwrapped(&pgn);
    let depths = text.split(" 17. ").skip(1).map(|rest| &rest[rest.find('/').unwrap()..][..2]);
    assert_eq!(depths.collect::<Vec<_>>(), ["/1", "/2"], "{pgn}");
}

#[test]
#[ignore = "needs parallel on PATH"]
fn the_spreading_script_tries_a_lost_shard_again() {
    let folder = Folder::new();
    folder.write("flaky", r#"mkdir lost 2>/dev/null && kill -s KILL $$; exec "$@""#);
    let setups = "setups --variant equinox --placer random --count 9 --seed 1";
    let mut command = Command::new("bash");
    command.arg(script("spread.sh")).args(["3", "--", "sh", "flaky", TABIYA]);
    command.args(setups.split(' ')).args(["--out", "{}.epd"]).current_dir(folder.path(""));
    assert_eq!(succeeded(command.output().unwrap()), "1.epd\n2.epd\n3.epd\n");
    assert!(folder.path("lost").exists());
    assert_eq!(folder.run("merge 1.epd 2.epd 3.epd"), folder.run(setups));
}

#[test]
#[ignore = "needs parallel on PATH"]
fn a_shard_that_was_killed_within_a_game_is_tried_again_and_merges() {
    let folder = Folder::new();
    // The first try leaves a file that ends within its last game.
    let tear = "head -c $(($(wc -c <$file) - 30)) $file >cut; mv cut $file; exit 1";
    folder.write(
        "flaky",
        &format!(r#"file=$1; shift; "$@" --pgnout $file; mkdir lost || exit 0; {tear}"#),
    );
    let tournament = "match --variant placement --engine placer=random --engine placer=mirror \
        --engine placer=forward --judge cmd=self nodes=1 --games 4 --seed 1";
    let mut command = Command::new("bash");
    command.arg(script("spread.sh")).args(["2", "--", "sh", "flaky", "{}.pgn", TABIYA]);
    command.args(tournament.split_whitespace()).current_dir(folder.path(""));
    assert_eq!(succeeded(command.output().unwrap()), "1.pgn\n2.pgn\n");
    assert!(folder.path("1.pgn.torn").exists() || folder.path("2.pgn.torn").exists());
    assert_eq!(folder.json("merge 1.pgn 2.pgn"), folder.json(tournament));
}
