//! More than two engines, and their ratings.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{moves, tags};
use crate::folder::Folder;

const FOUR: &str = "match --variant placement --depth 1 --maxmoves 40 --seed 1 \
    --engine @sound name=A --engine @sound name=B --engine @sound name=C --engine @sound name=D";

/// How many games there are of each White and Black, as in `AB2 BA2`.
fn meetings(pgn: &str) -> String {
    let mut counts = BTreeMap::new();
    for (white, black) in tags(pgn, "White").into_iter().zip(tags(pgn, "Black")) {
        *counts.entry(format!("{white}{black}")).or_insert(0) += 1;
    }
    counts.iter().map(|(names, count)| format!("{names}{count}")).collect::<Vec<_>>().join(" ")
}

fn column(result: &Value, field: &str) -> Value {
    result["players"].as_array().unwrap().iter().map(|player| player[field].clone()).collect()
}

#[test]
fn each_system_has_its_pairings_as_often_as_asked_with_each_colour() {
    for (flags, expected) in [
        ("", "AB1 AC1 AD1 BA1 BC1 BD1 CA1 CB1 CD1 DA1 DB1 DC1"),
        ("--tournament gauntlet --games 2 --rounds 3", "AB3 AC3 AD3 BA3 CA3 DA3"),
        ("--tournament gauntlet --seeds 2", "AC1 AD1 BC1 BD1 CA1 CB1 DA1 DB1"),
        ("--tournament gauntlet --noswap --reverse", "BA2 CA2 DA2"),
    ] {
        let folder = Folder::new();
        folder.run(&format!("{FOUR} --maxmoves 1 --concurrency 2 --pgnout games.pgn {flags}"));
        assert_eq!(meetings(&folder.read("games.pgn")), expected, "{flags}");
    }
}

#[test]
fn shards_a_longer_run_and_the_file_alone_give_the_same_table() {
    let folder = Folder::new();
    let judged = FOUR.replace("--maxmoves 40", "--judge cmd=self nodes=1");
    let mut whole = folder.json(&format!("{judged} --games 4 --pgnout whole.pgn"));
    for shard in 1..=5 {
        folder.run(&format!("{judged} --games 4 --shard {shard}/5 --pgnout {shard}.pgn"));
    }
    folder.refuses("merge 1.pgn 2.pgn 3.pgn 4.pgn", 1, "4 of 24 are missing");
    assert_eq!(folder.json("merge 5.pgn 4.pgn 3.pgn 2.pgn 1.pgn --out merged.pgn"), whole);
    folder.run("merge whole.pgn --out sorted.pgn");
    assert_eq!(moves(&folder.read("merged.pgn")), moves(&folder.read("sorted.pgn")));

    folder.run(&format!("{judged} --games 1 --pgnout longer.pgn"));
    assert_eq!(folder.json(&format!("{judged} --games 4 --pgnout longer.pgn --resume")), whole);
    let changed = format!("{judged} --tournament gauntlet --pgnout longer.pgn --resume");
    folder.refuses(&changed, 1, "cannot be resumed");

    assert!(column(&whole, "elo_margin")[0].as_f64() > Some(0.0), "{whole}");
    whole["seed"] = Value::Null;
    assert_eq!(folder.json("ratings whole.pgn"), whole);
}

#[test]
fn an_engine_that_crashes_hangs_or_stops_starting_loses_and_the_rest_go_on() {
    let result = Folder::new().json(
        "match --tournament gauntlet --depth 1 --games 1 --seed 1 --engine @sound --engine @crash \
        --engine @hang timeout=2 --engine @starts-once",
    );
    assert_eq!(column(&result, "name"), json!(["sound", "crash", "hang", "starts-once"]));
    assert_eq!(
        column(&result, "forfeits"),
        json!([{}, { "abandoned": 1 }, { "stalled connection": 1 }, { "abandoned": 1 }])
    );
}

#[test]
fn namesakes_get_their_numbers() {
    let line = "match --seed 1 --depth 1 --maxmoves 1 --games 1 --engine @sound --engine @chess --engine @sound";
    assert_eq!(
        column(&Folder::new().json(line), "name"),
        json!(["chess", "sound (1)", "sound (3)"])
    );
}

fn games(rows: &[(&str, &str, &str, usize)]) -> String {
    let game = |&(white, black, result, count): &(&str, &str, &str, usize)| {
        let tags = format!("[White \"{white}\"]\n[Black \"{black}\"]\n[Variant \"crazyhouse\"]");
        let game = |rank| format!("{tags}\n[Result \"{result}\"]\n\n1. e4 N@f{rank} {result}\n\n");
        (1..=count).map(game).collect::<Vec<_>>().concat()
    };
    rows.iter().map(game).collect()
}

#[test]
fn ratings_of_any_games_give_a_sweep_and_strangers_a_line_each() {
    let folder = Folder::new();
    let rows = [
        ("Ann", "Bob", "1-0", 5),
        ("Ann", "Bob", "1/2-1/2", 2),
        ("Ann", "Bob", "0-1", 1),
        ("Bob", "Cy", "0-1", 4),
        ("Di", "Ed", "1/2-1/2", 2),
        ("Ann", "Ed", "*", 1),
    ];
    folder.write("games.pgn", &games(&rows));
    let output = folder.command("ratings games.pgn").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("games.pgn: 1 left out"));
    // Odds of 3 to 1 are 191 Elo. Cy's sweep gets 3/4 of a draw added, for odds of 35 to 3: 427 Elo.
    let expected = "\
        #  Name   Elo  +/-  Games  Points   Score  Won  Drawn  Lost  Note\n\
        1  Cy    +331    -      4     4.0  100.0%    4      0     0  won every game: may be far stronger\n\
        2  Ann    +95  132      8     6.0   75.0%    5      2     1\n\
        3  Bob    -95  132     12     2.0   16.7%    1      2     9\n\
        4  Di      +0    -      2     1.0   50.0%    0      2     0  group 2, which no game links to group 1\n\
        5  Ed      +0    -      2     1.0   50.0%    0      2     0  group 2, which no game links to group 1\n\
        \n\
        #  Name    1    2    3    4    5\n\
        1  Cy      -    -  4/4    -    -\n\
        2  Ann     -    -  6/8    -    -\n\
        3  Bob   0/4  2/8    -    -    -\n\
        4  Di      -    -    -    -  1/2\n\
        5  Ed      -    -    -  1/2    -\n\
        \n\
        Games     14\n\
        White     50.0%\n";
    assert_eq!(String::from_utf8_lossy(&output.stdout), expected);
}

#[test]
fn names_stay_text_on_the_page() {
    let folder = Folder::new();
    folder.write("games.pgn", &games(&[("<script>a</script>", "B & b", "1-0", 1)]));
    let page = folder.run("ratings games.pgn --format html");
    assert!(page.contains("&lt;script&gt;a") && page.contains("B &amp; b"), "{page}");
    assert!(!page.contains("<script"), "{page}");
}
