//! What version 0.1.0 wrote is still written, and still read.

use serde_json::Value;

use super::{parsed, review, tabiya};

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
    let run = tabiya(&[&["analyse", "--fen", fen], &flags[..]].concat(), "", &[]);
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
