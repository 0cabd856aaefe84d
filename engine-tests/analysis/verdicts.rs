//! One verdict everywhere, over the whole game.

use serde_json::{Value, json};

use super::{EQUINOX, analyse, list, parsed, review, tabiya};
use crate::serve::{Server, about};

const SCHOLARS_MATE: &str = "[Event \"?\"]\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n";

#[test]
fn a_game_of_chess_is_reviewed_and_its_decision_named() {
    let game = &parsed(&review(SCHOLARS_MATE, "json"))["games"][0];
    assert_eq!((list(&game["drops"]).len(), list(&game["moves"]).len()), (0, 7));
    let blunder = &game["moves"][5];
    assert_eq!(
        (&blunder["played"]["move"], &blunder["verdict"]),
        (&json!("g8f6"), &json!("blunder"))
    );
    assert_eq!(blunder["why"]["facts"][0]["text"], "After 3... Nf6 4. Qxf7#, White mates.");
    assert_eq!(game["decided"]["ply"], 6);
    assert!(
        game["decided"]["text"]
            .as_str()
            .unwrap()
            .starts_with("The game was decided in play, by 3... Nf6??")
    );
    assert!(game["white"]["accuracy"].is_null());
    assert!(
        game["play"]["black"]["accuracy"].as_f64() < game["play"]["white"]["accuracy"].as_f64()
    );
}

#[test]
fn the_phases_are_counted_apart_and_drawn_together() {
    let pgn = EQUINOX.replace('*', "17. dxc5 Nf6 1-0");
    let game = &parsed(&review(&pgn, "json"))["games"][0];
    assert_eq!([&game["total_drops"], &game["total_moves"], &game["moves"][0]["ply"]], [4, 2, 5]);
    assert_eq!([&game["black"]["blunders"], &game["play"]["black"]["blunders"]], [1, 0]);
    assert!(game["decided"]["text"].as_str().unwrap().contains("in the drops, by 16... B@c5??"));
    let page = review(&pgn, "html").stdout;
    assert_eq!(page.matches("<polyline").count(), 1);
    assert!(page.contains("<title>17... Nf6") && page.contains("href=\"#game-1-4\""));
}

#[test]
fn a_result_that_the_board_does_not_explain_is_not_blamed_on_it() {
    let text = review("[Event \"?\"]\n1. e4 e5 0-1", "text").stdout;
    assert!(text.contains("The board had not decided the game"), "{text}");
}

#[test]
fn a_result_that_the_game_itself_denies_is_pointed_out() {
    let mated = review("[Event \"?\"]\n1. f3 e5 2. g4 Qh4# 1-0", "text");
    assert!(mated.stderr.contains("counts as 1-0, but its board says 0-1"), "{}", mated.stderr);
    assert!(mated.stdout.contains("The result goes against the board"), "{}", mated.stdout);
    let warning = review("[Result \"1-0\"]\n1. e4 e5 0-1", "text").stderr;
    assert!(warning.contains("counts as 0-1, but its Result tag says 1-0"), "{warning}");
    assert!(!review(SCHOLARS_MATE, "text").stderr.contains("counts as"));
}

#[test]
fn chess_that_a_slip_turns_into_drops_is_pointed_out() {
    let warning = |moves| tabiya(&["explore", "-"], &format!("[Event \"?\"]\n{moves}")).stderr;
    let slip = warning("1. d4 d5 2. c4 e6 3. Nc3 Nf6 4. Bg5 Be7 5. e3 h6 6. Bh3 *");
    assert!(slip.contains("read as randomopening") && slip.contains("Bh3"), "{slip}");
    assert!(!warning("1. Ke4 Kg8 2. Qa1 *").contains("read as"));
}

#[test]
fn a_reply_is_not_called_mate_where_it_fails() {
    let flags =
        ["analyse", "--variant=chess", "--moves=f3 e5", "--why=g4", "--only=e4", "--depth=3"];
    let text = tabiya(&flags, "").stdout.replace('\n', " ");
    assert!(text.contains("the reply Qh4 is met by"), "{text}");
}

#[test]
fn a_verdict_is_the_same_on_any_threads_in_any_command_and_on_the_server() {
    let score = ["Kg1", "Kg8", "g2", "g7", "Qh6", "Nb8", "Nb1", "Qh3"];
    let flags = ["--variant=randomopening", "--nodes=3000", "--format=json"];
    let reviewed =
        |threads| tabiya(&[&["review", "-", threads], &flags[..]].concat(), &score.join(" "));
    let alone = reviewed("--threads=1");
    assert_eq!(alone.stdout, reviewed("--threads=3").stdout);

    // The server's limit is on the deepest search, which is nine times the first.
    let server = Server::start(&["--nodes=27000"]);
    let (_, served) = server.post("review", &about("randomopening", &score.join(" ")));
    let turns = &parsed(&alone)["games"][0]["drops"];
    let errors: Vec<_> =
        (0..score.len()).filter(|&ply| turns[ply]["verdict"].is_string()).collect();
    assert!(!errors.is_empty());
    for ply in errors {
        let asked = ["analyse", "--moves", &score[..ply].join(" "), "--why", score[ply]];
        assert_eq!(parsed(&tabiya(&[&asked[..], &flags].concat(), ""))["why"], turns[ply]["why"]);
        let (_, why) = server.post("why", &about("randomopening", &score[..=ply].join(" ")));
        assert_eq!(why["judged"], served["review"]["drops"][ply]);
        assert_eq!(why["why"][0], turns[ply]["why"]["summary"]);
    }
}

#[test]
fn moves_are_ranked_once_the_drops_are_over() {
    let report =
        parsed(&tabiya(&["analyse", "--depth=4", "--format=json", "--moves", EQUINOX], ""));
    assert_eq!(report["legal_moves"], list(&report["moves"]).len());
    assert_eq!([&report["moves"][0]["move"], &report["moves"][0]["line"][0]], ["d4c5", "dxc5"]);
    let knights = parsed(&analyse(&["--variant=chess", "--piece=N", "--only=e4", "--format=json"]));
    assert_eq!(list(&knights["moves"]).len(), 5);
    for format in ["text", "html", "svg"] {
        let run = analyse(&["--moves", EQUINOX, "--why=a3", "--format", format]);
        assert!(run.stdout.contains("White to move") && run.stdout.contains("Why not a3?"));
    }
}

#[test]
fn scores_within_the_margin_are_shown_as_ties() {
    let flags = ["analyse", "--variant=placement", "--depth=3"];
    let report = parsed(&tabiya(&[&flags[..], &["--format=json"]].concat(), ""));
    let is_close = |drop: &&Value| drop["cost"]["cp"].as_i64() <= report["tie_margin"].as_i64();
    let (close, far): (Vec<_>, Vec<_>) = list(&report["drops"]).iter().partition(is_close);
    assert!(close[0]["tied"] == true && far.iter().all(|drop| drop["tied"] == false));

    // Two mates in one are a tie at any depth.
    let mates = [
        "--fen=7k/8/8/8/8/8/R5R1/K5R1 w - - 0 1",
        "--variant=chess",
        "--only=Rh1 Rh2 Kb1",
        "--why=Rh1",
    ];
    let text = analyse(&mates).stdout;
    assert_eq!(text.matches("\n1= ").count(), 2, "{text}");
    assert!(text.contains("2 moves tie for first, and each of them wins"));
}

#[test]
fn comments_variations_marks_and_clocks_survive() {
    let pgn = "[Variant \"equinox\"]\n{Before} 1. d4 {Très solide [%clk 0:04:58]} Nc6! 2. e3 $6 \
               (2. e4 {sharper} e5 (2... d6) 3. Nf3) 2... Nf6 {Short of room} 1-0";
    let annotated = review(pgn, "pgn").stdout;
    let flat = annotated.replace('\n', " ");
    let kept = ["{Before}", "Très solide", "[%clk 0:04:58]", "N@c6 $1", "P@e3 $6", "Short of room"];
    for part in kept.into_iter().chain(["(2. P@e4 {sharper} 2... P@e5 (2... P@d6) 3. N@f3)"]) {
        assert!(flat.contains(part), "{part} in {annotated}");
    }
    assert_eq!(review(&annotated, "pgn").stdout, annotated);
}

#[test]
fn a_missed_chance_is_not_blamed_on_a_hanging_pawn_and_comes_first() {
    let moves = "--moves=1. e4 e5 2. d4 d5 3. Nf3 Nc6 4. Kg1 Kg8 5. g2 g7 6. f2 f7";
    let text = tabiya(&["analyse", "--variant=randomopening", moves, "--why=h2"], "").stdout;
    let answer = text.lines().nth(3).unwrap();
    assert!(answer.starts_with("P@h2 misses the chance of R@h7"), "{text}");
    assert!(!text.contains("e4 hangs"), "{text}");
}

#[test]
fn a_double_attack_is_named_and_the_best_move_has_no_fault() {
    let fen = "--fen=r2q1rk1/ppp2ppp/2nb4/3bP3/8/3BBN2/PPP2PPP/R2Q1RK1 b - - 0 19";
    let why = |mv: &str| {
        let flags = ["--variant=chess", fen, "--why", mv, "--format=json"];
        parsed(&tabiya(&[&["analyse"], &flags[..]].concat(), ""))["why"].clone()
    };
    let bad = why("Nxe5");
    assert_eq!(bad["cause"]["kind"], "fork", "{bad}");
    assert!(bad["cause"]["text"].as_str().unwrap().contains("Qh5 makes a double attack"), "{bad}");
    assert!(why(bad["best"]["move"].as_str().unwrap())["cause"].is_null());
}
