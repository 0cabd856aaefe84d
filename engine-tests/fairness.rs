//! `tabiya fairness`.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use serde_json::Value;
use tabiya::notation::rule_file;
use tabiya::rules::RuleSet;

use crate::folder::{Folder, unwrapped};

const QUICK: &str = "fairness --depth 1 --variety 50 --seed 7";
const CHANGES: &str = "scripts/analysis/rule-changes";

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// Less the seed, which only the command that plays the games reports.
fn figures(mut report: Value) -> Value {
    report["seed"].take();
    report
}

#[test]
fn the_figures_are_those_of_the_games_that_were_written() {
    let folder = Folder::new();
    let report = folder.json(&format!("{QUICK} --variant placement --games 8 --pgnout games.pgn"));
    let games = folder.read("games.pgn");
    let share =
        |result: &str| games.matches(&format!("[Result \"{result}\"]")).count() as f64 / 8.0;
    assert_eq!(report["games"], 8);
    assert_eq!(report["draws"], share("1/2-1/2"));
    assert_eq!(report["white_score"], share("1-0") + share("1/2-1/2") / 2.0);
    assert!((0.1..0.5).contains(&number(&report["margin"])), "{report}");

    let level = &report["rule_sets"][0]["levels"][0];
    assert_eq!(level["variety"]["setups"], 8);
    let rooks = level["squares"]["black"]["rook"].as_object().unwrap();
    assert!(rooks.keys().all(|square| square.ends_with('8')), "{rooks:?}");
    assert!((rooks.values().map(number).sum::<f64>() - 2.0).abs() < 1e-9);
    assert_eq!(level["squares"]["white"]["pawn"], Value::Null);
}

#[test]
fn one_game_played_again_and_again_shows_no_edge() {
    let report = Folder::new().run("fairness --variant placement --games 6 --depth 1 --variety 0");
    let report = report.replace('\n', " ");
    assert!(report.contains("no edge shown"), "{report}");
    assert!(report.contains("its 6 games count as 1 in the margin"), "{report}");
}

#[test]
fn shards_and_a_resumed_run_come_to_the_same_as_the_whole() {
    let folder = Folder::new();
    let run = format!("{QUICK} --variant placement equinox");
    let whole = figures(folder.json(&format!("{run} --games 3 --concurrency 2")));
    folder.run(&format!("{run} --games 3 --shard 1/2 --pgnout 1.pgn"));
    folder.refuses("merge 1.pgn", 1, "2 of 6 are missing");
    folder.run(&format!("{run} --games 3 --shard 2/2 --pgnout 2.pgn"));
    assert_eq!(folder.json("merge 2.pgn 1.pgn --out all.pgn"), whole);
    let resaved = folder.read("all.pgn").replacen("50 cp", "50\u{a0}cp", 1).replace('\n', "\r\n");
    folder.write("all.pgn", &format!("\u{feff}{resaved}"));
    assert_eq!(folder.json("fairness --from 1.pgn all.pgn"), whole);

    let first = folder.read("1.pgn");
    folder.write("1.pgn", &first[..first.len() - 40]);
    let resume = format!("{run} --games 3 --pgnout 1.pgn --resume");
    folder.refuses(&format!("{resume} --play-out"), 1, "cannot be resumed");
    assert_eq!(figures(folder.json(&resume)), whole);
    assert_eq!(folder.read("1.pgn").matches("[Event ").count(), 6);
}

#[test]
fn a_game_that_two_runs_with_one_seed_both_played_counts_once() {
    let folder = Folder::new();
    folder.run(&format!("{QUICK} --variant placement --games 2 --pgnout 1.pgn"));
    folder.run(&format!("{QUICK} --variant placement equinox --games 2 --pgnout 2.pgn"));
    // The second run's Placement games are its first and third.
    assert_eq!(folder.json("fairness --from 1.pgn 2.pgn")["games"], 3);
}

#[test]
fn rule_sets_and_amounts_of_thinking_are_compared() {
    let folder = Folder::new();
    folder.run("fairness --variant equinox --games 2 --depth 2 1 --pgnout games.pgn");
    folder.run("fairness --variant placement --games 2 --depth 2 --pgnout games.pgn");
    let report = folder.json("fairness --from games.pgn");
    let [equinox, placement] = [0, 1].map(|set| &report["rule_sets"][set]);
    let score = |set: &Value, level: usize| number(&set["levels"][level]["white_score"]);
    assert_eq!(equinox["levels"][1]["thinking"]["amount"], 2);
    assert_eq!(report["white_score"], score(equinox, 1));
    assert_eq!(equinox["trend"]["change"]["value"], score(equinox, 1) - score(equinox, 0));
    let against_first = &placement["levels"][0]["against_first"];
    assert_eq!(against_first["value"], score(placement, 0) - score(equinox, 1));

    folder.write("games.pgn", &folder.read("games.pgn").replace("variety", "<script>"));
    folder.run("fairness --from games.pgn --out page.html");
    let page = folder.read("page.html");
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script"));
    // Scores, results, one trend, two histograms, and a board for each side's six and five men.
    assert_eq!(page.matches("<figure>").count(), 5 + 2 * (6 + 5));
    folder.run("fairness --from games.pgn --out page.HTM");
    assert_eq!(folder.read("page.HTM"), page);
}

#[test]
fn a_rule_file_s_games_are_counted_without_it_and_a_changed_file_does_not_resume() {
    let folder = Folder::new();
    let rules = "name = '<duel>'\nbase = 'equinox'\narmy = 'KP'\nplay.first = 'black'";
    folder.write("duel.toml", rules);
    let run =
        format!("{QUICK} --variant duel.toml --learn 0 --games 3 --pgnout games.pgn --resume");
    let report = figures(folder.json(&run));
    let set = &report["rule_sets"][0];
    assert_eq!(set["name"], "<duel>");
    let kings = set["levels"][0]["squares"]["black"]["king"].as_object().unwrap();
    assert!(kings.keys().all(|square| square.ends_with('8')), "{kings:?}");

    folder.write("duel.toml", &rules.replace("KP", "KR"));
    folder.refuses(&run, 1, "cannot be resumed");
    assert_eq!(folder.json("fairness --from games.pgn"), report);
    let page = folder.run(
        "fairness --from games.pgn --variant duel.toml --learn 0 --games 1 --depth 1 --format html",
    );
    assert!(page.contains("&lt;duel&gt; (2)") && !page.contains("<duel>"));
}

#[test]
fn the_report_says_what_weakens_its_verdict() {
    let folder = Folder::new();
    folder.write("copy.toml", "name = 'copy'\nbase = 'placement'");
    folder.write("duel.toml", "name = 'duel'\nbase = 'equinox'\narmy = 'KP'");
    let report =
        |flags: &str| unwrapped(&folder.run(&format!("fairness --games 1 --seed 1 {flags}")));
    let sound = report("--variant placement copy.toml --depth 1 --pgnout games.pgn");
    assert!(!sound.contains("tabiya learn") && !sound.contains("not compared"), "{sound}");
    let weak = report("--from games.pgn --variant duel.toml --learn 0 --depth 2");
    for sentence in [
        "No learned network placed the men in duel, so",
        "duel is not compared with placement",
        "duel is {version=1, base='equinox', army='KP'}",
    ] {
        assert!(weak.contains(sentence), "{weak}");
    }
}

#[test]
fn no_report_takes_the_place_of_games() {
    let folder = Folder::new();
    folder.write("kept.PGN", "1. e4 *");
    folder.write("other.pgn", "[Variant \"chess\"]\n\n1. d4 *");
    for command in ["fairness --variant equinox", "explore other.pgn", "players other.pgn"] {
        folder.refuses(&format!("{command} --out kept.PGN"), 1, "the report, which is no PGN");
    }
    assert_eq!(folder.read("kept.PGN"), "1. e4 *");
}

fn rule_files_in(folder: &str) -> Vec<RuleSet> {
    fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder))
        .unwrap()
        .map(|file| file.unwrap().path())
        .filter(|path| path.extension() == Some("toml".as_ref()))
        .map(|path| rule_file::parse(fs::read_to_string(path).unwrap()).unwrap())
        .collect()
}

#[test]
fn every_change_that_the_study_tries_is_a_sound_rule_file() {
    let mut games = HashSet::new();
    for rules in rule_files_in(CHANGES) {
        assert_ne!(rules.fingerprint(), RuleSet::from(rules.base()).fingerprint(), "{rules}");
        assert!(games.insert(rules.fingerprint()), "{rules}");
    }
    assert!(games.len() >= 12);
}

#[test]
fn each_example_has_the_rules_of_the_change_whose_figures_it_bears() {
    let (examples, changes) = (rule_files_in("examples"), rule_files_in(CHANGES));
    let fingerprint = |files: &[RuleSet], name: &str| {
        files.iter().find(|rules| rules.to_string() == name).unwrap().fingerprint()
    };
    for (example, change) in
        [("quiet-opening", "ro-quiet-black-first"), ("modest-equinox", "equinox-pawns-back")]
    {
        assert_eq!(fingerprint(&examples, example), fingerprint(&changes, change), "{example}");
    }
}

#[test]
fn even_openings_make_a_book_for_a_match_and_stay_out_of_the_measure() {
    let folder = Folder::new();
    let search = format!(
        "{QUICK} --variant randomopening --even 20 --drops 5 --games 4 --pgnout games.pgn --resume"
    );
    let report = folder.json(&format!("{search} --book even.pgn"));
    let openings = report["openings"].as_array().unwrap();
    assert!(openings.iter().all(|it| (0.45..=0.55).contains(&number(&it["expected"]))));
    let points: f64 = openings.iter().map(|it| number(&it["white_points"])).sum();
    assert_eq!(report["white_score"], points / 4.0);
    assert_eq!(folder.json(&format!("{search} --book even.epd")), report);
    assert_eq!(folder.read("games.pgn").matches("[Event ").count(), 8);
    folder.refuses("fairness --from games.pgn", 1, "no game that `tabiya fairness` played from");

    for (book, field) in [("even.pgn", "drops"), ("even.epd", "fen")] {
        folder.run(&format!(
            "match --variant randomopening --engine cmd=self --engine cmd=self --depth 1 \
             --maxmoves 1 --games 1 --openings file={book} --pgnout match.pgn min"
        ));
        assert!(folder.read("match.pgn").contains(openings[0][field].as_str().unwrap()), "{book}");
    }
}

#[test]
fn what_cannot_be_measured_is_refused_before_any_game() {
    let folder = Folder::new();
    let cases = [
        ("--variant chess", 2, "has no drops"),
        ("--variant equinox Equinox", 2, "twice"),
        ("--variant equinox --nodes 2,500", 2, "2,500"),
        ("--variant equinox --nodes 5 --depth 1", 2, "cannot be used with"),
        ("--variant equinox --resume", 2, "give --pgnout"),
        ("--variant equinox --shard 1/2", 2, "needs a --seed"),
        ("--variant equinox --games 1 --shard 2/2 --seed 1", 1, "more shards than --games"),
        ("--variant equinox --pgnout a.pgn --out ./a.pgn", 1, "the report, which is no PGN"),
        ("--variant equinox --pgnout a.txt --out ./a.txt", 1, "--out would overwrite"),
        ("--variant equinox --even 5 --pgnout a.pgn --book a.pgn", 1, "--book would overwrite"),
        ("--variant equinox --even 5 --book a.txt", 2, ".pgn or .epd"),
        ("--variant equinox placement --even 5", 2, "one variant"),
        ("--variant placement --even 5 --drops 16", 2, "less than the 16"),
        ("--variant equinox --out nowhere/a.html", 1, "cannot write"),
        ("--from a.pgn --nodes 100", 2, "--variant"),
        ("--from missing.pgn", 1, "missing.pgn"),
    ];
    for (flags, status, cause) in cases {
        folder.refuses(&format!("fairness {flags}"), status, cause);
    }
    assert_eq!(std::fs::read_dir(folder.path(".")).unwrap().count(), 0);
}
