//! Matches between engines that behave.

use serde_json::json;

use super::{lines_with, moves, tags};
use crate::folder::{Folder, unwrapped};

const G1_ROOKS: &str = "r3k1r1/pppppppp/1nb1bn2/8/8/1NB1BN2/PPPPPPPP/R2QK1R1[q] b - - 0 16";

#[test]
fn pairs_share_a_start_and_swap_colours_in_every_variant() {
    for variant in ["randomopening", "equinox", "equinox-g1", "placement", "chess", "chess960"] {
        let folder = Folder::new();
        let result = folder.json(&format!(
            "match --variant {variant} --engine @sound name=A --engine @sound name=B --depth 1 \
            --games 4 --seed 1 --maxmoves 20 --pgnout games.pgn"
        ));
        assert_eq!((&result["pairs"], &result["forfeits"]), (&json!(2), &json!([{}, {}])));
        let pgn = folder.read("games.pgn");
        assert_eq!(tags(&pgn, "White"), ["A", "B", "A", "B"]);
        let games = moves(&pgn);
        let starts: Vec<_> = games.iter().map(|game| game.split(" 2. ").next()).collect();
        assert!(
            starts[0] == starts[1] && starts[2] == starts[3] && starts[0] != starts[2],
            "{pgn}"
        );
        assert!(unwrapped(&pgn).contains("{+0.00/1 0."), "{pgn}");
    }
}

#[test]
fn one_clock_runs_through_both_phases_unless_the_drops_have_limits() {
    let folder = Folder::new();
    folder.run(
        "match --variant placement --games 1 --seed 1 --random-plies 0 --maxmoves 1 --each tc=1000+100 \
        --engine @sound stderr=white --engine @sound stderr=black drop.st=20 drop.nodes=5",
    );
    let (white, black) = (folder.read("white"), folder.read("black"));
    let (white, black) = (lines_with(&white, "go"), lines_with(&black, "go"));
    assert_eq!(white[0], "go wtime 1000000 winc 100000 btime 1000000 binc 100000");
    assert!(white[8].starts_with("go wtime 17"), "{white:?}");
    assert_eq!(black[..8], ["go movetime 20000 nodes 5"; 8]);
    assert!(black[8].ends_with("btime 1000000 binc 100000"), "{black:?}");
}

#[test]
fn a_chess_engine_sees_only_chess_and_a_looser_placer_only_legal_drops() {
    let folder = Folder::new();
    folder.write("book.epd", G1_ROOKS);
    folder.run(
        "match --seed 1 --variant equinox-g1 --games 1 --depth 1 --maxmoves 1 --openings file=book.epd \
        --engine @chess placer=random stderr=chess --engine @fairy option.VariantPath=x stderr=fairy",
    );
    let (chess, fairy) = (folder.read("chess"), folder.read("fairy"));
    assert!(
        chess.contains("UCI_Chess960 value true") && chess.contains(" w GAga - 0 17\n"),
        "{chess}"
    );
    assert!(!chess.contains("UCI_Variant") && !chess.contains('@'), "{chess}");
    assert_eq!(lines_with(&fairy, "go")[0], "go depth 1 searchmoves Q@b8 Q@c8 Q@d8 Q@f8 Q@h8");
    let variants = lines_with(&fairy, "setoption name UCI_Variant value ");
    assert!(variants[0].ends_with("equinox") && variants[1].ends_with("chess"), "{fairy}");
}

#[test]
fn tabiya_castles_in_placement_under_its_own_referee() {
    for protocol in ["uci", "xboard"] {
        let folder = Folder::new();
        folder.write("book.pgn", include_str!("../cases/placement-castling.pgn"));
        folder.run(&format!(
            "match --variant placement --engine cmd=self --engine cmd=self --each proto={protocol} \
            --depth 6 --games 1 --seed 1 --maxmoves 25 --openings file=book.pgn --pgnout games.pgn"
        ));
        assert!(folder.read("games.pgn").contains("O-O"), "{}", folder.read("games.pgn"));
    }
}

#[test]
fn a_looser_placer_that_finds_no_drop_gets_a_random_one() {
    let folder = Folder::new();
    let result = folder.json(
        "match --seed 1 --variant equinox --games 1 --depth 1 --maxmoves 1 --pgnout games.pgn \
        --random-plies 0 --engine @stumped option.Seed=1 option.VariantPath=x --engine @sound",
    );
    assert_eq!(result["forfeits"], json!([{}, {}]));
    assert!(unwrapped(&folder.read("games.pgn")).contains("the placer found no drop"));
}

#[test]
fn pondering_is_told_of_hits_and_misses() {
    for (seed, sent) in [(2, "ponderhit"), (3, "stop\nposition")] {
        let folder = Folder::new();
        let result = folder.json(&format!(
            "match --variant placement --seed 1 --depth 1 --maxmoves 5 \
            --engine @sound ponder stderr=log --engine @sound option.Seed={seed}"
        ));
        assert_eq!(result["forfeits"], json!([{}, {}]));
        assert!(folder.read("log").matches(sent).count() > 10, "{}", folder.read("log"));
    }
}

#[test]
fn an_engine_without_the_option_is_not_asked_to_ponder() {
    let folder = Folder::new();
    folder.run(
        "match --seed 1 --depth 1 --maxmoves 5 --engine @chess ponder stderr=log --engine @sound",
    );
    assert!(!folder.read("log").to_lowercase().contains("ponder"), "{}", folder.read("log"));
}

#[test]
fn every_change_of_rules_comes_before_a_new_game() {
    for keys in ["@sound", "@fairy option.VariantPath=x", "@chess placer=random"] {
        let folder = Folder::new();
        folder.write("book.epd", G1_ROOKS);
        folder.run(&format!(
            "match --seed 1 --variant equinox-g1 --depth 1 --maxmoves 1 --openings file=book.epd \
            --engine {keys} stderr=log --engine @sound"
        ));
        let log = folder.read("log");
        let (_, changed) = log.split_once("setoption name UCI_").expect(&log);
        assert!(changed.contains("position"), "{log}");
        for before in log.split("\nposition") {
            let since_change = before.rsplit_once("setoption name UCI_").map(|(_, since)| since);
            assert!(since_change.is_none_or(|it| it.contains("ucinewgame")), "{log}");
        }
    }
}

#[test]
fn the_key_searchmoves_decides_who_is_told_the_legal_drops() {
    for (keys, is_told) in [
        ("@sound", false),
        ("@sound searchmoves", true),
        ("@fairy option.VariantPath=x searchmoves=false", false),
    ] {
        let folder = Folder::new();
        folder.write("book.epd", G1_ROOKS);
        folder.run(&format!(
            "match --seed 1 --variant equinox --depth 1 --maxmoves 1 --openings file=book.epd \
            --engine {keys} stderr=log --engine @sound"
        ));
        assert_eq!(folder.read("log").contains("searchmoves Q@b8"), is_told, "{keys}");
    }
}

#[test]
fn neither_a_bound_nor_a_second_line_is_adjudicated_on() {
    let folder = Folder::new();
    let result = folder.json(
        "match --engine @bounded --engine @sound --depth 1 --seed 1 --maxmoves 3 \
        --resign movecount=1 score=500 --pgnout games.pgn",
    );
    assert_eq!(result["draws"], 2);
    assert!(!folder.read("games.pgn").contains("-9.00"));
}

#[test]
fn a_judge_turns_centipawns_into_points() {
    let folder = Folder::new();
    let result = folder.json(
        "match --variant equinox --engine placer=mirror --engine placer=king-first --games 1 --seed 1 \
        --judge @score400 depth=1 --pgnout games.pgn",
    );
    assert_eq!(result["players"], json!(["mirror", "king-first"]));
    assert_eq!((&result["judged"], &result["score"]), (&json!(1), &json!(0.909)));
    let pgn = folder.read("games.pgn");
    assert_eq!((tags(&pgn, "PlyCount"), tags(&pgn, "WhitePoints")), (vec!["32"], vec!["0.909"]));
}

#[test]
fn an_sprt_stops_a_match_that_adjudication_makes_one_sided() {
    let result = Folder::new().json(
        "match --engine @score900 --engine @score-900 --depth 1 --seed 1 \
        --resign movecount=1 score=500 twosided=true --sprt elo0=0 elo1=50",
    );
    // Each pair that is won twice adds ln(0.5715 / 0.5) to the ratio, and the bound is ln(19).
    assert_eq!(result["pentanomial"], json!([0, 0, 0, 0, 23]));
    assert_eq!(result["sprt"]["accepted"], "H1");
}

#[test]
fn a_pgn_book_gives_its_lines_in_turn() {
    let folder = Folder::new();
    folder.write("book.pgn", "1. P@e4 P@e5 2. N@f3 *\n\n1. P@d4 P@d5 2. P@c4 *\n");
    folder.run(
        "match --seed 1 --variant equinox --engine @sound --engine @sound --depth 1 --maxmoves 1 --games 4 \
        --openings file=book.pgn plies=2 start=2 --pgnout games.pgn",
    );
    let pgn = folder.read("games.pgn");
    let firsts: Vec<String> = moves(&pgn).iter().map(|game| game[3..7].to_owned()).collect();
    assert_eq!(firsts, ["P@d4", "P@d4", "P@e4", "P@e4"]);
    assert_eq!(pgn.matches("{book}").count(), 8);
}

#[test]
fn a_book_of_finished_games_is_refused_unless_they_are_cut_short() {
    let folder = Folder::new();
    folder.write("book.pgn", "1. f3 e5 2. g4 Qh4# 0-1");
    let line = "match --seed 1 --engine @sound --engine @sound --depth 1 --maxmoves 1 --openings file=book.pgn";
    folder.refuses(line, 1, "game 1: the game is already over (Black mates): cut it short");
    assert_eq!(folder.json(&format!("{line} plies=2"))["plies"], 8);
}

#[test]
fn merged_shards_equal_the_whole_match() {
    let folder = Folder::new();
    let contest = "match --variant randomopening --engine @sound --engine @sound placer=forward \
        --nodes 1 --maxmoves 30 --games 14 --seed 5";
    let whole = folder.json(&format!("{contest} --pgnout whole.pgn"));
    for shard in 1..=3 {
        folder.run(&format!("{contest} --shard {shard}/3 --concurrency 2 --pgnout {shard}.pgn"));
    }
    folder.refuses("merge 1.pgn 3.pgn --out merged.pgn", 1, "4 of 14 are missing, from number 3");
    assert!(!folder.path("merged.pgn").exists());

    assert_eq!(folder.json("merge 3.pgn 1.pgn 2.pgn 1.pgn --out merged.pgn"), whole);
    assert_eq!(moves(&folder.read("merged.pgn")), moves(&folder.read("whole.pgn")));
    folder.run(&format!("{contest} --seed 6 --shard 2/3 --pgnout other.pgn"));
    folder.refuses(
        "merge 1.pgn other.pgn 3.pgn",
        1,
        "other.pgn: line 1: this is part of another run",
    );
}

#[test]
fn bad_input_is_refused_with_the_cause() {
    let folder = Folder::new();
    folder.write("bad.epd", "4k3/8/8/8/8/8/8/4K2R w - -\n8/8/8/8/8/8/8/4K3 w - -\n");
    for (flags, status, cause) in [
        ("", 2, "nothing ends its searches"),
        ("--each tc=fast", 2, "tc must be"),
        ("--each drop.nodes=0", 2, "drop.nodes must be a whole number from 1, not '0'"),
        ("--each node=1", 2, "the key 'node' is unknown"),
        ("--each depth=1 option.UCI_Variant=equinox", 2, "use --variant"),
        ("--each st=1e9", 2, "up to 31536000 (a year), not '1e9'"),
        ("--depth 1 --engine @sound --sprt elo0=0 elo1=5", 2, "--sprt needs a match of two"),
        ("--each nodes=1 proto=xboard", 2, "proto=xboard has no node limit"),
        ("--depth 1 --shard 1/2", 2, "needs a --seed"),
        ("--depth 1 --shard 3/2 --seed 1", 2, "K from 1 to N"),
        ("--depth 1 --resume", 2, "--resume needs"),
        ("--depth 1 --sprt elo0=5 elo1=0", 2, "elo0 must be less"),
        ("--depth 1 --resign score=1", 2, "movecount= is missing"),
        ("--depth 1 --judge @sound depth=1", 2, "these games have none"),
        ("--depth 1 --openings file=bad.epd", 1, "bad.epd: line 2: bad FEN"),
    ] {
        folder.refuses(&format!("match --engine @sound --engine @sound {flags}"), status, cause);
    }
}
