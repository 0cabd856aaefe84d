//! Input on which other engines have shipped faults, and input that is simply bad.

use std::io::Write;
use std::process::{Command, Stdio};

use tabiya::engine::{Control, Engine, Limits};
use tabiya::notation::parse_fen;
use tabiya::rules::{Game, Variant};
use tabiya::shakmaty::{Board, CastlingMode};

use crate::client::{Client, TABIYA, count_starting, field};

const MATE_IN_ONE: &str = "position fen k7/8/1K6/8/8/8/8/7R w - - 0 1";
const MATED: &str = "position fen k6R/8/1K6/8/8/8/8/8 b - - 0 1";

#[test]
fn a_negative_clock_moves_at_once() {
    let search = Client::start().search("go wtime -50 btime 1000");
    assert_ne!(search.best_move(), "(none)");
    assert!(field(search.last_info(), "nodes").parse::<u64>().unwrap() < 3000);
}

#[test]
fn either_clock_alone_is_a_limit() {
    let mut client = Client::start();
    assert_ne!(client.search("go wtime 100").best_move(), "(none)");
    assert_ne!(client.search("go btime 100").best_move(), "(none)");
}

#[test]
fn infinite_and_ponder_hold_their_answer_even_with_nothing_to_search() {
    let mut client = Client::start();
    for (position, answer) in [(MATE_IN_ONE, "h1h8"), (MATED, "(none)")] {
        for (go, release) in
            [("infinite", "stop"), ("ponder", "stop"), ("ponder wtime 9 btime 9", "ponderhit")]
        {
            client.send(format!("{position}\ngo {go}"));
            // A search ends after its deepest iteration, and with no move as soon as it runs.
            let mut said =
                if answer == "(none)" { vec![] } else { client.read_until("info depth 128") };
            (0..100).for_each(|_| said.extend(client.ask("")));
            assert_eq!(count_starting(&said, "bestmove"), 0, "{position} {go}");
            assert_eq!(client.search(release).best_move(), answer);
        }
    }
}

#[test]
fn a_stop_while_idle_does_not_end_the_next_search() {
    let mut client = Client::start();
    client.send("stop\ngo infinite");
    assert_eq!(count_starting(&client.read_until("info depth 8"), "bestmove"), 0);
    assert_ne!(client.search("stop").best_move(), "(none)");
}

#[test]
fn commands_with_no_pause_get_one_bestmove_for_each_go() {
    let mut client = Client::start();
    client.send(format!("go ponder wtime 900\nstop\n{MATE_IN_ONE}\ngo depth 3\n").repeat(20));
    let lines = client.finish();
    assert_eq!(count_starting(&lines, "bestmove"), 40);
    assert_eq!(lines.last().unwrap(), "bestmove h1h8");
}

#[test]
fn isready_is_answered_during_a_search() {
    for go in ["go infinite", "go depth 120", "go perft 20"] {
        let mut client = Client::start();
        assert_eq!(count_starting(&client.ask(go), "bestmove"), 0);
        client.send("quit");
        client.finish();
    }
}

#[test]
fn a_fen_of_four_fields_and_an_empty_move_list_are_accepted() {
    let mut client = Client::start();
    assert_eq!(client.ask("position fen k7/8/1K6/8/8/8/8/7R w - - moves"), [""; 0]);
    assert_eq!(client.fen(), "k7/8/1K6/8/8/8/8/7R w - - 0 1");
}

#[test]
fn line_endings_spacing_and_the_case_of_option_names_make_no_difference() {
    let reply = |commands: &str| {
        let mut client = Client::start();
        let search = client.search(commands);
        (search.0.len(), search.best_move().to_owned(), client.fen())
    };
    assert_eq!(
        reply(
            "setoption  name\tuci_variant value  Equinox\r\n setoption name MULTIPV value 2\r\n\r\nposition\tstartpos  moves P@d4 \r\ngo  depth\t3\r"
        ),
        reply(
            "setoption name UCI_Variant value equinox\nsetoption name MultiPV value 2\nposition startpos moves P@d4\ngo depth 3"
        ),
    );
}

#[test]
fn history_has_no_fixed_limit() {
    let mut client = Client::start();
    let search = client.search(&format!(
        "position startpos moves {}\ngo depth 4",
        "g1f3 g8f6 f3g1 f6g8 ".repeat(2500)
    ));
    assert_ne!(search.best_move(), "(none)");
    assert!(client.fen().ends_with(" 10000 5001"));
}

#[test]
fn castling_rights_with_nothing_to_match_are_dropped() {
    let mut client = Client::start();
    assert_ne!(
        client.search("position fen 1k5r/8/8/8/8/8/8/R3K3 w KQkq - 0 1\ngo depth 4").best_move(),
        "(none)"
    );
    assert_eq!(client.fen(), "1k5r/8/8/8/8/8/8/R3K3 w Q - 0 1");
}

#[test]
fn multipv_above_the_number_of_moves_gives_only_real_lines() {
    let mut client = Client::start();
    client.set("MultiPV", "400");
    let search = client.search("position fen k7/7p/8/8/8/8/8/K7 w - - 0 1\ngo depth 2");
    let ranks: Vec<_> = search.scored_lines().map(|line| field(line, "multipv")).collect();
    assert_eq!(ranks, ["1", "2", "3", "1", "2", "3"]);
}

#[test]
fn when_stdin_closes_a_limited_search_finishes_and_an_endless_one_stops() {
    let last_words = |go: &str| {
        let mut client = Client::start();
        client.send(go);
        client.finish()
    };
    assert_eq!(count_starting(&last_words("go depth 9"), "info depth 9 "), 1);
    for go in ["go infinite", "go ponder movetime 5", "go"] {
        assert_eq!(count_starting(&last_words(go), "bestmove"), 1);
    }
}

#[test]
fn when_stdout_closes_it_exits_quietly() {
    let piped = Stdio::piped;
    let mut process =
        Command::new(TABIYA).stdin(piped()).stdout(piped()).stderr(piped()).spawn().unwrap();
    let mut input = process.stdin.take().unwrap();
    process.stdout = None;
    input.write_all(b"go infinite\n").unwrap();
    let output = process.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn a_line_over_a_megabyte_is_refused_and_the_engine_goes_on() {
    let mut client = Client::start();
    let reply =
        client.ask(&format!("position startpos moves {}", "g1f3 g8f6 f3g1 f6g8 ".repeat(60_000)));
    assert_eq!(reply, ["info string error: 'position': the line is over 1 MB"]);
    assert_eq!(client.search("go depth 1").best_move(), "(none)");
    assert_eq!(client.search(&format!("{MATE_IN_ONE}\ngo depth 2")).best_move(), "h1h8");
}

#[test]
fn a_hash_that_cannot_be_allocated_is_refused_and_the_engine_goes_on() {
    let mut client = Client::start();
    let reply = client.ask("setoption name Hash value 33554432");
    assert!(reply[0].starts_with("info string error: cannot allocate 33554432 MB"), "{reply:?}");
    assert_eq!(client.search(&format!("{MATE_IN_ONE}\ngo depth 2")).best_move(), "h1h8");
}

#[test]
fn a_bad_command_names_its_token_and_changes_nothing() {
    let mut client = Client::playing("equinox");
    client.place("e4");
    let before = client.fen();
    for (command, token) in [
        ("frobnicate", "'frobnicate'"),
        ("setoption name Hash value lots", "'lots'"),
        ("setoption name Threads value 0", "'0'"),
        ("setoption name Nonsense value 1", "'Nonsense'"),
        ("setoption name UCI_Variant value shogi", "'shogi'"),
        ("setoption name EvalFile value missing.tnn", "'missing.tnn'"),
        ("go perft deep", "'deep'"),
        ("position startpos moves P@d4 P@d5 P@d3", "2. 'P@d3' (doubled-pawn)"),
        ("position fen 8/8 w", "eight ranks"),
        ("position sideways", "'sideways'"),
    ] {
        let reply = client.ask(command);
        assert!(
            reply.len() == 1
                && reply[0].starts_with("info string error: ")
                && reply[0].contains(token),
            "{reply:?}"
        );
        assert_eq!(client.fen(), before);
    }
}

#[test]
fn a_refused_go_still_gets_its_bestmove() {
    let mut client = Client::start();
    for go in [
        "go depth many",
        "go sideways",
        "go depth 1 searchmoves e2e5",
        "position startpos moves e2e5\ngo depth 1",
    ] {
        let search = client.search(go);
        assert!(search.0[0].starts_with("info string error: "), "{search:?}");
        assert_eq!(search.best_move(), "(none)");
    }
}

#[test]
fn an_unknown_word_beside_a_limit_is_skipped() {
    let mut client = Client::start();
    let search = client.search(&format!("{MATE_IN_ONE}\ngo byoyomi 5 depth 2"));
    assert_eq!(search.0[0], "info string warning: go: unknown limit 'byoyomi'");
    assert_eq!(search.best_move(), "h1h8");
}

#[test]
fn bytes_that_are_not_utf_8_are_survived() {
    let mut client = Client::start();
    client.send(b"setoption name Jos\xe9\0\xff value 1");
    assert!(client.ask("")[0].contains("Jos\u{e9}"));
}

#[test]
fn random_command_sequences_get_exactly_one_bestmove_for_each_go() {
    const COMMANDS: [&str; 24] = [
        "go depth 2",
        "go nodes 300",
        "go infinite",
        "go ponder wtime 20 btime 20",
        "go movetime 1",
        "go mate 1 depth 3",
        "go depth",
        "stop",
        "stop",
        "ponderhit",
        "isready",
        "ucinewgame",
        "position startpos",
        "position startpos moves N@b1",
        MATED,
        "setoption name Threads value 2",
        "setoption name Threads value 1",
        "setoption name MultiPV value 3",
        "place new equinox",
        "place new placement",
        "place Nb1",
        "place undo",
        "place auto depth 1",
        "d",
    ];
    for seed in 0..6 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let script: Vec<String> =
            (0..150).map(|_| rng.choice(COMMANDS).unwrap().to_owned()).collect();
        let mut client = Client::start();
        client.send(script.join("\n"));
        let lines = client.finish();
        assert_eq!(
            count_starting(&lines, "bestmove"),
            count_starting(&script, "go"),
            "seed {seed}"
        );
        assert_eq!(
            count_starting(&lines, "readyok"),
            count_starting(&script, "isready"),
            "seed {seed}"
        );
        let endings = count_starting(&lines, "placeok") + count_starting(&lines, "placeerror");
        assert_eq!(endings, count_starting(&script, "place"), "seed {seed}");
    }
}

#[test]
fn nothing_is_counted_or_scored_for_a_refused_position() {
    let mut client = Client::start();
    let refusal = client.ask("position startpos moves e2e4 0000");
    assert!(refusal[0].contains("a null move"), "{refusal:?}");
    for command in ["go perft 1", "eval"] {
        let expected = "info string error: the last position was refused: send another";
        assert_eq!(client.ask(command), [expected]);
    }
}

#[test]
fn unknown_words_before_a_command_are_skipped() {
    let mut client = Client::start();
    assert_eq!(client.ask("joho debug on"), [""; 0]);
    assert!(client.search("a b go depth 1").0[0].starts_with("info string searching"));
    assert_eq!(client.ask("joho on"), ["info string error: unknown command 'joho': try help"]);
}

#[test]
fn any_position_with_at_most_sixteen_men_a_side_is_played() {
    let mut client = Client::start();
    for (fen, moves) in [
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNN w - - 0 1", 21),
        ("k7/8/8/8/8/PPPPPPP1/PPPPPPPP/K7 w - - 0 1", 10),
        // Three checks, and a check that en passant would leave standing.
        ("k7/8/8/8/8/3n1n2/8/r3K3 w - - 0 1", 1),
        ("k7/8/8/3pP3/8/5n2/8/4K3 w - d6 0 1", 4),
    ] {
        client.send(format!("position fen {fen}\ngo perft 1"));
        let total = client.read_until("Nodes searched").pop().unwrap();
        assert_eq!(total, format!("Nodes searched: {moves}"), "{fen}");
        assert_ne!(client.search("go depth 4").best_move(), "(none)", "{fen}");
    }
    let overflowing = "position fen kBQQQQQQ/BR5Q/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w - -";
    assert!(client.ask(overflowing)[0].ends_with("a side has more than 16 men"));
}

/// Climbs to the most moves that a king and fifteen queens have, searching on the way.
#[test]
fn the_busiest_positions_fit_the_move_lists() {
    let (mut rng, mut engine) = (fastrand::Rng::with_seed(1), Engine::new());
    let mut board: Board = "kn6/pp6/8/8/8/8/QQQQQQQQ/KQQQQQQQ".parse().unwrap();
    let mut most = 0;
    for _ in 0..20_000 {
        let (mut next, to) = (board.clone(), rng.choice(!board.occupied()).unwrap());
        let man = next.remove_piece_at(rng.choice(board.white()).unwrap()).unwrap();
        next.set_piece_at(to, man);
        let fen = format!("{next} w");
        let Ok(start) = parse_fen(Variant::Chess, &fen, CastlingMode::Standard) else { continue };
        let count = start.legal_moves().len();
        if count > most {
            let game = Game::from_position(Variant::Chess, start);
            let report = engine.search(&game, &Limits::nodes(2000), &Control::new(), |_| {});
            assert!(report.best_move().is_some(), "{fen}");
        }
        if count >= most {
            (board, most) = (next, count);
        }
    }
    assert!(most > 218, "no game of chess has more than 218, and this reached {most}");
}
