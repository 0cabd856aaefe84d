//! A UCI engine that answers at once, and misbehaves on request.
//!
//! It is this test binary, run again with one test selected, so it exists wherever the tests do.
//! It copies what it is sent to stderr.

use std::fs::{self, File};
use std::io::{self, Write};
use std::process::{self, Command};
use std::time::Duration;
use std::{env, thread};

use tabiya::notation::{parse_fen, parse_uci, uci};
use tabiya::rules::{Position, Variant};
use tabiya::shakmaty::CastlingMode;

const MARKER: &str = "stand-in=";
/// The search, counted from the start of the process, at which it misbehaves.
const BAD_SEARCH: u32 = 3;

fn arguments(behaviour: &str) -> [String; 5] {
    let test = "stand_in::the_stand_in_moves_legally";
    [test, "--exact", "--nocapture", "--quiet", &format!("{MARKER}{behaviour}")].map(str::to_owned)
}

/// The keys that run it. After `placer:` they make it a placer.
pub fn keys(behaviour: &str) -> Vec<String> {
    let (command, prefix) =
        if behaviour.starts_with("placer:") { ("placer", "placer.") } else { ("cmd", "") };
    let arguments = arguments(behaviour.trim_start_matches("placer:"));
    let command = format!("{command}={}", env::current_exe().unwrap().display());
    [command].into_iter().chain(arguments.map(|word| format!("{prefix}arg={word}"))).collect()
}

#[derive(Default)]
struct StandIn {
    behaviour: String,
    variant: Variant,
    is_chess960: bool,
    has_loaded_variants: bool,
    signals_on_quit: bool,
    position: Option<Position>,
    seed: usize,
    searches: u32,
    /// The answer to `go ponder`, held until `ponderhit` or `stop`.
    held: Option<String>,
}

impl StandIn {
    fn answer(&mut self, line: &str) -> Option<String> {
        let words: Vec<&str> = line.split(' ').collect();
        match words[..] {
            ["uci"] if self.behaviour != "mute" => return Some(self.identity()),
            ["isready"] => return Some("readyok".to_owned()),
            ["setoption", _, "UCI_Variant", _, name] => self.variant = name.parse().unwrap(),
            ["setoption", _, "UCI_Chess960", _, value] => self.is_chess960 = value == "true",
            ["setoption", _, "VariantPath", ..] => self.has_loaded_variants = true,
            ["setoption", _, "Seed", _, seed] => self.seed = seed.parse().unwrap(),
            ["position", ..] => self.position = Some(self.position_of(line)),
            ["go", "ponder", ..] => self.held = Some(self.search()),
            ["go", ..] => return Some(self.search()),
            ["stop"] if self.behaviour == "deaf" => {}
            ["ponderhit" | "stop"] => return self.held.take(),
            ["signal-on-quit"] => self.signals_on_quit = true,
            #[cfg(unix)]
            ["quit"] if self.signals_on_quit => {
                signal_referee("").wait().unwrap();
                process::exit(0)
            }
            ["quit"] => process::exit(0),
            _ => {}
        }
        None
    }

    fn identity(&self) -> String {
        let variants = match self.behaviour.as_str() {
            "fairy" | "stumped" if self.has_loaded_variants => " var equinox",
            "fairy" | "stumped" | "chess" => "",
            _ => " var randomopening var equinox var equinox-g1 var placement",
        };
        let ponder = match self.behaviour.as_str() {
            "chess" => "",
            _ => "option name Ponder type check default false\n",
        };
        format!(
            "\nid name {}\n\
            option name UCI_Variant type combo default chess var chess{variants}\n\
            option name UCI_Chess960 type check default false\n\
            option name VariantPath type string default <empty>\n\
            option name Seed type spin default 0 min 0 max 2147483647\n{ponder}uciok",
            self.behaviour
        )
    }

    fn castling(&self) -> CastlingMode {
        CastlingMode::from_chess960(self.is_chess960)
    }

    fn position_of(&self, line: &str) -> Position {
        let (start, moves) = line.split_once(" moves ").unwrap_or((line, ""));
        let start = match start.strip_prefix("position fen ") {
            Some(fen) => parse_fen(self.variant, fen, self.castling()).unwrap(),
            None => Position::start(self.variant),
        };
        moves.split_whitespace().fold(start, |at, mv| at.play(parse_uci(&at, mv).unwrap()).unwrap())
    }

    fn search(&mut self) -> String {
        self.searches += 1;
        let position = self.position.as_ref().unwrap();
        let is_asked_again = self.behaviour == "stumped" && self.searches == BAD_SEARCH + 1;
        if (self.searches == BAD_SEARCH || is_asked_again)
            && let Some(answer) = misbehave(&self.behaviour)
        {
            return answer.to_owned();
        }
        let choose = |at: &Position, seed: usize| {
            let moves = at.legal_moves();
            moves.get((seed + 7 * at.move_number() as usize) % moves.len().max(1)).copied()
        };
        let best = choose(position, self.seed).unwrap();
        // It expects the opponent to have the seed 2, which is the only way to be right.
        let reply = choose(&position.play(best).unwrap(), 2);
        let ponder = reply.map(|mv| format!(" ponder {}", uci(mv, self.castling())));
        let score = self.behaviour.strip_prefix("score").unwrap_or("0");
        let best = uci(best, self.castling());
        let bound = match self.behaviour.as_str() {
            "bounded" => "info depth 2 score cp -900 upperbound\ninfo multipv 2 score cp -900\n",
            _ => "",
        };
        format!(
            "info depth 1 score cp {score}\n{bound}bestmove {best}{}",
            ponder.unwrap_or_default()
        )
    }
}

fn misbehave(behaviour: &str) -> Option<&'static str> {
    match behaviour {
        "crash" => process::exit(3),
        "hang" => linger(),
        "flood" => pour("info string more\n"),
        "endless-line" => pour("more"),
        "illegal" => Some("bestmove K@a9"),
        "stumped" => Some("bestmove (none)"),
        #[cfg(unix)]
        "shutdown" => {
            // The read ends when this process does.
            let _shell = signal_referee("read -r _;");
            process::exit(3)
        }
        "terminal" => {
            let typed = fs::read("/dev/tty");
            fs::write("typed", format!("{typed:?}")).unwrap();
            None
        }
        "freeze" => {
            Command::new("sh").args(["-c", "kill -s STOP 0"]).status().unwrap();
            None
        }
        "parent" => {
            let _lock = hold_lock();
            let mut child = Command::new(env::current_exe().unwrap());
            child.args(arguments("child")).status().unwrap();
            linger()
        }
        _ => None,
    }
}

/// A shell that runs these commands, and then sends the referee SIGTERM.
#[cfg(unix)]
fn signal_referee(first: &str) -> process::Child {
    let script = format!("{first} kill -s TERM {}", std::os::unix::process::parent_id());
    let mut shell = Command::new("sh");
    shell.args(["-c", &script]).stdin(process::Stdio::piped()).stdout(process::Stdio::null());
    shell.spawn().unwrap()
}

fn linger() -> ! {
    thread::sleep(Duration::from_mins(2));
    process::exit(1)
}

fn pour(text: &str) -> ! {
    while io::stdout().write_all(text.repeat(1000).as_bytes()).is_ok() {}
    process::exit(1)
}

/// The system lets go of the lock when the process dies, and not before.
fn hold_lock() -> File {
    let file = File::options().read(true).append(true).create(true).open("alive").unwrap();
    file.lock_shared().unwrap();
    file
}

fn serve(behaviour: String) -> ! {
    if behaviour == "child" {
        let _lock = hold_lock();
        println!("\nthe child is running");
        linger();
    }
    let is_first = |event: &str| fs::create_dir(event).is_ok();
    let fails_to_start = match behaviour.as_str() {
        "starts-once" => !is_first("start"),
        "fails-once" => !is_first("start") && is_first("failure"),
        _ => false,
    };
    if fails_to_start {
        process::exit(3);
    }
    let mut stand_in = StandIn { behaviour, ..StandIn::default() };
    for line in io::stdin().lines().map_while(Result::ok) {
        io::stderr().write_all(format!("{line}\n").as_bytes()).unwrap();
        if let Some(answer) = stand_in.answer(&line) {
            println!("{answer}");
        }
    }
    process::exit(0)
}

#[test]
fn the_stand_in_moves_legally() {
    if let Some(behaviour) = env::args().find_map(|it| it.strip_prefix(MARKER).map(str::to_owned)) {
        serve(behaviour);
    }
    let mut stand_in = StandIn::default();
    stand_in.answer("position startpos");
    let answer = stand_in.answer("go").unwrap();
    let best = answer.split_whitespace().skip_while(|&word| word != "bestmove").nth(1).unwrap();
    assert!(parse_uci(&Position::start(Variant::Chess), best).is_ok(), "{answer}");
}
