//! `placer=fixed:`.

use serde_json::json;

use super::tags;
use crate::folder::Folder;

const CLASSICAL: &str = include_str!("../../scripts/setups/classical.txt");
const MATCH: &str = "match --engine placer=fixed:army --judge @sound depth=1 --pgnout games.pgn";

#[test]
fn an_army_that_breaks_the_rules_is_refused_before_the_first_game() {
    let folder = Folder::new();
    folder.write(
        "army",
        "K@g4 P@g2 P@g3 P@h2 R@f1 Q@d1 N@f3 P@e3\nP@d4 P@b2 N@c3 B@e2 P@c4 B@d2 P@a2 R@c1\n",
    );
    let cause = "K@g4 breaks the rule zone of equinox";
    folder.refuses(&format!("{MATCH} --engine placer=random --variant equinox"), 1, cause);
    folder.refuses("setups --variant equinox --count 1 --placer fixed:army", 1, cause);
    assert!(!folder.path("games.pgn").exists());
    folder.run(&format!("{MATCH} --engine placer=random --variant randomopening"));
}

#[test]
fn the_usual_random_plies_vary_only_the_opponent() {
    let folder = Folder::new();
    folder.write("army", CLASSICAL);
    let line = format!("{MATCH} --variant equinox --engine placer=fixed:army --games 4 --seed 1");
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
    let line = format!("{MATCH} --variant randomopening --engine placer=fixed:other");
    let said = folder.run(&line);
    assert!(
        said.contains("Army      of army: forced to change in 2 of 2 games (men moved: 2)"),
        "{said}"
    );
    assert!(said.contains("Army      of other: forced to change in 0 of 2 games"), "{said}");
    assert_eq!(folder.run("merge games.pgn"), said);
}
