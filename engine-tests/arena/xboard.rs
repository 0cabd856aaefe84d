//! `proto=xboard`.

use serde_json::json;

use super::tags;
use crate::folder::Folder;
#[cfg(unix)]
use crate::folder::unwrapped;

#[test]
#[ignore = "needs fairy-stockfish on PATH"]
fn fairy_stockfish_plays_a_whole_placement_match() {
    let folder = Folder::new();
    let result = folder.json(
        "match --variant placement --games 4 --seed 1 --pgnout games.pgn --engine cmd=self nodes=50 \
        --engine cmd=fairy-stockfish proto=xboard depth=4 option.Hash=1 option.Contempt=0",
    );
    assert_eq!((&result["games"], &result["forfeits"]), (&json!(4), &json!([{}, {}])));
    let pgn = folder.read("games.pgn");
    assert_eq!(tags(&pgn, "Termination"), ["normal"; 4]);
    assert!(tags(&pgn, "Black")[0].starts_with("Fairy-Stockfish") && pgn.contains("/4 "), "{pgn}");
}

#[test]
fn an_engine_plays_the_same_moves_in_either_protocol() {
    let folder = Folder::new();
    // Castling is open to both sides, with the g-file rook too.
    folder.write("book.epd", "r3k1r1/pppppppp/1nb1bn2/8/8/1NB1BN2/PPPPPPPP/R2QK1R1[q] b - - 0 16");
    for flags in [
        "--variant randomopening",
        "--variant chess960",
        "--variant equinox-g1 --openings file=book.epd",
        "--variant equinox-g1 --openings file=book.epd --each placer=random",
    ] {
        let games = ["uci", "xboard"].map(|protocol| {
            folder.write("games.pgn", "");
            let result = folder.json(&format!(
                "match --engine cmd=self --engine cmd=self --each proto={protocol} option.Hash=1 \
                depth=2 --maxmoves 25 --seed 1 --pgnout games.pgn {flags}"
            ));
            assert_eq!(result["forfeits"], json!([{}, {}]), "{flags}");
            super::moves(&folder.read("games.pgn"))
        });
        assert_eq!(games[0], games[1], "{flags}");
    }
}

/// An engine with these features, which answers its first turn with this line.
#[cfg(unix)]
fn scripted(features: &str, reply: &str, flags: &str) -> (String, String) {
    scripted_from("4k3/8/8/8/8/8/P7/4K3 w - -", features, reply, flags)
}

#[cfg(unix)]
fn scripted_from(start: &str, features: &str, reply: &str, flags: &str) -> (String, String) {
    let folder = Folder::new();
    folder.write("book.epd", start);
    let answers =
        format!("protover*) echo 'feature {features} done=1';; go) echo '{reply}';; quit) exit;;");
    folder.write(
        "engine",
        &format!("tee log | while read -r line; do case $line in {answers} esac; done"),
    );
    folder.run(&format!(
        "match --seed 1 --games 1 --maxmoves 1 --openings file=book.epd --pgnout games.pgn \
        --engine cmd=sh arg=engine proto=xboard {flags} --engine @sound depth=1"
    ));
    (folder.read("log"), unwrapped(&folder.read("games.pgn")))
}

#[cfg(unix)]
#[test]
fn an_old_engine_gets_its_board_by_edit_and_its_clock_in_centiseconds() {
    let (log, pgn) = scripted("setboard=0 san=1 draw=0", "move a4", "tc=40/1:30+0.5");
    assert!(log.contains("accepted san\nrejected draw\n"), "{log}");
    let start = "new\nforce\npost\neasy\nlevel 40 1:30 0.5\nedit\n#\nKe1\nPa2\nc\nKe8\n.\n";
    assert!(log.contains(&format!("{start}time 9000\notim 9000\ngo\n")), "{log}");
    assert!(pgn.contains("1. a4 {"), "{pgn}");
}

#[cfg(unix)]
#[test]
fn a_resignation_counts_and_a_false_claim_forfeits() {
    for (reply, termination, ending) in [
        ("resign", "normal", "{White resigns} 0-1"),
        ("0-1 {I give up}", "normal", "{White resigns} 0-1"),
        ("White resigns", "normal", "{White resigns} 0-1"),
        ("computer resigns", "normal", "{White resigns} 0-1"),
        ("opponent mates", "normal", "{White resigns} 0-1"),
        ("Draw\nmove a2a3", "rules infraction", "{White disputes the rules: Draw} 0-1"),
        ("1-0 {mate}", "rules infraction", "{White disputes the rules: 1-0 (mate)} 0-1"),
        ("move a2a5", "illegal move", "'a2a5' (not a legal move in this position)} 0-1"),
    ] {
        let (_, pgn) = scripted("setboard=1", reply, "depth=1");
        assert!(pgn.ends_with(ending) && pgn.contains(&format!("\"{termination}\"")), "{pgn}");
    }
}

#[cfg(unix)]
#[test]
fn a_move_is_read_in_every_form_that_xboard_reads() {
    for (reply, played) in [
        ("1. ... a2a4", "a4"),
        ("White to move\nmove a2-a3", "a3"),
        ("move Ke1-d2", "Kd2"),
        ("move e1xf2", "Kxf2"),
        ("move b7-b8=Q+", "b8=Q+"),
        ("move b7b8N", "b8=N"),
    ] {
        let (_, pgn) = scripted_from("7k/1P6/8/8/8/8/P4n2/R3K3 w Q -", "", reply, "depth=1");
        assert!(pgn.contains(&format!("1. {played} {{")), "{pgn}");
    }
    for (rank, ending) in [("P7", "1. O-O-O {"), ("P4n2", "'O-O-O' (not a legal move")] {
        let start = format!("7k/8/8/8/8/8/{rank}/R3K3 w Q -");
        let (_, pgn) = scripted_from(&start, "", "move O-O-O", "depth=1");
        assert!(pgn.contains(ending), "{pgn}");
    }
}

#[cfg(unix)]
#[test]
fn a_move_that_is_told_in_two_forms_is_made_once() {
    let folder = Folder::new();
    folder.write("book.epd", "4k3/8/8/8/8/8/P7/4K3 w - -");
    let answers = r#"protover*) echo 'feature usermove=1 done=1';; quit) exit;;
        go|usermove*) echo "1. ... $1"; echo "move $1"; shift;;"#;
    let script =
        format!("set a2a3 a3a4; while read -r line; do case $line in {answers} esac; done");
    folder.write("engine", &script);
    let result = folder.json(
        "match --games 1 --maxmoves 2 --depth 1 --seed 1 --openings file=book.epd \
        --engine cmd=sh arg=engine proto=xboard --engine @sound",
    );
    assert_eq!((&result["plies"], &result["forfeits"]), (&json!(4), &json!([{}, {}])));
}

#[cfg(unix)]
#[test]
fn a_result_may_be_claimed_just_before_the_move_that_earns_it() {
    let start = "7k/8/6K1/8/8/8/8/R7 w - - 99 80";
    for (reply, termination, result) in [
        ("1/2-1/2 {fifty moves}\nmove a1a2", "normal", "1/2-1/2"),
        ("game is a draw\n80. ... a1-a2", "normal", "1/2-1/2"),
        ("offer draw\nmove a1a2", "normal", "1/2-1/2"),
        ("White mates\nmove a1a8", "normal", "1-0"),
        ("1-0 {mate}\nmove a1a2", "rules infraction", "0-1"),
    ] {
        let (_, pgn) = scripted_from(start, "setboard=1", reply, "depth=1");
        assert!(pgn.ends_with(result) && pgn.contains(&format!("\"{termination}\"")), "{pgn}");
    }
}
