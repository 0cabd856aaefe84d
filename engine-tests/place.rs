//! The `place` commands.

use crate::client::{Client, count_starting, field};
use crate::rules::PUBLISHED_SAMPLE;

const OK: [&str; 1] = ["placeok"];

fn code(reply: &[String]) -> &str {
    field(reply.last().unwrap(), "placeerror")
}

#[test]
fn new_picks_the_variant() {
    let mut client = Client::start();
    let drops_after = |client: &mut Client, command| {
        assert_eq!(client.place(command), OK);
        client.place("list")[0].split(' ').count() - 1
    };
    assert_eq!(drops_after(&mut client, "new"), 344);
    assert_eq!(drops_after(&mut client, "new equinox"), 136);
    assert_eq!(drops_after(&mut client, "new"), 136);
    assert_eq!(code(&client.place("new shogi")), "variant");
    assert_eq!(code(&client.place("new chess")), "variant");
    assert!(client.search("position startpos\ngo depth 1").best_move().contains('@'));
}

#[test]
fn a_score_is_placed_whole_or_not_at_all() {
    let mut client = Client::playing("equinox");
    let empty = client.fen();
    assert_eq!(
        client.place("1. d4 Nc6 2. e3 c6"),
        ["placeerror occupied 2... c6: a black knight already stands on c6"]
    );
    assert_eq!(code(&client.place("d4 what")), "syntax");
    for score in ["", "42", "1. Nd4 2. Ne5", "1. d4 Nc6 2... Nf6", "1… d4"] {
        assert_eq!(code(&client.place(score)), "syntax", "{score}");
    }
    assert_eq!(client.fen(), empty);
    assert_eq!(client.place("1. e4! Nc6?!"), OK);
    assert_eq!(client.place("undo 2"), OK);

    assert_eq!(client.place(&PUBLISHED_SAMPLE.replace("f3 c6", "f3 c7").replace("h6", "h7")), OK);
    for command in ["e4", "go depth 1", "auto", "rank"] {
        assert_eq!(code(&client.place(command)), "phase");
    }
    assert!(!client.search("go depth 3").best_move().contains('@'));
    assert_eq!(code(&client.place("undo 33")), "history");
    assert_eq!(client.place("undo 32"), OK);
    assert_eq!(client.fen(), empty);
}

#[test]
fn it_shares_its_game_with_position() {
    let mut client = Client::playing("equinox");
    client.send("position startpos moves P@d4 N@c6 K@g1");
    assert_eq!(client.place("undo"), OK);
    assert_eq!(
        client.place("list K"),
        ["placelist K@a1 K@b1 K@c1 K@d1 K@e1 K@f1 K@g1 K@h1", "placeok"]
    );
    let shown = client.place("show").join("\n");
    assert!(
        shown.contains("White holds: KQRRBBNNPPPPPPP\n") && shown.contains("pawns on rank 4: 1,"),
        "{shown}"
    );
    assert!(client.search("place go depth 2").best_move().contains('@'));
}

#[test]
fn auto_makes_every_remaining_drop_even_when_stopped() {
    for limits in ["depth 2", "infinite\nstop"] {
        let mut client = Client::playing("equinox");
        client.place("e4");
        assert_eq!(count_starting(&client.place(&format!("auto {limits}")), "placed "), 31);
        assert!(client.fen().ends_with(" 0 17"));
    }
}

#[test]
fn rank_scores_every_drop_at_one_depth() {
    let mut client = Client::playing("randomopening");
    client.set("Threads", "2");
    for (arguments, count) in
        [("depth 2", 344), ("infinite\nstop", 344), ("K depth 2", 64), ("N@f3 e4 depth 3", 2)]
    {
        let reply = client.place(&format!("rank {arguments}"));
        let (ok, rows) = reply.split_last().unwrap();
        assert_eq!((ok.as_str(), rows.len()), ("placeok", count));
        assert!(rows.iter().rev().is_sorted_by_key(|row| field(row, "cp").parse::<i32>().unwrap()));
        for (index, row) in rows.iter().enumerate() {
            assert!(
                row.starts_with(&format!("placerank {} {} score ", index + 1, field(row, "pv"))),
                "{row}"
            );
            assert_eq!(field(row, "depth"), field(&rows[0], "depth"));
        }
    }
    assert_eq!(code(&client.place("rank e5")), "zone");
}

#[test]
fn during_an_endless_search_it_may_look_but_not_touch() {
    let mut client = Client::playing("equinox");
    client.send("place go infinite");
    assert_eq!(code(&client.place("e4")), "busy");
    assert_eq!(count_starting(&client.place("fen"), "placefen"), 1);
    assert!(client.search("stop").best_move().contains('@'));
    assert_eq!(client.place("e4"), OK);
}

#[test]
fn a_look_waits_for_the_commands_before_it() {
    let mut client = Client::playing("equinox");
    client.send("go depth 6\nplace e4\ngo infinite\nplace fen");
    assert!(client.read_until("placefen").last().unwrap().contains("/4P3/"));
}

#[test]
fn after_a_refused_position_the_old_game_is_not_played_on() {
    let mut client = Client::playing("equinox");
    client.ask("position startpos moves P@d4 zz");
    for command in ["e4", "list", "auto depth 1", "rank depth 1"] {
        assert_eq!(code(&client.place(command)), "history");
    }
    assert_eq!(client.place("new"), OK);
    assert_eq!(client.place("e4"), OK);
}

#[test]
fn a_look_during_an_endless_search_sees_the_commands_that_wait() {
    let mut client = Client::start();
    client.send("go infinite\nucinewgame\nsetoption name UCI_Variant value equinox");
    client.send("position startpos moves P@d4\ngo depth 1\nposition startpos moves P@e4");
    assert!(client.fen().starts_with("8/8/8/8/4P3/8/8/8["));
    client.send("d");
    assert!(client.read_until("Fen: ").last().unwrap().contains("/4P3/"));
    assert_eq!(code(&client.place("e5")), "busy");

    assert!(!client.search("stop").best_move().contains('@'));
    assert!(client.read_until("bestmove").last().unwrap().contains('@'));
    assert_eq!(client.place("e5"), OK);
}

#[test]
fn it_takes_a_score_as_a_file_may_spell_it() {
    let mut client = Client::playing("equinox");
    assert_eq!(client.place("1. d4 Nc6 2. e3"), OK);
    let clean = client.fen();
    for score in ["1) d4 ! N-c6; 2) e3! {fine} (2. e4) 1:0", "\"d4\";\"Nc6\";\"e3\" ; a note"] {
        client.place("new");
        assert_eq!((client.place(score), client.fen()), (vec![OK[0].to_owned()], clean.clone()));
    }
    assert!(client.place("--")[0].starts_with("placeerror syntax 2... --: this is a null move"));
}
