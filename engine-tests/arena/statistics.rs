//! What counts as evidence, and as one player.

use serde_json::{Value, json};

use crate::folder::{Folder, succeeded};

const TWO: &str = "match --engine cmd=self name=A nodes=1 --engine cmd=self name=B nodes=50 \
    --each option.Hash=1 --maxmoves 2 --seed 1";
const BOOK: &str = "1. e4 *\n\n1. d4 *\n\n1. c4 *\n\n1. Nf3 *\n";

fn counts(result: &Value) -> Value {
    json!([result["games"], result["distinct_games"]])
}

#[test]
fn a_match_that_only_repeats_itself_says_so_and_stops() {
    let folder = Folder::new();
    folder.write("book.pgn", BOOK);
    let line = format!(
        "{TWO} --openings file=book.pgn --sprt elo0=0 elo1=100 --pgnout games.pgn --resume"
    );
    for _ in 0..2 {
        let output = folder.command(&line).output().unwrap();
        let log = String::from_utf8_lossy(&output.stderr).into_owned();
        assert!(log.contains("after 28 games: the run only repeats its 8 distinct games"), "{log}");
        let text = succeeded(output);
        assert!(text.contains("\nDistinct  8: ") && text.contains(": undecided\n"), "{text}");
    }
    assert_eq!(folder.json(&line)["pairs"], 4);
    assert_eq!(counts(&folder.json("ratings games.pgn")), json!([28, 8]));
}

#[test]
fn repeats_are_known_after_a_resume_and_across_shards() {
    let folder = Folder::new();
    for name in ["chess", "equinox"] {
        let line = format!("{TWO} --variant {name} --random-plies 0");
        folder.run(&format!("{line} --games 2 --pgnout {name}.pgn"));
        let resumed = folder.json(&format!("{line} --games 4 --pgnout {name}.pgn --resume"));
        assert_eq!(counts(&resumed), json!([4, 2]), "{name}");
    }
    for shard in 1..=2 {
        let line = format!("{TWO} --random-plies 0 --games 48 --shard {shard}/2");
        folder.run(&format!("{line} --pgnout {shard}.pgn"));
    }
    assert_eq!(counts(&folder.json("merge 2.pgn 1.pgn")), json!([48, 2]));
}

#[test]
fn the_same_setup_by_drops_in_another_order_is_a_repeat() {
    let folder = Folder::new();
    let book = "1. K@e1 K@e8 2. Q@d1 Q@d8 *\n\n1. Q@d1 Q@d8 2. K@e1 K@e8 *\n";
    folder.write("book.pgn", book);
    let line = format!("{TWO} --variant placement --openings file=book.pgn --games 4");
    assert_eq!(counts(&folder.json(&line)), json!([4, 2]));
}

fn game(white: &str, black: &str, moves: &str, result: &str) -> String {
    let tags = format!("[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]");
    format!("{tags}\n\n{moves} {result}\n\n")
}

#[test]
fn ratings_count_a_repeat_once_but_every_bare_result() {
    let folder = Folder::new();
    let games = [("a3", "1-0"), ("b3", "1-0"), ("c3", "1/2-1/2"), ("d3", "0-1"), ("e3", "1-0")];
    let with_moves = games.map(|(first, result)| game("A", "B", &format!("1. {first}"), result));
    folder.write("once.pgn", &with_moves.concat());
    folder.write("again.pgn", &game("A", "B", "1.d3 {as before} (1. d4)", "0-1").repeat(30));
    folder.write("bare.pgn", &games.map(|(_, result)| game("A", "B", "", result)).concat());
    let once = folder.json("ratings once.pgn");
    for (files, games) in [("once.pgn again.pgn once.pgn", 40), ("bare.pgn", 5)] {
        let result = folder.json(&format!("ratings {files}"));
        assert_eq!(counts(&result), json!([games, 5]));
        for field in ["name", "score", "elo", "elo_margin"] {
            let [found, expected] = [&result, &once].map(|it| &it["players"][0][field]);
            assert!(found == expected && !found.is_null(), "{field}: {result}");
        }
    }
}

#[test]
fn ratings_and_players_agree_on_who_is_one_player() {
    let folder = Folder::new();
    let spellings = ["Réti, R", "RÉTI, r", "Réti,  R", "Re\u{301}ti, R", "Reti, R"];
    let games = spellings.map(|name| game(name, "Strauß", "1. e4", "1-0"));
    folder.write("games.pgn", &(games.concat() + &game("STRAUSS", "Reti, R", "1. e4", "1-0")));
    for command in ["ratings games.pgn", "players games.pgn --variant chess --nodes 1"] {
        let result = folder.json(command);
        let row = |player: &Value| format!("{} {}", player["games"], player["name"]);
        let mut rows: Vec<_> = result["players"].as_array().unwrap().iter().map(row).collect();
        rows.sort();
        assert_eq!(rows, [r#"2 "Reti, R""#, r#"4 "Réti, R""#, r#"6 "Strauß""#], "{command}");
    }
}

#[test]
fn ordo_s_draw_is_a_draw() {
    let folder = Folder::new();
    let tag_alone = "[White \"A\"]\n[Black \"B\"]\n[Result \"=-=\"]\n\n";
    let games = [&game("A", "B", "", "=-="), tag_alone, &game("A", "B", "1. e4 = e5", "=-=")];
    folder.write("games.pgn", &games.concat());
    assert_eq!(folder.json("ratings games.pgn")["players"][0]["draws"], 3);
}

#[test]
fn an_sprt_names_its_model_and_refuses_another() {
    let (folder, line) = (Folder::new(), format!("{TWO} --games 2 -sprt elo0=0 elo1=5"));
    assert!(folder.run(&line).contains("SPRT      [0, 5] in logistic Elo, LLR "));
    assert_eq!(folder.json(&line)["sprt"]["model"], "logistic");
    folder.refuses(&format!("{line} model=normalized"), 2, "logistic");
}
