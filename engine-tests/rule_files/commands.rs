//! `--variant FILE.toml`, and PGN that opens without the file.

use std::fs;

use tabiya::notation::{play_score, rule_file};
use tabiya::rules::Game;

use super::{DUEL, folder};
use crate::folder::{Folder, unwrapped};

const MATCH: &str = "match --variant duel.toml --engine cmd=self --engine cmd=self \
                     --each depth=1 --maxmoves 4 --seed 1";

#[test]
fn rules_are_printed_as_sentences() {
    let text = unwrapped(&folder().run("rules outposts.toml --format text"));
    for sentence in [
        "1 king, 1 queen, 2 rooks, 2 bishops, 1 knight and 6 pawns each.",
        "A king, queen or rook goes on ranks 1 and 2.",
        "A side may have at most 5 pieces besides pawns on ranks 2 to 4.",
        "A side's bishops stand on squares of different colours.",
    ] {
        assert!(text.contains(sentence), "{text}");
    }
    assert!(!text.contains("connected"), "{text}");
}

#[test]
fn a_quota_of_nothing_is_worded_as_a_ban() {
    let folder = Folder::new();
    let quota = "[[quotas]]\nmen = 'K'\nranks = [2]\nmost = 0";
    folder.write("home.toml", &format!("name = 'home'\nbase = 'equinox'\n{quota}"));
    let text = unwrapped(&folder.run("rules home.toml --format text"));
    assert!(text.contains("A side may have no kings on rank 2."), "{text}");
}

#[test]
fn a_bad_file_is_refused_with_its_line() {
    let folder = folder();
    folder.write("bad.toml", &DUEL.replace("rook", "castle"));
    folder.refuses("selfplay --variant bad.toml", 2, "bad.toml, line 6: unknown key 'castle'");
    folder.refuses("rules missing.toml", 2, "cannot read the rule file missing.toml");
    folder.refuses("rules chess", 1, "chess has no drops");
}

#[test]
fn a_path_means_the_file_even_if_it_is_named_like_a_built_in_game() {
    let folder = Folder::new();
    folder.write("equinox", "name = 'two'\nbase = 'equinox'\narmy = 'KN'");
    let text = unwrapped(&folder.run("rules ./equinox --format text"));
    assert!(text.contains("1 king and 1 knight") && text.contains("no castling"), "{text}");
    assert!(!text.contains("3 pawns"), "{text}");
    assert!(folder.run("rules equinox").contains("KQRRBBNN"));
}

#[test]
fn no_output_goes_to_the_rule_file() {
    let folder = folder();
    let before = folder.read("duel.toml");
    for command in [
        "analyse --variant duel.toml --depth 1 --out",
        "fairness --variant duel.toml --games 1 --depth 1 --out",
        "fairness --variant duel.toml --games 1 --depth 1 --pgnout",
        &format!("{MATCH} --pgnout"),
        &format!("{MATCH} --epdout"),
    ] {
        folder.refuses(&format!("{command} ./duel.toml"), 1, "it is the rule file");
    }
    folder.refuses("setups --variant duel.toml --count 1 --out duel.toml", 2, "must end in");
    assert_eq!(folder.read("duel.toml"), before);
}

#[test]
fn a_game_opens_without_its_file_and_its_name_stays_text() {
    let folder = Folder::new();
    let rules = DUEL.replace("'duel'", r#"'<b>"]{x} \'"#);
    folder.write("odd.toml", &rules);
    let line = "match --seed 1 --variant odd.toml --engine cmd=self --engine cmd=self proto=xboard \
                --each depth=1 --maxmoves 3 --games 2 --pgnout odd.pgn";
    folder.run(line);
    fs::remove_file(folder.path("odd.toml")).unwrap();
    let pgn = folder.read("odd.pgn");
    assert_eq!(pgn.matches(r#"[Variant "<b>\"]{x} \\"]"#).count(), 2, "{pgn}");
    assert_eq!(pgn.matches("[Termination ").count(), 2, "{pgn}");
    for written in pgn.split("[Event \"?\"]").skip(1) {
        let mut game = Game::new(rule_file::parse(&rules).unwrap());
        play_score(&mut game, written).unwrap();
        // A few games end in mate before --maxmoves stops them.
        let ending = if game.outcome().is_some() { "normal" } else { "adjudication" };
        assert!(written.contains(&format!("[Termination \"{ending}\"]")), "{written}");
    }

    let review = folder.json("review odd.pgn --depth 1");
    let game = &review["games"][0];
    assert_eq!((&game["variant"], &game["total_drops"]), (&r#"<b>"]{x} \"#.into(), &10.into()));
    assert_eq!([&game["drops"][9]["side"], &game["moves"][0]["side"]], ["black"; 2]);
    for command in ["review --depth 1", "players --depth 1", "explore"] {
        let page = folder.run(&format!("{command} odd.pgn --format html"));
        assert!(page.contains("&lt;b&gt;&quot;]") && !page.contains("<b>\""), "{command}");
    }
}

#[test]
fn resuming_and_merging_notice_changed_rules() {
    let folder = folder();
    folder.run(&format!("{MATCH} --games 4 --shard 1/2 --pgnout one.pgn"));
    folder.write("duel.toml", &format!("# A comment changes no rule.\n{DUEL}"));
    folder.run(&format!("{MATCH} --games 4 --shard 1/2 --pgnout one.pgn --resume"));

    folder.write("duel.toml", &DUEL.replace("black", "white"));
    folder.refuses(
        &format!("{MATCH} --games 4 --shard 1/2 --pgnout one.pgn --resume"),
        1,
        "settings",
    );
    folder.run(&format!("{MATCH} --games 4 --shard 2/2 --pgnout two.pgn"));
    folder.refuses("merge one.pgn two.pgn --out all.pgn", 1, "settings");
}

#[test]
fn every_command_takes_a_file() {
    let folder = folder();
    let pgn = folder.run("selfplay --variant duel.toml --depth 1");
    assert!(unwrapped(&pgn).contains(" 6... "), "{pgn}");

    let book = folder.run("setups --variant duel.toml --count 3 --depth 1 --random-plies 4");
    assert_eq!(book.lines().filter(|line| line.contains(" b ")).count(), 3);

    let analysis = folder.json("analyse --variant duel.toml --depth 1");
    assert_eq!((&analysis["variant"], &analysis["legal_drops"]), (&"duel".into(), &24.into()));

    folder.write("army.txt", "Kg1 Rf1 f2 g2 h2");
    let counter = folder.json("army counter army.txt --variant duel.toml --depth 1 --rounds 1");
    assert_eq!(counter["army"].as_array().unwrap().len(), 5);
    folder.refuses(
        "army counter army.txt --variant outposts.toml",
        1,
        "an army has 6 of the pawns",
    );
}

#[test]
fn a_book_that_was_made_under_other_rules_is_noticed() {
    let folder = folder();
    folder.run(&format!("{MATCH} --games 1 --pgnout book.pgn"));
    let from_book = format!("{MATCH} --games 1 --openings file=book.pgn plies=4");
    let warnings = || {
        let output = folder.command(&from_book).output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(!warnings().contains("book.pgn"));
    folder.write("duel.toml", &DUEL.replace("black", "white"));
    assert!(warnings().contains("book.pgn: game 1: it was made when duel had other rules"));
    let cause = "game 1: it was made for duel, and --variant is equinox";
    folder.refuses(&from_book.replace("duel.toml", "equinox"), 1, cause);
}
