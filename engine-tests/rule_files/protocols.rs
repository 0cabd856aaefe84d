//! The option `RuleFile`, in UCI and XBoard.

use super::{DUEL, folder};
use crate::client::{Client, count_starting};

#[test]
fn a_loaded_file_is_a_variant_like_any_other() {
    let (folder, mut client) = (folder(), Client::start());
    client.set("RuleFile", &folder.path("duel.toml").display().to_string());
    assert!(client.ask("uci").iter().any(|line| line.ends_with("var placement var duel")));
    assert!(client.fen().starts_with("rnbqkbnr/"));

    client.set("UCI_Variant", "Duel");
    assert_eq!(client.fen(), "8/8/8/8/8/8/8/8[KRPPPkrppp] w - - 0 1");
    assert_eq!(client.place("P@e4"), ["placeerror zone 1. P@e4: a white pawn goes on rank 2"]);
    assert_eq!(count_starting(&client.place("auto depth 2"), "placed "), 10);
    let fen = client.fen();
    assert!(fen.contains(" b ") && fen.ends_with(" 0 6"), "{fen}");

    client.place("new equinox");
    assert_eq!(client.place("new duel"), ["placeok"]);
    assert_eq!(client.place("list R")[0].matches('@').count(), 8);
}

#[test]
fn an_unknown_variant_is_answered_with_the_way_to_a_file_s_game() {
    let (folder, mut client) = (folder(), Client::start());
    assert!(client.place("new duel")[0].ends_with("equinox-g1 or placement"));
    assert!(client.place("new duel.toml")[0].ends_with("with the option RuleFile"));
    client.set("RuleFile", &folder.path("duel.toml").display().to_string());
    assert!(client.place("new dual")[0].ends_with("or a loaded game such as duel"));
}

#[test]
fn loading_again_takes_a_changed_file_and_a_bad_one_changes_nothing() {
    let (folder, mut client) = (folder(), Client::start());
    let load = format!("setoption name RuleFile value {}", folder.path("duel.toml").display());
    client.ask(&format!("{load}\nplace new duel\nplace Ke1"));
    let before = client.fen();
    assert_eq!(before, "8/8/8/8/8/8/8/4K3[RPPPkrppp] b - - 0 1");

    folder.write("duel.toml", &DUEL.replace("[2]", "[9]"));
    let reply = client.ask(&load);
    assert!(
        reply[0].ends_with("duel.toml, line 5: 'pawn' takes ranks from 1 to 8, not 9"),
        "{reply:?}"
    );
    assert_eq!(client.fen(), before);

    folder.write("duel.toml", &DUEL.replace("KRPPP", "KQ"));
    client.ask(&load);
    assert_eq!(client.fen(), "8/8/8/8/8/8/8/8[KQkq] w - - 0 1");
    assert_eq!(client.ask("uci").concat().matches("var duel").count(), 1);
}

#[test]
fn xboard_is_offered_the_game_and_the_engine_moves_twice_as_black() {
    let (folder, mut client) = (folder(), Client::start());
    client.send(format!("xboard\noption RuleFile={}", folder.path("duel.toml").display()));
    assert!(client.read_until("feature variants")[0].ends_with(",placement,duel\""));
    client.send("new\nvariant duel\nsd 2");
    assert!(client.read_until("setup")[0].ends_with("[KRPPPkrppp] w - - 0 1"));
    client.send("setboard 6k1/5ppp/8/8/8/8/5PPP/6K1[Rr] w\nusermove R@a1");
    assert!(client.read_until("move").pop().unwrap().starts_with("move R@"));
    assert!(!client.read_until("move").pop().unwrap().contains('@'));
}
