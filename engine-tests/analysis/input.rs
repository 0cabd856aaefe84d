//! Games as club players and other programs write them.

use serde_json::json;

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
    let found = parsed(&tabiya(&["explore", "-", "--format=json"], pgn, &[]));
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
        assert_eq!(tabiya(&["explore", "-"], pgn, &[]).stdout.matches("1. e4").count(), 1);
    }
}
