//! UCI as it is meant to be used.

use std::collections::HashSet;

use crate::client::{Client, Search, field, pv};
use crate::folder::{Folder, unwrapped};

fn search_fen(fen: &str, limits: &str) -> Search {
    Client::start().search(&format!("position fen {fen}\ngo {limits}"))
}

fn centipawns(search: &Search) -> i32 {
    field(search.last_info(), "cp").parse().unwrap()
}

#[test]
fn every_announced_option_takes_its_own_default() {
    let mut client = Client::start();
    let announcement = client.ask("uci");
    assert_eq!(announcement.last().unwrap(), "uciok");
    let options: Vec<_> = announcement
        .iter()
        .filter_map(|line| line.strip_prefix("option name ")?.split_once(" type "))
        .collect();
    for (name, kind) in &options {
        client.set(name, if *kind == "button" { "" } else { field(kind, "default") });
    }
    let promised = "Hash,Clear Hash,Threads,Ponder,Move Overhead,MultiPV,UCI_Variant,UCI_Chess960,\
        Castling After Drops,Variety,Seed,UCI_ShowWDL,Skill Level,SyzygyPath,EvalFile";
    assert!(promised.split(',').all(|name| options.iter().any(|&(known, _)| known == name)));
}

#[test]
fn the_defaults_of_lichess_bot_are_accepted() {
    let mut client = Client::start();
    for (name, value) in
        [("Move Overhead", "100"), ("Threads", "4"), ("Hash", "512"), ("UCI_ShowWDL", "true")]
    {
        client.set(name, value);
    }
    let reply = client.ask("setoption name SyzygyPath value ./syzygy/");
    assert!(reply[0].starts_with("info string warning: ") && reply[0].contains("./syzygy/"));
    let search = client.search("go wtime 1 btime 1");
    let chances = search.last_info().split(' ').skip_while(|&word| word != "wdl").skip(1).take(3);
    assert_eq!(chances.map(|chance| chance.parse::<u32>().unwrap()).sum::<u32>(), 1000);
}

#[test]
fn mates_have_their_distance_and_a_line_of_that_length() {
    for (fen, limits, score, plies) in [
        (
            "r2qkb1r/pp2nppp/3p4/2pNN1B1/2BnP3/3P4/PPP2PPP/R2bK2R w KQkq - 1 1",
            "mate 2",
            "mate 2",
            3,
        ),
        ("6k1/8/5K2/8/8/8/8/1R6 b - - 0 1", "depth 14", "mate -2", 4),
    ] {
        let search = search_fen(fen, limits);
        assert_eq!(
            (search.score().as_str(), pv(search.last_info()).len()),
            (score, plies),
            "{search:?}"
        );
    }
}

#[test]
fn a_finished_game_has_a_score_and_no_move() {
    let mut client = Client::playing("randomopening");
    for (fen, score) in [
        ("k6R/8/1K6/8/8/8/8/8 b - - 0 1", "mate 0"),
        ("k7/2Q5/1K6/8/8/8/8/8 b - - 0 1", "cp 0"),
        ("1rn3br/pNNppn2/1pp3KB/pp5p/P2PP2P/P5R1/3P1P1P/1Q2bBRq[k] b - - 0 16", "mate 0"),
    ] {
        let search = client.search(&format!("position fen {fen}\ngo depth 5"));
        assert_eq!((search.score().as_str(), search.best_move()), (score, "(none)"));
    }
}

#[test]
fn the_search_wins_by_leaving_no_legal_drop() {
    let endings = include_str!("cases/endings.txt").lines().filter(|row| row.contains(" loses"));
    for row in endings.map(|row| row.split(';').collect::<Vec<_>>()) {
        let (earlier_drops, _) = row[2].rsplit_once(' ').unwrap();
        let search = Client::playing(row[0])
            .search(&format!("position startpos moves {earlier_drops}\ngo depth 2"));
        assert_eq!(search.score(), "mate 1", "{}", row[1]);
    }
}

#[test]
fn one_line_runs_from_drops_into_play() {
    let fen = "rnbqkbnr/ppppppp1/8/8/8/8/PPPPPPP1/RNBQKBNR[Pp] w - - 0 16";
    let search = Client::playing("equinox").search(&format!("position fen {fen}\ngo depth 7"));
    let is_drop: Vec<bool> = pv(search.last_info()).iter().map(|mv| mv.contains('@')).collect();
    assert_eq!(is_drop[..4], [true, true, false, false]);
}

#[test]
fn draws_by_rule_count_the_games_history() {
    let lost = "6k1/8/8/8/8/2q5/8/6KN w - -";
    let shuffle = "h1f2 g8h8 f2h1 h8g8 h1f2 g8h8 f2h1 h8g8";
    assert!(centipawns(&search_fen(&format!("{lost} 0 1"), "depth 6")) < -100);
    let repeated = search_fen(&format!("{lost} 0 1 moves {shuffle}"), "depth 6");
    assert_eq!((repeated.score().as_str(), repeated.best_move()), ("cp 0", "h1f2"));
    assert_eq!(search_fen(&format!("{lost} 99 90"), "depth 6").score(), "cp 0");
}

#[test]
fn one_thread_repeats_exactly() {
    let trace = |client: &mut Client, limits: &str| -> Vec<String> {
        let search = client.search(&format!("ucinewgame\nposition startpos\ngo {limits}"));
        search
            .scored_lines()
            .map(|line| format!("{} {} {:?}", field(line, "nodes"), field(line, "cp"), pv(line)))
            .collect()
    };
    for variant in ["chess", "randomopening", "equinox"] {
        let mut client = Client::playing(variant);
        for limits in ["nodes 20000", "depth 5"] {
            let first = trace(&mut client, limits);
            assert_eq!(first, trace(&mut client, limits));
            assert_eq!(first, trace(&mut Client::playing(variant), limits));
        }
    }
}

#[test]
fn a_node_limit_is_exact() {
    assert_eq!(field(Client::start().search("go nodes 12345").last_info(), "nodes"), "12345");
}

#[test]
fn multipv_lines_come_in_order_at_one_depth() {
    for threads in ["1", "2"] {
        let mut client = Client::playing("equinox");
        client.set("Threads", threads);
        client.set("MultiPV", "4");
        let search = client.search("go nodes 30000");
        for group in search.scored_lines().collect::<Vec<_>>().chunks(4) {
            let column = |name| group.iter().map(|line| field(line, name)).collect::<Vec<_>>();
            assert_eq!(column("multipv"), ["1", "2", "3", "4"]);
            assert_eq!(HashSet::<&str>::from_iter(column("depth")).len(), 1);
            assert_eq!(HashSet::<&str>::from_iter(column("pv")).len(), 4);
            assert!(column("cp").iter().rev().is_sorted_by_key(|cp| cp.parse::<i32>().unwrap()));
        }
    }
}

#[test]
fn searchmoves_narrows_the_choice() {
    let mut client = Client::start();
    assert!(
        ["a2a3", "h2h4"].contains(&client.search("go searchmoves a2a3 h2h4 depth 4").best_move())
    );
    assert_ne!(client.search("go depth 2 searchmoves 0000").best_move(), "(none)");
}

#[test]
fn castling_is_read_both_ways_and_written_as_the_client_asks() {
    let mut client = Client::start();
    let position = "position fen 4k3/8/8/8/8/8/8/4K2R w K - 0 1";
    assert_eq!(
        client.search(&format!("{position}\ngo depth 1 searchmoves e1h1")).best_move(),
        "e1g1"
    );
    client.set("UCI_Chess960", "true");
    assert_eq!(
        client.search(&format!("{position}\ngo depth 1 searchmoves e1g1")).best_move(),
        "e1h1"
    );
}

#[test]
fn castling_after_drops_can_be_turned_off() {
    let mut client = Client::playing("placement");
    let drops = "position startpos moves K@e1 K@e8 R@h1 R@h8 R@a1 R@a8 B@c1 B@c8 B@f1 B@f8 N@b1 N@b8 N@g1 N@g8 Q@d1 Q@d8";
    client.send(drops);
    assert!(client.fen().ends_with(" w KQkq - 0 9"));
    client.set("Castling After Drops", "false");
    assert!(client.fen().ends_with(" w - - 0 9"));
    client.send(drops);
    assert!(client.fen().ends_with(" w - - 0 9"));
}

#[test]
fn the_customary_extras_answer() {
    let mut client = Client::playing("placement");
    assert!(
        client
            .ask("d")
            .contains(&"Fen: 8/pppppppp/8/8/8/8/PPPPPPPP/8[KQRRBBNNkqrrbbnn] w - - 0 1".to_owned())
    );
    assert!(client.ask("eval")[0].starts_with("info string static evaluation: cp "));
    assert!(client.ask("help").iter().any(|line| line.contains("place undo")));
    client.send("go perft 3");
    let counts = client.read_until("Nodes searched");
    assert_eq!((counts.len(), counts[41].as_str()), (42, "Nodes searched: 50560"));
    client.send("bench 2");
    assert!(client.finish().last().unwrap().ends_with(" nps"));
}

#[test]
fn variety_differs_by_seed_and_repeats_with_it() {
    let setup = |seed: &str| {
        let mut client = Client::playing("equinox");
        client.set("Variety", "15");
        client.set("Seed", seed);
        client.place("auto depth 2")
    };
    assert_eq!(setup("1"), setup("1"));
    assert_ne!(setup("1"), setup("2"));
}

#[test]
fn the_lowest_skill_level_strays_in_both_phases() {
    for variant in ["chess", "equinox"] {
        let mut client = Client::playing(variant);
        client.set("Skill Level", "0");
        client.set("Seed", "1");
        let choices: HashSet<_> =
            (0..20).map(|_| client.search("go depth 9").best_move().to_owned()).collect();
        assert!(choices.len() > 5, "{choices:?}");
    }
}

#[test]
fn a_damaged_network_is_refused_and_the_loaded_one_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let (good, damaged) =
        (folder.path().join("a good  one.tnn"), folder.path().join("damaged.tnn"));
    // A valid network that knows nothing, as docs/training.md describes the format.
    let body = [
        &0u32.to_le_bytes()[..],
        &128u32.to_le_bytes(),
        &vec![0; 2 * 769 * 128 + 2 * 8 * 256 + 4 * 8],
    ]
    .concat();
    let bytes =
        [b"TabiyaNN", &1u32.to_le_bytes()[..], &crc32fast::hash(&body).to_le_bytes(), &body]
            .concat();
    std::fs::write(&good, &bytes).unwrap();
    std::fs::write(&damaged, &bytes[..bytes.len() - 1]).unwrap();

    let mut client = Client::start();
    let built_in = client.ask("position fen k7/8/8/8/8/8/8/KQ6 w\neval");
    client.set("EvalFile", good.to_str().unwrap());
    assert_eq!(client.ask("eval"), ["info string static evaluation: cp 0 for White"]);
    assert!(
        client.ask(&format!("setoption name EvalFile value {}", damaged.display()))[0]
            .contains("checksum")
    );
    assert_ne!(client.ask("eval"), built_in);
    client.set("EvalFile", "<empty>");
    assert_eq!(client.ask("eval"), built_in);
}

/// The usual array, and an opening after which castling is clearly best for either side.
const READY_TO_CASTLE: &str = "K@e1 K@e8 R@h1 R@h8 R@a1 R@a8 Q@d1 Q@d8 B@c1 B@c8 B@f1 B@f8 N@b1 N@b8 \
    N@g1 N@g8 e2e4 e7e5 g1f3 g8f6 f3e5 d7d6 e5f3 f6e4 d2d4 d6d5 f1d3 f8d6";

#[test]
fn in_placement_it_castles_only_for_a_client_that_has_shown_it_knows_the_right() {
    let mut client = Client::playing("placement");
    let position = format!("position startpos moves {READY_TO_CASTLE}");
    let best = |client: &mut Client, commands: &str| {
        client.search(&format!("ucinewgame\n{commands}\ngo depth 8")).best_move().to_owned()
    };
    assert_ne!(best(&mut client, &position), "e1g1");
    let fen = client.fen();
    assert_eq!(best(&mut client, &format!("position fen {fen}")), "e1g1");
    assert_eq!(best(&mut client, &format!("{position} e1g1")), "e8g8");
    assert_ne!(best(&mut client, &position), "e1g1", "the next game may have lost its rights");
    assert_eq!(client.search("go depth 1 searchmoves e1g1").best_move(), "e1g1");

    for (value, castles) in [("true", true), ("auto", false), ("false", false)] {
        client.set("Castling After Drops", value);
        assert_eq!(best(&mut client, &position) == "e1g1", castles, "{value}");
    }
}

#[test]
fn place_and_our_referee_keep_the_castling_of_placement() {
    let last_drop = |go: &str, option: &str| {
        let mut client = Client::playing("placement");
        client.set("Castling After Drops", option);
        let (drops, _) = READY_TO_CASTLE.split_once(" N@g8").unwrap();
        let search = client.search(&format!("position startpos moves {drops}\n{go} depth 8"));
        (search.score(), field(search.last_info(), "nodes").to_owned())
    };
    assert_eq!(last_drop("place go", "auto"), last_drop("go", "true"));
    assert_ne!(last_drop("place go", "auto"), last_drop("go", "auto"));

    let folder = Folder::new();
    folder.write("book.pgn", &format!("[Variant \"placement\"]\n\n{READY_TO_CASTLE} *"));
    folder.run(
        "match --variant placement --engine cmd=self --engine cmd=self --depth 8 --seed 1 \
        --games 1 --maxmoves 16 --openings file=book.pgn --pgnout games.pgn",
    );
    assert!(unwrapped(&folder.read("games.pgn")).contains("15. O-O"));
}
