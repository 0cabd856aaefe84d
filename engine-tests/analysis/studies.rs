//! `tabiya explore`, `players`, `puzzles` and `army`, and their routes.

use serde_json::{Value, json};

use super::{EQUINOX, Run, list, parsed, review, tabiya};
use crate::folder::Folder;
use crate::serve::{Server, about};

const CLASSICAL: &str = include_str!("../../scripts/setups/classical.txt");
/// Its king stands in the open, and its queen in front of any pawn on g7.
const RECKLESS: &str =
    "K@e4 Q@h6 P@a2 P@a3 P@a4 P@b2 P@b3 P@b4 P@c2 P@c3 R@a1 R@b1 B@c1 B@d1 N@h1 N@g1";

fn study(args: &str, pgn: &str) -> Run {
    tabiya(&args.split(' ').collect::<Vec<_>>(), pgn)
}

fn results(row: &Value) -> [u64; 4] {
    ["games", "white", "draws", "black"].map(|field| row[field].as_u64().unwrap())
}

#[test]
fn the_explorer_merges_transpositions_and_skips_bad_games() {
    let games = [
        "d4 d5 Nf3 Nf6 e3 1-0",
        "Nf3 Nf6 d4 d5 e3 1/2-1/2",
        "d4 d4 *",
        "Nf3 d5 d4 Nf6 c4 *",
        "d4 e5 0-1",
    ];
    let pgn = games.map(|game| format!("[Variant \"equinox\"]\n{game}\n")).concat()
        + "[Event \"?\"]\ne4 *";
    let run = study("explore - --moves=d4,d5,Nf3,Nf6 --format=json", &pgn);
    assert_eq!(run.status, Some(1));
    assert!(
        run.stderr.contains("game 3, line 6") && run.stderr.contains("1 of 6 games"),
        "{}",
        run.stderr
    );
    let found = parsed(&run);
    assert_eq!((results(&found), &found["other_variants"]), ([3, 1, 1, 0], &json!(1)));
    assert_eq!(
        (&found["next"][0]["drop"], results(&found["next"][0])),
        (&json!("P@e3"), [2, 1, 1, 0])
    );
    assert_eq!(
        [&found["next"][0]["white_score"], &found["next"][1]["white_score"]],
        [&json!(75.0), &Value::Null]
    );

    let tree = parsed(&study("explore - --plies=2 --top=1 --format=json", &pgn));
    assert_eq!((results(&tree), list(&tree["next"]).len()), ([4, 1, 1, 1], 1));
    assert_eq!(list(&tree["next"][0]["next"]).len(), 1);
    assert!(study("explore - --plies=2", &pgn).stdout.contains("· 1... P@e5"));
}

#[test]
fn a_player_is_followed_over_games_and_spellings() {
    let game = |black: &str| {
        format!("[White \"Bo\"]\n[Black \"{black}\"]\n{}", EQUINOX.replace('*', "1-0"))
    };
    let pgn = [game("Ann <Lee>"), game(" ann <lee>"), game("Cy")].concat();
    let all = parsed(&study("players - --nodes=5000 --format=json", &pgn));
    let names: Vec<_> = list(&all["players"]).iter().map(|player| &player["name"]).collect();
    assert_eq!(names, ["Bo", "Ann <Lee>", "Cy"]);
    let ann = &all["players"][1];
    assert_eq!([&ann["games"], &ann["losses"], &ann["placing"]["blunders"]], [2, 2, 2]);
    let habits: Vec<_> =
        list(&ann["recurring"]).iter().map(|habit| habit["text"].as_str().unwrap()).collect();
    assert!(habits.contains(&"Loses material in the drops") && habits.contains(&"Errs with B@c4"));
    assert_eq!(ann["favourites"][0], json!({ "piece": "bishop", "square": "c4", "times": 2 }));
    assert_eq!(all["players"][2]["recurring"], json!([]));

    let page = study("players - --nodes=500 --player=ANN<LEE> --format=html", &pgn).stdout;
    assert!(page.contains("Ann &lt;Lee&gt;: 2 games") && !page.contains("Bo:"));
    assert!(
        study("players - --player=Di", &pgn).stderr.contains("no game has a player called 'Di'")
    );
}

#[test]
fn a_puzzle_has_one_answer_and_reads_back() {
    // Many drops avoid Black's blunder, but only one move punishes it.
    let pgn = EQUINOX.replace('*', "17. d5 *").repeat(2);
    let found = parsed(&study("puzzles - --nodes=5000 --format=json", &pgn));
    assert_eq!(list(&found["puzzles"]).len(), 1);
    assert!(found["mistakes"].as_u64() >= Some(4));
    let puzzle = &found["puzzles"][0];
    assert_eq!((&puzzle["ply"], &puzzle["answer"]["move"]), (&json!(5), &json!("d4c5")));
    assert!(puzzle["next_best"]["cost"]["chances"].as_f64() >= Some(10.0));

    let exported = study("puzzles - --nodes=5000 --format=pgn", &pgn).stdout;
    let solution = &parsed(&review(&exported, "json"))["games"][0]["moves"][0];
    assert_eq!((&solution["fen"], &solution["best"]["move"]), (&puzzle["fen"], &json!("d4c5")));
    let page = study("puzzles - --nodes=5000 --format=html", &pgn).stdout;
    assert!(page.find("<details>").unwrap() < page.find("dxc5").unwrap());
}

fn armies() -> Folder {
    let folder = Folder::new();
    folder.write("classical.txt", CLASSICAL);
    folder.write("reckless.txt", RECKLESS);
    folder
}

#[test]
fn a_sound_army_beats_a_reckless_one_with_both_colours() {
    let line =
        "army versus classical.txt reckless.txt --variant randomopening --nodes 3000 --pairs 4";
    let folder = armies();
    let found = folder.json(line);
    assert!(found["score"].as_f64().unwrap() - found["margin"].as_f64().unwrap() > 50.0, "{found}");
    for (series, side) in list(&found["colours"]).iter().zip(["white", "black"]) {
        assert!(series["side"] == side && series["score"]["chances"].as_f64() > Some(50.0));
        assert_eq!(
            ["wins", "draws", "losses"]
                .iter()
                .filter_map(|name| series[name].as_u64())
                .sum::<u64>(),
            4
        );
    }
    assert_eq!(folder.json(&format!("{line} --threads 2")), found);
}

#[test]
fn a_counter_is_an_army_file_and_no_worse_than_a_copy() {
    let folder = armies();
    let flags = "--variant equinox --nodes 1000";
    folder.run(&format!("army counter classical.txt {flags} --rounds 3 --out counter.txt"));
    let lead = |army| {
        let found = folder.json(&format!("army versus {army} classical.txt {flags} --pairs 1"));
        list(&found["colours"])
            .iter()
            .map(|one| one["score"]["chances"].as_f64().unwrap())
            .sum::<f64>()
    };
    assert!(lead("counter.txt") > lead("classical.txt"), "{}", folder.read("counter.txt"));
}

#[test]
fn an_armys_weak_points_are_its_costly_drops_and_loose_men() {
    let found = armies()
        .json("army weaknesses reckless.txt --variant randomopening --nodes 1000 --pairs 1");
    assert_eq!(found["undefended"], json!(["d1", "g1"]));
    let is_reckless = |point: &Value| point["drop"] == "K@e4" || point["drop"] == "Q@h6";
    assert!(list(&found["points"]).iter().any(is_reckless), "{found}");
}

#[test]
fn the_examples_in_the_help_work_in_an_empty_folder() {
    let folder = Folder::new();
    let help = folder.run("army --help");
    let mut examples = help.split_once("Examples:\n").unwrap().1.lines().map(str::trim);
    let (army, file) = examples.next().unwrap()["echo ".len()..].split_once(" > ").unwrap();
    folder.write(file, army);
    for line in examples {
        let has_rounds = line.contains("army counter") || line.contains("army suggest");
        let few = if has_rounds { "--rounds 0" } else { "--pairs 1" };
        folder.run(&format!("{} {few} --nodes 1", line.strip_prefix("tabiya ").unwrap()));
    }
    assert!(folder.path("counter.txt").exists());
}

#[test]
fn an_army_that_breaks_the_rules_is_refused() {
    let folder = armies();
    folder.refuses(
        "army counter reckless.txt --variant equinox",
        1,
        "reckless.txt: K@e4 breaks the rule zone",
    );
    folder.refuses("army counter classical.txt --variant chess", 1, "chess has no drops");
    folder.refuses(
        "army counter classical.txt --variant equinox --out classical.txt",
        1,
        "would overwrite",
    );
}

#[test]
fn the_server_answers_the_same_questions() {
    let server = Server::start(&["--nodes=2700"]);
    let stored = |moves, result| json!({ "game": about("chess", moves)["game"], "result": result, "white": "Ann" });
    let mut request = about("chess", "f3 e5");
    request["games"] =
        json!([stored("f3 e5 g4 Qh4", "*"), stored("e5", "*"), stored("f3 e5 g4 d6", "1-0")]);
    let (_, explored) = server.post("explorer", &request);
    assert_eq!(
        (&explored["next"][0]["move"]["san"], results(&explored["next"][0])),
        (&json!("g4"), [2, 1, 0, 1])
    );
    assert!(explored["errors"][0].as_str().unwrap().starts_with("game 2: e5"));
    assert_eq!(server.post("players", &request).1["players"][0]["name"], "Ann");
    let puzzles = server.post("puzzles", &request).1;
    assert!(list(&puzzles["puzzles"]).iter().any(|puzzle| puzzle["answer"]["move"] == "d8h4"));

    let army = json!({ "variant": "randomopening", "army": CLASSICAL, "against": RECKLESS });
    assert!(server.post("armies/versus", &army).1["versus"]["score"].as_f64() > Some(50.0));
    assert_eq!(list(&server.post("armies/weaknesses", &army).1["weaknesses"]["games"]).len(), 4);
    let (status, refusal) =
        server.post("armies/counter", &json!({ "variant": "equinox", "army": RECKLESS }));
    assert_eq!((status, &refusal["error"]["code"]), (422, &json!("army")));
    request["effort"] = json!(4);
    assert_eq!(server.post("review", &request).0, 422);
}
