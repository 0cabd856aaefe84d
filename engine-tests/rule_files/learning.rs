//! `tabiya learn`, and the network that it leaves beside a rule file.

use std::fs;

use super::{DUEL, folder};
use crate::client::Client;
use crate::folder::Folder;

fn evaluation(client: &mut Client, folder: &Folder, file: &str) -> Vec<String> {
    client.set("RuleFile", folder.path(file).to_str().unwrap());
    client.set("UCI_Variant", "duel");
    client.place("new");
    client.place("Ra1 Kg8 Kg1");
    client.ask("eval")
}

#[test]
fn a_learned_network_is_used_for_its_own_rules_and_no_others() {
    let (folder, mut client) = (folder(), Client::playing("equinox"));
    let untrained = evaluation(&mut client, &folder, "duel.toml");

    let report = folder.run("learn duel.toml --generations 1");
    assert!(report.starts_with("duel.tnn has learned from 1000 games. It scores "), "{report}");
    let trained = evaluation(&mut client, &folder, "duel.toml");
    assert_ne!(trained, untrained);
    folder.write("copy.toml", &DUEL.replace("'duel'", "'copy'"));
    for (file, is_borrowed) in [("duel.toml", false), ("copy.toml", true)] {
        let study =
            folder.json(&format!("fairness --variant {file} --learn 0 --games 1 --depth 1"));
        assert_eq!(study["rule_sets"][0]["borrowed_network"], is_borrowed, "{file}");
    }
    assert_eq!(evaluation(&mut client, &folder, "copy.toml"), trained, "duel keeps its own");
    client.set("UCI_Variant", "copy");
    client.place("Ra1 Kg8 Kg1");
    assert_eq!(client.ask("eval"), untrained);

    // A second run finds that generation done, and puts a lost network back.
    let network = fs::read(folder.path("duel.tnn")).unwrap();
    fs::remove_file(folder.path("duel.tnn")).unwrap();
    assert_eq!(evaluation(&mut client, &folder, "duel.toml"), untrained);
    assert_eq!(folder.run("learn duel.toml --generations 1"), report);
    assert!(fs::read(folder.path("duel.tnn")).unwrap() == network);

    let warnings = || String::from_utf8(folder.command("rules duel.toml").output().unwrap().stderr);
    assert_eq!(warnings().unwrap(), "");
    let changed = DUEL.replace("rook = [1]", "rook = [1, 2]");
    folder.write("duel.toml", &changed);
    folder.write("fresh.toml", &changed);
    assert!(warnings().unwrap().contains("duel.tnn is not used: it was trained for other rules"));
    assert_eq!(
        evaluation(&mut client, &folder, "duel.toml"),
        evaluation(&mut client, &folder, "fresh.toml")
    );
}

#[test]
fn fairness_learns_a_game_once_before_it_judges_it() {
    let folder = folder();
    let run = || {
        let command = "fairness --variant duel.toml --learn 1 --games 1 --depth 1 --format json";
        let output = folder.command(command).output().unwrap();
        let study: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(study["rule_sets"][0]["borrowed_network"], false);
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(run().starts_with("learning duel first, in about "));
    assert!(!run().contains("learning"));
}

/// The networks beside the rule file, but for the one in use.
fn kept(folder: &Folder) -> Vec<Vec<u8>> {
    let files = fs::read_dir(folder.path(".")).unwrap().map(Result::unwrap);
    let kept = files.filter(|file| file.file_name().to_string_lossy().starts_with("duel-"));
    kept.map(|file| fs::read(file.path()).unwrap()).collect()
}

#[test]
fn a_trained_network_is_never_lost() {
    let folder = folder();
    let network = |name: &str| fs::read(folder.path(name)).unwrap();
    let learn = |name: &str, generations: u32| {
        folder.run(&format!("learn {name}.toml --generations {generations}"))
    };
    folder.write("friend.toml", DUEL);
    learn("friend", 1);
    let weaker = network("friend.tnn");
    learn("duel", 2);
    let better = network("duel.tnn");
    assert!(better != weaker && kept(&folder).is_empty());

    let games = "match --variant friend.toml --engine cmd=self --engine cmd=self --depth 1 \
        --maxmoves 1 --seed 1 --pgnout games.pgn --resume";
    folder.run(games);
    fs::write(folder.path("friend.tnn"), &better).unwrap();
    folder.refuses(games, 1, "cannot be resumed");
    assert!(learn("friend", 1).starts_with("friend.tnn stays as it is"));
    assert!(network("friend.tnn") == better);

    folder.write("duel.toml", &DUEL.replace("rook = [1]", "rook = [1, 2]"));
    assert!(learn("duel", 1).starts_with("duel.tnn has learned"));
    let of_other_rules = network("duel.tnn");
    assert!(of_other_rules != better && kept(&folder) == [better.clone()]);

    folder.write("duel.toml", DUEL);
    learn("duel", 2);
    assert!(network("duel.tnn") == better && kept(&folder).contains(&of_other_rules));
}

#[test]
fn learning_goes_on_from_the_curve_that_the_release_wrote() {
    let folder = folder();
    let run = "duel.learning/0b73c2ce40397ec4";
    folder.run("learn duel.toml --minutes 1e-9");
    fs::copy(folder.path(&format!("{run}/0.tnn")), folder.path(&format!("{run}/1.tnn"))).unwrap();
    folder.write(&format!("{run}/curve.json"), include_str!("released-curve.json"));
    assert!(folder.run("learn duel.toml --generations 1").contains("learned from 1000 games"));

    if cfg!(unix) {
        let other_run = fs::File::open(folder.path("duel.learning")).unwrap();
        other_run.lock().unwrap();
        folder.refuses("learn duel.toml --generations 1", 1, "another run is writing");
    }
}

#[test]
fn learning_refuses_what_would_go_wrong() {
    let folder = folder();
    folder.write("duel.tnn", DUEL);
    folder.refuses("learn duel.tnn", 1, "that is where the network would go");
    folder.refuses("learn missing.toml", 1, "cannot read the rule file missing.toml");
    for minutes in ["0", "nan", "1e30"] {
        folder.refuses(&format!("learn duel.toml --minutes {minutes}"), 2, "above 0");
    }
    assert_eq!(folder.read("duel.tnn"), DUEL);
    assert!(!folder.path("duel.learning").exists());
}
