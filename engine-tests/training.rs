//! `tabiya-train`, from data to a network that the engine loads.

use std::fs;
use std::process::Stdio;

use serde_json::Value;

use crate::client::Client;
use crate::folder::{Folder, assert_fails, succeeded};

pub const TRAINER: &str = env!("CARGO_BIN_EXE_tabiya-train");
/// What release 0.1.0 wrote.
const RELEASED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/engine-tests/networks/release");
const QUICK: &str = "--candidates 4 --searched 0 --last-drops 1 --last-nodes 1 --nodes 1";

fn run(folder: &Folder, line: &str) -> String {
    succeeded(folder.command_of(TRAINER, line).output().unwrap())
}

fn curve(folder: &Folder, run: &str) -> Vec<Value> {
    serde_json::from_str(&folder.read(&format!("{run}/curve.json"))).unwrap()
}

/// A Stockfish network file, 128 wide, that only counts: each man is worth 40 times its number.
pub fn material_teacher() -> Vec<u8> {
    const INPUTS: usize = 32 * 11 * 64;
    let compressed = |bytes: Vec<u8>| {
        [&b"COMPRESSED_LEB128"[..], &(bytes.len() as u32).to_le_bytes(), &bytes].concat()
    };
    let worth = |input: usize| {
        let kind = (input / 64 % 11) as i32;
        let steps = 16 * 40 * (kind / 2 + 1) * if kind % 2 == 0 { 1 } else { -1 };
        [steps as u8 | 128, (steps >> 7) as u8 & 127].repeat(8)
    };
    let header = [0x7af3_2f20_u32, 0, 0, 0].map(u32::to_le_bytes).concat();
    let inputs = [vec![0; 128], vec![0; INPUTS * 128], (0..INPUTS).flat_map(worth).collect()];
    let stacks = vec![0; 8 * (4 + 16 * (4 + 128) + 32 * (4 + 32) + 4 + 32)];
    [header, inputs.map(compressed).concat(), stacks].concat()
}

#[test]
fn a_deep_network_learns_what_its_teacher_knows() {
    let folder = Folder::new();
    fs::write(folder.path("teacher"), material_teacher()).unwrap();
    let train = "train play --teacher teacher --width 128 --stack-width 128 --buckets 1 \
        --samples 0.3 --batch 128 --rate 0.004 --out new.tnn";
    folder.write("new.tnn.checkpoint", "another run's");
    assert_fails(&mut folder.command_of(TRAINER, train), 1, "other settings");
    fs::remove_file(folder.path("new.tnn.checkpoint")).unwrap();
    run(&folder, train);
    assert!(!folder.path("new.tnn.checkpoint").exists());

    let mut client = Client::playing("chess");
    client.set("EvalFile", folder.path("new.tnn").to_str().unwrap());
    let mut eval = |board: &str| -> i32 {
        let answer = client.ask(&format!("position fen {board} w - -\neval"));
        answer[0].split(' ').nth(5).unwrap().parse().unwrap()
    };
    assert!(eval("1nb1kbn1/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR") > 20);
    assert!(eval("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/1NB1KBN1") < -20);
}

#[test]
fn a_shard_of_the_data_equals_its_part_of_the_whole() {
    let folder = Folder::new();
    let data = format!("setup-data placement --chunks 2 --games 20 {QUICK}");
    run(&folder, &format!("{data} --out whole --threads 2"));
    run(&folder, &format!("{data} --out part --shard 2/2"));
    let chunk = |name: &str| fs::read(folder.path(name)).ok();
    assert!(chunk("part/1-000000.chunk").is_none() && chunk("part/1-000001.chunk").is_some());
    assert!(chunk("part/1-000001.chunk") == chunk("whole/1-000001.chunk"));

    let wrong_phase = "train play whole --samples 1 --out new.tnn";
    assert_fails(&mut folder.command_of(TRAINER, wrong_phase), 1, "other phase");
}

#[test]
fn a_network_learns_from_nothing_to_beat_its_untrained_self() {
    let folder = Folder::new();
    run(&folder, "train equinox --width 128 --samples 0 --out untrained.tnn");
    let games = format!("--chunks 6 --games 200 {QUICK} --reuse 2 --rate 0.004");
    let gate = "--gate-pairs 40 --gate-nodes 1 --judge-nodes 100";
    run(
        &folder,
        &format!("improve equinox --from untrained.tnn --out run --generations 2 {games} {gate}"),
    );
    let share = &curve(&folder, "run")[1]["against_anchor"];
    let [mean, margin] = ["mean", "margin"].map(|field| share[field].as_f64().unwrap());
    assert!(mean - margin > 0.55, "{share}");

    let mut client = Client::playing("equinox");
    client.set("EvalFile", folder.path("run/2.tnn").to_str().unwrap());
    let mut eval = |drops: &str| {
        client.place("new");
        client.place(drops);
        client.ask("eval")
    };
    assert_eq!(eval("Kg1 Kb8 Nf3 c6 g2"), eval("Kb1 Kg8 Nc3 f6 b2"));
}

#[test]
fn a_run_is_the_same_whole_resumed_or_in_shards() {
    let folder = Folder::new();
    run(&folder, "train placement --width 128 --samples 0 --out first.tnn");
    let gate = "--gate-pairs 2 --gate-nodes 1 --judge-nodes 1";
    let improve = format!("improve placement --from first.tnn --chunks 2 --games 5 {QUICK} {gate}");
    run(&folder, &format!("{improve} --out whole --generations 2"));

    run(&folder, &format!("{improve} --out parts --generations 1"));
    let shard = |part| format!("{improve} --out parts --generations 2 --shard {part}/2");
    let helper =
        folder.command_of(TRAINER, &shard(2)).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    run(&folder, &shard(1));
    succeeded(helper.unwrap().wait_with_output().unwrap());
    assert_eq!(curve(&folder, "parts"), curve(&folder, "whole"));
    let network = |name| fs::read(folder.path(name)).unwrap();
    assert!(network("parts/2.tnn") == network("whole/2.tnn"));
    assert!(network("whole/2.tnn") != network("whole/1.tnn"));

    run(&folder, &format!("{improve} --out exploiter --generations 1 --exploit whole/2.tnn"));
    assert!(curve(&folder, "exploiter")[0]["against_champion"].is_null());
    let refuses = |flags: &str, cause| {
        assert_fails(&mut folder.command_of(TRAINER, &format!("{improve} {flags}")), 1, cause);
    };
    refuses("--out exploiter", "--exploit");
    refuses("--out whole --fold-in exploiter", "no chunks");
    fs::remove_file(folder.path("parts/0.tnn")).unwrap();
    refuses("--out parts", "0.tnn");
    let other_game = "improve equinox --out whole";
    assert_fails(&mut folder.command_of(TRAINER, other_game), 1, "another purpose");
}

#[test]
fn the_networks_and_chunks_of_the_release_mean_what_they_did() {
    let mut client = Client::playing("placement");
    let files =
        std::env::join_paths(["placement", "play"].map(|name| format!("{RELEASED}/{name}.tnn")));
    client.set("EvalFile", files.unwrap().to_str().unwrap());
    client.place("Ka1 Kg8 Nh1");
    assert_eq!(client.ask("eval"), ["info string static evaluation: cp -29 for Black"]);
    client.place("Qa8");
    assert_eq!(client.ask("eval"), ["info string static evaluation: cp 44 for White"]);
    client.set("UCI_Variant", "chess");
    let after_a_capture = client.ask("position startpos moves e2e4 d7d5 e4d5\neval");
    assert_eq!(after_a_capture, ["info string static evaluation: cp -1 for Black"]);

    let folder = Folder::new();
    let mut train =
        folder.command_of(TRAINER, "train placement --samples 0.001 --batch 64 --out new.tnn");
    train
        .arg(format!("{RELEASED}/placement-data"))
        .arg("--from")
        .arg(format!("{RELEASED}/placement.tnn"));
    succeeded(train.output().unwrap());
    assert!(folder.path("new.tnn").exists());
}
