//! `tabiya-train`, from data to a network that the engine loads.

use std::fs;

use crate::client::Client;
use crate::folder::{Folder, assert_fails, succeeded};

pub const TRAINER: &str = env!("CARGO_BIN_EXE_tabiya-train");

#[test]
fn a_shard_of_the_data_equals_its_part_of_the_whole_and_trains_a_network() {
    let folder = Folder::new();
    let run = |line: &str| succeeded(folder.command_of(TRAINER, line).output().unwrap());
    let data = "setup-data placement --chunks 2 --candidates 1 --nodes 1";
    run(&format!("{data} --out whole"));
    run(&format!("{data} --out part --shard 2/2"));
    let chunk = |name: &str| fs::read(folder.path(name)).ok();
    assert!(chunk("part/1-000000.chunk").is_none() && chunk("part/1-000001.chunk").is_some());
    assert!(chunk("part/1-000001.chunk") == chunk("whole/1-000001.chunk"));

    let wrong_phase = "train play whole --samples 1 --out new.tnn";
    assert_fails(&mut folder.command_of(TRAINER, wrong_phase), 1, "other phase");

    run("train placement whole --width 128 --samples 0.001 --batch 64 --out new.tnn");
    let mut client = Client::playing("placement");
    client.place("Ka1 Kg8 Nh1");
    let built_in = client.ask("eval");
    client.set("EvalFile", folder.path("new.tnn").to_str().unwrap());
    assert_ne!(client.ask("eval"), built_in);
}
