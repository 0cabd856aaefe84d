//! Games as people write them, and reports as the releases wrote them.

use serde_json::{Value, json};

use super::{list, parsed, review, tabiya};

#[test]
fn an_evaluation_is_for_the_position_after_the_move() {
    let pgn = include_str!("games/mate-eval.pgn");
    let annotated = review(pgn, "pgn").stdout;
    let expected = "1. Ra7 {[%eval #1]} 1... Kg8 {[%eval #1]} 2. Rb8# 1-0";
    assert!(annotated.contains(expected), "{annotated}");

    let mirrored = "[FEN \"1r4k1/r7/8/8/8/8/8/7K b - - 0 1\"] 1... Ra2 2. Kg1 Rb1# 0-1";
    let report = parsed(&review(mirrored, "json"));
    let mates = list(&report["games"][0]["moves"]).iter().map(|it| &it["white_score"]["mate"]);
    assert_eq!(mates.collect::<Vec<_>>(), [-1, -1, 0]);
}

#[test]
fn an_unclaimed_draw_stays_unfinished() {
    let pgn = include_str!("games/unfinished.pgn");
    let annotated = review(pgn, "pgn").stdout;
    assert!(annotated.contains("[Result \"*\"]") && annotated.ends_with("*\n\n"), "{annotated}");
    let found = parsed(&tabiya(&["explore", "-", "--format=json"], pgn));
    assert_eq!([&found["games"], &found["draws"]], [1, 0]);
}

#[test]
fn a_bare_promotion_and_numbers_before_blacks_moves_are_read() {
    let games = [include_str!("games/promotion.pgn"), include_str!("games/black-first.pgn")];
    let plies = games.map(|pgn| parsed(&review(pgn, "json"))["games"][0]["total_moves"].clone());
    assert_eq!(plies, [9, 3]);
}

#[test]
fn a_game_is_reviewed_up_to_its_bad_move_and_the_rest_is_named_and_kept() {
    let null = include_str!("games/null-main.pgn");
    for (pgn, word) in [(null, "Z0"), (&null.replace("Z0", "Nf9"), "Nf9")] {
        let named = format!("Not reviewed: game 1, line 6: 3... {word}");
        let run = review(pgn, "json");
        assert!(run.status == Some(1) && run.stderr.contains(word), "{}", run.stderr);
        let game = &parsed(&run)["games"][0];
        assert_eq!((list(&game["moves"]).len(), &game["error"]["line"]), (5, &json!(6)));

        let [text, page, annotated] = ["text", "html", "pgn"].map(|it| review(pgn, it).stdout);
        for report in [&text, &page, &annotated] {
            assert!(report.contains("3. Bc4") && report.contains(&named), "{report}");
        }
        // The result came of moves that were not seen.
        assert!(!text.contains("The board had not decided"), "{text}");
        assert!(
            annotated.replace('\n', " ").contains(&format!("{word} 4. Ng5 1-0")),
            "{annotated}"
        );
        assert_eq!(tabiya(&["explore", "-"], pgn).stdout.matches("1. e4").count(), 1);
    }
}

/// Every field of `old` is in `new` with its type. A list's items are compared as far as both go.
fn assert_covers(new: &Value, old: &Value, path: &str) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (name, old) in old {
                let path = format!("{path}.{name}");
                assert_covers(new.get(name).expect(&path), old, &path);
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            assert!(old.is_empty() || !new.is_empty(), "{path}");
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                assert_covers(new, old, &format!("{path}[{index}]"));
            }
        }
        (Value::Number(old), Value::Number(new)) => {
            assert_eq!(old.is_f64(), new.is_f64(), "{path}");
        }
        (Value::Null, _) | (Value::String(_), Value::String(_)) => {}
        _ => panic!("{path} was {old}, and is {new}"),
    }
}

#[test]
fn an_analysis_keeps_every_field() {
    let old: Value = serde_json::from_str(include_str!("release/analyse.json")).unwrap();
    let fen = old["fen"].as_str().unwrap();
    let flags = ["--variant=equinox", "--only=Bf8", "--why=Bc5", "--depth=4", "--format=json"];
    let run = tabiya(&[&["analyse", "--fen", fen], &flags[..]].concat(), "");
    assert_covers(&parsed(&run), &old, "analysis");
}

#[test]
fn a_review_keeps_every_field() {
    let old = serde_json::from_str(include_str!("release/review.json")).unwrap();
    assert_covers(&parsed(&review(include_str!("release/games.pgn"), "json")), &old, "review");
}

#[test]
fn an_old_verdict_in_pgn_is_replaced_with_its_line() {
    let again = review(include_str!("release/review.pgn"), "pgn").stdout;
    // What the engine thinks of the earlier drops depends on its networks.
    let (_, blunder) = again.split_once("$4").unwrap();
    assert_eq!((blunder.matches("Tabiya:").count(), again.matches("(16...").count()), (1, 1));
    assert!(!again.contains("Blunder. B@g6") && !again.contains("[%eval 2.85]"), "{again}");
}
