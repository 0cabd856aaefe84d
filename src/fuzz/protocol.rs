//! The board's requests, and scripts for the line protocols. Scripts end with `quit`, which cuts every search short.

use std::sync::{Arc, LazyLock, Mutex, mpsc};

use tabiya_board::{Board, Request};
use tabiya_engine::{Control, Limits, Options};
use tabiya_protocol::{Line, Output, lines, serve};

use crate::notation::only_game;

const MOST_LINES: usize = 40;
const SMALL_HASH: &str = "setoption name Hash value 1";

static BOARD: LazyLock<Board> = LazyLock::new(|| {
    Board::new(Options { hash_mb: 1, ..Options::default() }, Limits::depth(1), &[])
});

/// A line with the route, then the body. The board answers or blames the request, and any PGN that
/// it writes can be read.
pub(super) fn board(input: &[u8]) {
    let route = input.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let (sender, events) = mpsc::channel();
    let done = Request::parse(&String::from_utf8_lossy(route), &input[route.len()..]).and_then(
        |request| {
            BOARD.answer(request, &Control::new(), |event| sender.send(event).expect("it is heard"))
        },
    );
    match done {
        Ok(()) => drop(events.try_iter().last().expect("an answer")["pgn"].as_str().map(only_game)),
        Err(error) => assert_ne!(error.code(), "internal", "{error}"),
    }
}

/// Every `go`, `place` and `isready` gets exactly one final answer.
pub(super) fn uci(input: &[u8]) {
    let script = harmless_lines(input);
    let replies = replies_to(SMALL_HASH, &script);
    let script: Vec<String> = script.iter().map(|line| from_verb(line)).collect();
    let asked = |verb: &str| count(&script, &[verb]);
    let told = |word: &str| count(&replies, &[word]);
    let searches = asked("go") - count(&script, &["go", "perft"]);
    assert!(told("bestmove") >= searches);
    assert_eq!(told("bestmove") + told("placeok") + told("placeerror"), searches + asked("place"));
    assert_eq!(told("readyok"), asked("isready"));
}

/// The line without the unknown words that UCI has an engine skip.
fn from_verb(line: &str) -> String {
    let is_in = |verbs: &str, word: &str| verbs.split(' ').any(|verb| verb == word);
    let first = line.split_whitespace().next().unwrap_or_default();
    if first.starts_with('#') || is_in("register place d eval help", first) {
        return line.to_owned();
    }
    let standard = "uci debug isready setoption ucinewgame position go stop ponderhit";
    line.split_whitespace().skip_while(|word| !is_in(standard, word)).collect::<Vec<_>>().join(" ")
}

/// Each line is a `place` command. One that is refused changes nothing.
pub(super) fn place(input: &[u8]) {
    let commands = harmless_lines(input).into_iter().map(|line| format!("place {line}"));
    let script: Vec<String> = std::iter::once("place new".to_owned())
        .chain(commands)
        .flat_map(|command| [command, "stop".to_owned(), "place fen".to_owned()])
        .collect();
    let replies = replies_to(SMALL_HASH, &script);
    let endings = ["placeok", "placeerror", "bestmove"].map(|word| count(&replies, &[word]));
    assert_eq!(endings.iter().sum::<usize>(), count(&script, &["place"]));

    let mut position = None;
    for (index, reply) in replies.iter().enumerate() {
        if reply.starts_with("placefen ") {
            position = Some(reply);
        } else if reply.starts_with("placeerror ") {
            assert_eq!(replies.get(index + 1), position);
        }
    }
}

/// Every `ping` gets its `pong`.
pub(super) fn xboard(input: &[u8]) {
    let script = [vec!["memory 1".to_owned()], harmless_lines(input)].concat();
    assert_eq!(count(&replies_to("xboard", &script), &["pong"]), count(&script, &["ping"]));
}

/// Leaves out what is meant to end the dialogue, open files, or take much time or memory.
fn harmless_lines(input: &[u8]) -> Vec<String> {
    let is_harmless = |line: &String| {
        let line = line.to_lowercase();
        let mentions = |words: &[&str]| words.iter().any(|word| line.contains(word));
        let is_large = line.matches(|c: char| c.is_ascii_digit()).count() > 1;
        let is_costly = is_large && mentions(&["hash", "threads", "memory", "cores"]);
        !is_costly && !mentions(&["quit", "bench", "path", "evalfile", "rulefile"])
    };
    lines(input).map(|line| line.text).filter(is_harmless).take(MOST_LINES).collect()
}

/// No reply may hold a control character, by which a client's text could pass for a line of ours.
fn replies_to(first: &str, script: &[String]) -> Vec<String> {
    let texts = [&[first.to_owned()], script, &["quit".to_owned()]].concat();
    let sink = Arc::new(Mutex::new(Vec::new()));
    let script = texts.into_iter().map(|text| Line { text, is_cut: false });
    serve(script, Output(sink.clone())).expect("a thread can start");
    let transcript = String::from_utf8(sink.lock().unwrap().clone()).expect("replies are text");
    assert!(!transcript.contains(|c: char| c.is_control() && c != '\n'), "{transcript:?}");
    transcript.lines().map(str::to_owned).collect()
}

/// How many lines start with these words.
fn count(lines: &[String], words: &[&str]) -> usize {
    let starts =
        |line: &&String| line.split_whitespace().take(words.len()).eq(words.iter().copied());
    lines.iter().filter(starts).count()
}
