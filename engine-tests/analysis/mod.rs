//! `tabiya analyse` and `tabiya review`, and the commands that build on them.

mod explanations;
mod input;
mod studies;
mod theory;
mod verdicts;

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::client::TABIYA;

/// The usual armies, until Black's last piece: a bishop that White's d-pawn takes on c5 or e5.
const EQUINOX: &str = "[Variant \"Equinox\"]
[FEN \"rnbqk1nr/ppppppp1/8/8/3P4/8/PPP1PP2/RNBQKBNR[PPbp] w - - 0 15\"]
15. g2 h7 16. h2 Bc5 *\n\n";
/// Black puts the queen in front of White's pawns.
const RANDOM_OPENING: &str = "[Variant \"Random Opening Chess\"]
[FEN \"rnb1kbnr/pppppppp/8/8/8/8/PPPPPPP1/RNBQKBNR[Pq] w - - 0 16\"]
16. P@h2 Q@a3 *\n\n";

struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

fn tabiya(args: &[&str], stdin: &str) -> Run {
    run(Command::new(TABIYA).args(args), stdin)
}

fn run(command: &mut Command, stdin: &str) -> Run {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

fn analyse(args: &[&str]) -> Run {
    tabiya(&[&["analyse", "--depth", "1"], args].concat(), "")
}

fn review(pgn: &str, format: &str) -> Run {
    tabiya(&["review", "-", "--nodes", "20000", "--format", format], pgn)
}

fn parsed(run: &Run) -> Value {
    let report: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    assert_eq!(report["version"], 1);
    report
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[test]
fn every_legal_drop_is_ranked_and_mapped() {
    let report = parsed(&analyse(&["--variant", "randomopening", "--format", "json"]));
    let scores: Vec<_> =
        list(&report["drops"]).iter().map(|drop| drop["score"]["cp"].as_i64().unwrap()).collect();
    assert_eq!(scores.len(), 344);
    assert!(scores.is_sorted_by(|a, b| a >= b));

    let squares = list(&report["heat_maps"]).iter().flat_map(|map| list(&map["squares"]));
    assert_eq!(squares.filter(|square| square["state"] == "ranked").count(), 344);
    let pawn_on_a1 = &report["heat_maps"][5]["squares"][0];
    assert_eq!((&pawn_on_a1["state"], &pawn_on_a1["rule"]), (&json!("refused"), &json!("zone")));
    assert_eq!(report["finish"]["drops"][0], report["drops"][0]["drop"]);
    assert!(!report["finish"]["fen"].as_str().unwrap().contains('['));
}

#[test]
fn a_piece_or_a_list_narrows_the_ranking() {
    let report = parsed(&analyse(&[
        "--variant=equinox",
        "--piece=king",
        "--only=e4, d4",
        "--why=Nf3",
        "--format=json",
    ]));
    assert_eq!(list(&report["drops"]).len(), 8 + 2 + 1);
    let pieces: Vec<_> = list(&report["heat_maps"]).iter().map(|map| &map["piece"]).collect();
    assert_eq!(pieces, ["king", "knight", "pawn"]);
    assert_eq!(report["heat_maps"][1]["squares"][0]["state"], "unranked");
}

#[test]
fn a_drop_is_explained_by_its_cost_its_answer_and_the_board() {
    let moves = EQUINOX.replace("Bc5", "");
    let run =
        tabiya(&["analyse", "--depth=4", "--moves", &moves, "--why=Bc5", "--format=json"], "");
    let why = &parsed(&run)["why"];
    assert!(why["chosen"]["cost"]["cp"].as_i64().unwrap() > 100);
    assert_eq!(why["answer"], "dxc5");
    assert_eq!(why["facts"][0]["squares"], json!(["d4", "c5"]));
}

#[test]
fn colour_stays_out_of_pipes_unless_forced() {
    let is_coloured = |env: &[(&str, &str)]| {
        let mut command = Command::new(TABIYA);
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").envs(env.iter().copied());
        run(command.args(["analyse", "--variant=placement", "--depth=1"]), "")
            .stdout
            .contains('\x1b')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!is_coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn a_position_that_cannot_be_analysed_says_why() {
    let cases: [(&[&str], _, _); 8] = [
        (&[], 2, "--variant"),
        (&["--moves=1. d4 Nc6"], 2, "give --variant"),
        (
            &["--variant=equinox", "--moves=1. d4 d4"],
            1,
            "1... d4: a white pawn already stands on d4",
        ),
        (&["--variant=equinox", "--why=Ke4"], 1, "(zone)"),
        (&["--variant=equinox", "--fen=8/8"], 1, "bad FEN"),
        (&["--variant=placement", "--piece=P"], 1, "no pawn left in hand"),
        (&["--fen=8/8", "--moves", EQUINOX], 1, "two different FEN tags"),
        (&["--variant=chess", "--moves=f3 e5 g4 Qh4"], 1, "the game is over: Black mates"),
    ];
    for (args, status, cause) in cases {
        let run = analyse(args);
        assert_eq!((run.status, run.stdout.as_str()), (Some(status), ""), "{args:?}");
        assert!(run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[test]
fn a_planted_blunder_is_the_one_that_is_marked() {
    let report = parsed(&review(&[EQUINOX, RANDOM_OPENING].concat(), "json"));
    assert_eq!(list(&report["games"]).len(), 2);
    for (game, planted) in list(&report["games"]).iter().zip(["B@c5", "Q@a3"]) {
        let cost = |drop: &Value| drop["played"]["cost"]["chances"].as_f64().unwrap();
        let worst = list(&game["drops"]).iter().max_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap();
        assert_eq!(
            (&worst["played"]["drop"], &worst["verdict"]),
            (&json!(planted), &json!("blunder"))
        );
        assert!(worst["white_score"]["chances"].as_f64().unwrap() > 70.0);
        assert!(game["black"]["accuracy"].as_f64() < game["white"]["accuracy"].as_f64());
    }
}

#[test]
fn annotated_pgn_keeps_the_users_notes_and_reads_back() {
    let first = review(&EQUINOX.replace("Bc5", "Bc5 {my idea} (16... Bd6)"), "pgn").stdout;
    let flat = first.replace('\n', " ");
    assert!(flat.contains("B@c5 $4 {[%eval "), "{first}");
    assert!(flat.contains("my idea Tabiya: Blunder at depth") && flat.contains("(16... B@d6)"));
    assert_eq!(review(&first, "pgn").stdout, first);
}

#[test]
fn a_second_review_keeps_what_the_user_added_to_the_first() {
    let edited = "Bc5 {Tabiya: Mistake. B@f8 was best. I disagree} (16... Bd6 {mine})";
    let second = review(&EQUINOX.replace("Bc5", edited), "pgn").stdout.replace('\n', " ");
    assert!(second.contains("I disagree") && second.contains("(16... B@d6 {mine})"), "{second}");
    assert!(!second.contains("Mistake"), "{second}");
}

#[test]
fn the_users_glyph_outlives_a_verdict_that_agreed_with_it() {
    let first = review(&EQUINOX.replace("Bc5", "Bc5??"), "pgn").stdout;
    assert_eq!(review(&first, "pgn").stdout, first);
    // As if a deeper review had found nothing wrong.
    let second = review(&first.replacen("B@c5 $4", "B@f8 $4", 1), "pgn").stdout;
    assert!(second.contains("B@f8 $4") && !second.contains("Blunder"), "{second}");
}

#[test]
fn a_bad_game_is_reported_and_the_rest_reviewed() {
    let pgn = [&EQUINOX.replace("h7", "a7"), "[Event \"?\"]\n*\n", RANDOM_OPENING].concat();
    let run = review(&pgn, "json");
    assert_eq!(run.status, Some(1));
    assert!(run.stderr.contains("game 1, line 3: 15... a7") && run.stderr.contains("2 of 3 games"));
    let games = &parsed(&run)["games"];
    assert_eq!([&games[0]["error"]["code"], &games[1]["error"]["code"]], ["occupied", "no-drops"]);
    assert_eq!(list(&games[2]["drops"]).len(), 2);
    for format in ["text", "pgn", "html"] {
        assert!(review(&pgn, format).stdout.contains("Not reviewed: game 1, line 3"));
    }
}

#[test]
fn names_and_comments_stay_text() {
    let name = "<script>\"&\x1b[2J";
    let pgn =
        format!("[White \"{name}\"]\n{}1. <b> *", EQUINOX.replace("Bc5", "Bc5 {<img src=x>}"));
    let page = review(&pgn, "html").stdout;
    assert!(page.contains("&lt;script&gt;&quot;&amp;") && page.contains("&lt;img src=x&gt;"));
    assert!(["<script", "<img", "<b>"].iter().all(|markup| !page.contains(markup)));
    assert_eq!(parsed(&review(&pgn, "json"))["games"][0]["tags"]["White"], name);
    assert!(!review(&pgn, "text").stdout.contains('\x1b'));
}

#[test]
fn a_file_is_replaced_only_by_a_whole_report() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.svg");
    let out = path.to_str().unwrap();
    assert_eq!(analyse(&["--variant=placement", "--out", out]).status, Some(0));
    let picture = fs::read_to_string(&path).unwrap();
    assert!(picture.starts_with("<svg"));

    assert_eq!(tabiya(&["review", "-", "--out", out], "nonsense").status, Some(1));
    assert!(tabiya(&["review", out, "--out", out], "").stderr.contains("would overwrite"));
    assert_eq!(fs::read_to_string(&path).unwrap(), picture);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
