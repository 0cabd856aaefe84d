//! Games whose sides differ, or do not alternate, in the search, the protocols and the commands.

use std::fs;

use tabiya::engine::{Control, Engine, Limits};
use tabiya::notation::{self, rule_file};
use tabiya::rules::Game;
use tabiya::shakmaty::CastlingMode;

use super::game;
use crate::client::{Client, count_starting};
use crate::folder::{Folder, unwrapped};

/// It has every key.
const UNEQUAL: &str = include_str!("../seeds/rules/unequal.toml");

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("unequal.toml", UNEQUAL);
    folder
}

fn rules(keys: &str) -> tabiya::rules::RuleSet {
    rule_file::parse(format!("name = 'x'\nbase = 'equinox'\n{keys}")).unwrap()
}

#[test]
fn the_examples_and_the_most_crowded_armies_are_played_out() {
    for text in [
        include_str!("../../examples/queen-odds.toml"),
        include_str!("../../examples/snake-placement.toml"),
        include_str!("../../examples/home-guard.toml"),
        include_str!("../seeds/rules/crowded.toml"),
    ] {
        let (mut game, mut engine) = (Game::new(rule_file::parse(text).unwrap()), Engine::new());
        let drop = |game: &Game| {
            game.position().setup()?;
            engine.search(game, &Limits::nodes(100), &Control::new(), |_| {}).best_move()
        };
        game.play_on(drop).unwrap();
        // Among so many queens, a side may have no last drop that leaves the king safe.
        assert!(game.position().board().occupied().count() >= 31, "{text}");
    }
}

#[test]
fn odds_show_in_the_chances_before_the_first_drop() {
    for (side, chances) in [("white", 0.0..0.05), ("black", 0.95..1.01)] {
        let game = Game::new(rules(&format!("{side}.army = 'KRRBBNNPPPPPPPP'")));
        let report = Engine::new().search(&game, &Limits::depth(2), &Control::new(), |_| {});
        assert!(chances.contains(&report.lines[0].wdl.expected_score()), "{side}");
    }
}

#[test]
fn the_search_uses_several_turns_running() {
    // White drops three men running, and then mates on the last rank.
    let keys = "start = '7k/6pp/8/8/8/8/8/8'\nwhite.army = 'KRR'\nblack.army = ''";
    let game = Game::new(rules(keys));
    let in_four = Limits { mate: Some(4), ..Limits::default() };
    for limits in [Limits::depth(6), in_four] {
        let report = Engine::new().search(&game, &limits, &Control::new(), |_| {});
        let mut played = game.clone();
        report.lines[0].moves.iter().for_each(|&mv| played.play(mv).unwrap());
        assert_eq!(report.lines[0].score.mate_in(), Some(4));
        assert_eq!(played.outcome().unwrap().to_string(), "White mates");
    }
}

#[test]
fn a_fen_is_held_to_the_start_and_the_order() {
    let rules = rules("army = 'KN'\norder = 'WWBB'\nstart = '8/8/8/8/8/8/7P/8'");
    for (fen, cause) in [
        ("8/8/8/8/8/7P/8/8[KNkn] w", "a white pawn must start on h2"),
        ("k7/8/8/8/8/8/7P/K7[Nn] w", "with 2 men in hand White holds 0 and Black 2"),
        ("8/8/8/8/8/8/7P/K7[Nkn] b", "White's turn"),
    ] {
        let error = notation::parse_fen(rules, fen, CastlingMode::Standard).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert_eq!(game(rules, "8/8/8/8/8/8/7P/K7[Nkn] w").position().move_number(), 2);
}

#[test]
fn the_outermost_rooks_castle_from_any_files() {
    let mut game = Game::new(rules("army = 'KRRN'\nplay.castling = 'any'"));
    notation::play_score(&mut game, "Ka1 Kf8 Nc1 Na6 Rb1 Rb8 Rh1 Rg8").unwrap();
    assert_eq!(notation::fen(game.position()), "1r3kr1/8/n7/8/8/8/8/KRN4R w Hgb - 0 5");
    notation::play_score(&mut game, "Nd3 O-O").unwrap();
    assert!(notation::fen(game.position()).starts_with("1r3rk1/"));
}

#[test]
fn uci_place_and_xboard_follow_the_order() {
    let (folder, mut client) = (folder(), Client::start());
    let path = folder.path("unequal.toml").display().to_string();
    client.set("RuleFile", &path);
    client.place("new unequal");
    client.place("Ke1 Kg8 Nf6");
    assert_eq!(client.fen(), "6k1/8/5n2/8/8/8/7P/4K3[RRBBNNPPPPPPPqrrbbnnpppppp] w - - 0 3");
    assert_eq!(count_starting(&client.place("auto depth 1"), "placed "), 26);

    let mut client = Client::start();
    client
        .send(format!("xboard\noption RuleFile={path}\nnew\nvariant unequal\nsd 1\nusermove K@e1"));
    for _ in 0..2 {
        assert!(client.read_until("move").pop().unwrap().contains('@'));
    }
    client.send("usermove R@a1\nusermove N@c3\nping 1");
    assert_eq!(count_starting(&client.read_until("pong"), "move "), 2);
}

#[test]
fn a_match_is_played_and_reviewed() {
    let folder = folder();
    folder.run(
        "match --variant unequal.toml --engine cmd=self --engine cmd=self proto=xboard \
         --each depth=1 --maxmoves 2 --games 2 --seed 1 --pgnout games.pgn",
    );
    let pgn = unwrapped(&folder.read("games.pgn"));
    assert_eq!(pgn.matches("[Termination \"adjudication\"]").count(), 2, "{pgn}");
    let review = folder.json("review games.pgn --depth 1");
    let drops = review["games"][0]["drops"].as_array().unwrap();
    let sides: String = drops.iter().map(|drop| &drop["side"].as_str().unwrap()[..1]).collect();
    assert_eq!(sides, "wbbw".repeat(7) + "b");
}

#[test]
fn an_army_need_not_list_the_start_and_must_fit_both_sides_to_swap_colours() {
    let folder = Folder::new();
    let file = "name = 'x'\nbase = 'equinox'\narmy = 'KNPP'\norder = 'BWW'\n\
                start = '8/7p/8/8/8/8/7P/8'\n";
    folder.write("x.toml", file);
    folder.write("army.txt", "Kg1 Nf3 f2 g2");
    let command = "army counter army.txt --variant x.toml --depth 1 --rounds 1";
    assert_eq!(folder.json(command)["army"].as_array().unwrap().len(), 4);
    folder.write("x.toml", &format!("{file}black.army = 'KRPP'"));
    folder.refuses(command, 1, "as Black's this army does not fit");
}

#[test]
fn learning_tells_left_from_right_only_where_the_rules_do() {
    let folder = Folder::new();
    let head = "name = 'x'\nbase = 'equinox'\narmy = 'KPP'\norder = 'WBBW'\nplay.castling = 'none'";
    for (pawns, is_symmetric) in [("'a2', 'b2', 'g2', 'h2'", true), ("'a2', 'b2', 'c2'", false)] {
        let name = format!("{is_symmetric}.toml");
        folder.write(&name, &format!("{head}\nzones.pawn = [{pawns}]"));
        folder.run(&format!("learn {name} --generations 1"));
        // It is the new network that counts, whether or not it won its gate.
        let mut runs = fs::read_dir(folder.path(&format!("{is_symmetric}.learning"))).unwrap();
        let learned = runs.find_map(|run| fs::read(run.unwrap().path().join("1.tnn")).ok());
        fs::write(folder.path(&format!("{is_symmetric}.tnn")), learned.unwrap()).unwrap();
        let mut client = Client::start();
        client.set("RuleFile", folder.path(&name).to_str().unwrap());
        let mut evaluation = |drops| {
            client.place("new x");
            client.place(drops);
            client.ask("eval")
        };
        let left = ["Ka1", "Kb1 Kb8", "Ka1 Kg8"].map(&mut evaluation);
        let right = ["Kh1", "Kg1 Kg8", "Kh1 Kb8"].map(&mut evaluation);
        assert_eq!(left == right, is_symmetric, "{left:?} {right:?}");
    }
}
