//! `tabiya theory` and `tabiya army suggest`.

use super::list;
use crate::folder::Folder;

const THEORY: &str = "theory --variant equinox --nodes 300 --seed 1";

#[test]
fn shards_and_a_resumed_run_give_the_theory_of_the_whole() {
    let folder = Folder::new();
    let whole = folder.json(&format!("{THEORY} --games 4 --concurrency 1"));
    assert_eq!(whole["games"], 4);
    assert_eq!(list(&whole["men"]).len(), 6);
    assert!(
        list(&whole["principles"])
            .iter()
            .any(|it| it["habit"] == "king-on-wing" && it["is_good"] == true)
    );

    for shard in [1, 2] {
        folder.run(&format!("{THEORY} --games 4 --shard {shard}/2 --pgnout {shard}.pgn"));
    }
    assert_eq!(folder.json("merge 2.pgn 1.pgn --out both.pgn"), whole);

    folder.run(&format!("{THEORY} --games 2 --pgnout kept.pgn"));
    assert_eq!(folder.json(&format!("{THEORY} --games 4 --pgnout kept.pgn --resume")), whole);
    assert_eq!(folder.read("kept.pgn").matches("[Event ").count(), 4);
}

#[test]
fn a_rule_file_has_a_theory_of_its_own_men_and_chess_has_none() {
    let folder = Folder::new();
    folder.write("duel.toml", "name = 'duel <b>'\nbase = 'equinox'\narmy = 'KRPPP'\n");
    let line = "theory --variant duel.toml --games 2 --nodes 300 --seed 1";
    assert_eq!(list(&folder.json(line)["men"]).len(), 3);
    let page = folder.run(&format!("{line} --format html"));
    assert!(page.contains("Rook: the cost of each square") && !page.contains("duel <b>"));
    folder.refuses("theory --variant chess", 2, "has no drops");
    folder.refuses("army suggest --variant chess", 2, "has no drops");
}

#[test]
fn suggested_armies_are_files_that_a_placer_reads() {
    let folder = Folder::new();
    let line = "army suggest --variant placement --count 2 --rounds 1 --nodes 20";
    folder.run(&format!("{line} --save one.txt two.txt --out all.txt"));
    let found = folder.json(&format!("{line} --threads 2"));
    let [best, second] = list(&found["armies"]) else { panic!("{found}") };
    assert!(best["score"].as_f64() >= second["score"].as_f64());
    for (file, army) in [("one.txt", best), ("two.txt", second), ("all.txt", best)] {
        let text = folder.read(file);
        let drops =
            text.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
        assert!(drops.eq(list(&army["army"]).iter().map(|it| it.as_str().unwrap())), "{text}");
        folder.run(&format!("setups --variant placement --count 1 --placer fixed:{file}"));
    }
}

#[test]
fn a_built_in_army_needs_no_file_and_gives_way_to_one() {
    let folder = Folder::new();
    let line = "army versus phalanx phalanx --variant equinox --pairs 1 --nodes 1";
    assert_eq!(folder.json(line)["army"], "phalanx");
    folder.run("setups --variant equinox --count 1 --placer fixed:phalanx");
    folder.write("phalanx", "Kg1");
    folder.refuses(line, 1, "this has 0");
}
