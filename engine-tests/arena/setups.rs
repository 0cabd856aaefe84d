//! Books of finished setups, and fixed armies.

use std::collections::HashSet;

use serde_json::json;
use tabiya::notation::parse_fen;
use tabiya::rules::Variant;
use tabiya::shakmaty::CastlingMode;

use super::tags;
use crate::folder::Folder;

fn boards(epd: &str) -> Vec<&str> {
    epd.lines().map(|line| line.split(' ').next().unwrap()).collect()
}

#[test]
fn both_formats_hold_the_same_distinct_playable_setups() {
    let folder = Folder::new();
    for variant in ["randomopening", "equinox", "equinox-g1", "placement"] {
        let setups = format!("setups --variant {variant} --count 30 --placer random --seed 1");
        let epd = folder.run(&setups);
        folder.run(&format!("{setups} --concurrency 3 --force --out book.pgn"));
        let pgn = folder.read("book.pgn");
        assert_eq!(boards(&tags(&pgn, "FEN").join("\n")), boards(&epd));
        assert_eq!(boards(&epd).into_iter().collect::<HashSet<_>>().len(), 30);
        for fen in tags(&pgn, "FEN") {
            let position = parse_fen(Variant::Chess, fen, CastlingMode::Standard).unwrap();
            assert!(position.board().occupied().count() == 32 && position.outcome().is_none());
        }

        let result = folder.json(&format!(
            "match --seed 1 --variant {variant} --engine @chess --engine @chess --depth 1 --maxmoves 2 \
            --openings file=book.pgn order=random"
        ));
        assert_eq!((&result["games"], &result["forfeits"]), (&json!(2), &json!([{}, {}])));
    }
}

/// A fixed setup after one random drop has few outcomes, so there are repeats to leave out.
const REPETITIVE: &str = "setups --variant placement --placer fixed:army --random-plies 1 --seed 1";

fn folder_with_army() -> Folder {
    let folder = Folder::new();
    folder.write("army", "Ke1 Qd1 Ra1 Rh1 Bc1 Bf1 Nb1 Ng1");
    folder
}

#[test]
fn merged_shards_equal_the_whole_book() {
    let folder = folder_with_army();
    for (setups, has_repeats) in
        [("setups --variant equinox --placer forward --seed 1", false), (REPETITIVE, true)]
    {
        let whole = folder.run(&format!("{setups} --count 20"));
        for shard in 1..=2 {
            folder.run(&format!("{setups} --count 20 --shard {shard}/2 --force --out {shard}.epd"));
        }
        folder.run("merge 2.epd 1.epd --force --out merged.epd");
        assert!(whole.starts_with(&folder.read("merged.epd")));
        assert_eq!(folder.read("merged.epd") != whole, has_repeats);

        folder.run(&format!("{setups} --count 20 --out merged.epd --resume"));
        assert_eq!(folder.read("merged.epd"), whole);
    }
}

#[test]
fn merge_passes_over_blank_lines_and_notes() {
    let folder = Folder::new();
    let book = folder.run("setups --variant equinox --placer random --seed 1 --count 2");
    let spaced = book.replace('\n', "\r\n \r\n");
    folder.write("spaced.epd", &spaced);
    assert_eq!(folder.run("merge spaced.epd"), book);
    folder.write("noted.epd", &format!("{spaced}a note\n"));
    assert_eq!(folder.run("merge noted.epd"), book);
    let warning = folder.command("merge noted.epd").output().unwrap().stderr;
    assert!(String::from_utf8_lossy(&warning).contains("noted.epd: 1 left out, from line 5"));
    folder.write("note.txt", "a note\n");
    folder.refuses("merge spaced.epd note.txt", 1, "wrote none of it");
    folder.write("cut.epd", book.trim_end_matches(";\n"));
    folder.refuses("merge cut.epd", 1, "cut.epd: line 2: this game or setup is cut short");
}

#[test]
fn a_book_that_cannot_be_filled_leaves_the_old_one_alone() {
    let folder = folder_with_army();
    folder.write("book.epd", "old");
    folder.refuses(
        &format!("{REPETITIVE} --count 100 --force --out book.epd"),
        1,
        "only repeats itself",
    );
    assert_eq!(folder.read("book.epd"), "old");
}

#[test]
fn the_balance_window_is_the_judges() {
    let folder = Folder::new();
    let setups = "setups --variant placement --count 3 --placer random --judge @score-80 depth=1";
    assert_eq!(folder.run(&format!("{setups} --balance 80")).lines().count(), 3);
    folder.refuses(&format!("{setups} --balance 79"), 1, "out of balance");
}

#[test]
fn wrong_usage_is_refused() {
    let folder = Folder::new();
    folder.refuses("setups --variant chess --count 1", 2, "chess has no drops");
    folder.refuses("setups --variant equinox --count 1 --out book.txt", 2, ".epd or .pgn");
}

const CLASSICAL: &str = include_str!("../../scripts/setups/classical.txt");
const ARMY_MATCH: &str =
    "match --seed 1 --engine placer=fixed:army --judge @sound depth=1 --pgnout games.pgn";

#[test]
fn an_army_that_breaks_the_rules_is_refused_before_the_first_game() {
    let folder = Folder::new();
    folder.write(
        "army",
        "K@g4 P@g2 P@g3 P@h2 R@f1 Q@d1 N@f3 P@e3\nP@d4 P@b2 N@c3 B@e2 P@c4 B@d2 P@a2 R@c1\n",
    );
    let cause = "K@g4 breaks the rule zone of equinox";
    folder.refuses(&format!("{ARMY_MATCH} --engine placer=random --variant equinox"), 1, cause);
    folder.refuses("setups --variant equinox --count 1 --placer fixed:army", 1, cause);
    assert!(!folder.path("games.pgn").exists());
    folder.run(&format!("{ARMY_MATCH} --engine placer=random --variant randomopening"));
}

#[test]
fn the_usual_random_plies_vary_only_the_opponent() {
    let folder = Folder::new();
    folder.write("army", CLASSICAL);
    let line =
        format!("{ARMY_MATCH} --variant equinox --engine placer=fixed:army --games 4 --seed 1");
    let result = folder.json(&line.replacen("fixed:army", "king-first", 1));
    assert_eq!(result["army_changes"], json!([null, { "games": 0, "men": 0 }]));
    let pgn = folder.read("games.pgn");
    let setups = tags(&pgn, "PlayFEN");
    for pair in setups.chunks(2) {
        assert!(pair[0].starts_with("2rq1rk1/pp1bbppp/2n1pn2/2pp4/"), "{pgn}");
        assert!(pair[1].contains("/2PP4/2N1PN2/PP1BBPPP/2RQ1RK1 w"), "{pgn}");
    }
    assert_ne!(setups[0], setups[2]);
}

#[test]
fn the_result_says_how_often_the_opponent_forced_a_change() {
    let folder = Folder::new();
    folder.write("army", CLASSICAL);
    // This knight takes the square of the first army's last rook.
    folder.write("other", &CLASSICAL.replace("N@c3", "N@c8"));
    let line = format!("{ARMY_MATCH} --variant randomopening --engine placer=fixed:other");
    let said = folder.run(&line);
    assert!(
        said.contains("Army      of army: forced to change in 2 of 2 games (men moved: 2)"),
        "{said}"
    );
    assert!(said.contains("Army      of other: forced to change in 0 of 2 games"), "{said}");
    assert_eq!(folder.run("merge games.pgn"), said);
}
