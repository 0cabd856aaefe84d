//! A line from the client as a typed command.

pub(super) mod go;
pub(super) mod place;
mod words;

use tabiya_rules::notation::names::quoted;

use super::job::Ticket;
use crate::input::{Line, MAX_LINE_BYTES};
use go::Go;
use place::Refusal;
use words::{split_at_word, split_word};

/// The deepest `go perft`: far more than could finish, and far less than would fill the stack.
const MAX_PERFT_DEPTH: u32 = 32;

/// The standard has an unknown word skipped, and the rest of its line read for one of these.
const STANDARD_VERBS: [&str; 10] = [
    "uci",
    "debug",
    "isready",
    "setoption",
    "ucinewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
];

pub(super) const HELP: &str = "\
Tabiya plays chess and games that start on an empty board. It speaks UCI, and also:
  d                     show the position
  eval                  the static evaluation
  bench [DEPTH]         fixed searches over both phases
  go perft N            count the legal lines of N plies
  place new [VARIANT]   start randomopening, equinox, equinox-g1 or placement
  place DROP...         make drops, such as N@f3, Nf3 or 1. e4 Nc6
  place undo [N]        take drops back
  place list [PIECE]    the legal drops
  place fen             the position as a FEN
  place show            the board, hands and quotas
  place go LIMITS       find the best drop, as go does
  place auto [LIMITS]   let the engine make every remaining drop
  place rank [PIECE] [LIMITS]   score every legal drop
  stop, quit            end a search, or the program
Run `tabiya --help` in a shell for matches, analysis and a board in the browser.";

/// The commands that can be refused keep their place in the order, and their own way to say so.
pub(super) enum Command {
    Uci,
    Debug(bool),
    IsReady,
    SetOption {
        name: String,
        value: String,
    },
    NewGame,
    /// A start FEN, if not the variant's own, and the moves.
    Position(Result<(Option<String>, String), String>),
    Go(Result<Box<Go>, String>),
    Perft(u32, Ticket),
    Bench(Option<u32>, Ticket),
    Place(Result<place::Command, Refusal>),
    Show,
    Eval,
    Help,
    Stop,
    PonderHit,
    Quit,
    Invalid(String),
}

impl Command {
    /// `None` for a line that asks for nothing.
    pub(super) fn parse(line: &Line) -> Option<Self> {
        let (verb, rest) = split_word(&line.text);
        if matches!(verb, "" | "register") || verb.starts_with('#') {
            return None;
        }
        let command = Self::of(verb, rest).or_else(|| {
            let verb = rest.split_whitespace().find(|word| STANDARD_VERBS.contains(word))?;
            Self::of(verb, split_at_word(rest, verb).1?)
        });
        let unknown = || Self::Invalid(format!("unknown command {}: try help", quoted(verb)));
        let command = command.unwrap_or_else(unknown);
        let too_long = || format!("{}: the line is over {} MB", quoted(verb), MAX_LINE_BYTES >> 20);
        Some(if line.is_cut { command.refused(too_long()) } else { command })
    }

    fn of(verb: &str, rest: &str) -> Option<Self> {
        Some(match verb {
            "uci" => Self::Uci,
            "debug" => match rest {
                "on" | "off" => Self::Debug(rest == "on"),
                _ => Self::Invalid(format!("debug takes on or off, not {}", quoted(rest))),
            },
            "isready" => Self::IsReady,
            "setoption" => set_option(rest),
            "ucinewgame" => Self::NewGame,
            "position" => Self::Position(position(rest)),
            "go" => match split_word(rest) {
                ("perft", depth) => depth_of("go perft", depth, MAX_PERFT_DEPTH)
                    .map_or_else(Self::Invalid, |depth| Self::Perft(depth, Ticket::bounded())),
                _ => Self::Go(Go::parse_leniently(rest).map(Box::new)),
            },
            "bench" => (!rest.is_empty())
                .then(|| depth_of("bench", rest, 99))
                .transpose()
                .map_or_else(Self::Invalid, |depth| Self::Bench(depth, Ticket::bounded())),
            "place" => Self::Place(place::Command::parse(rest)),
            "d" => Self::Show,
            "eval" => Self::Eval,
            "help" => Self::Help,
            "stop" => Self::Stop,
            "ponderhit" => Self::PonderHit,
            "quit" => Self::Quit,
            _ => return None,
        })
    }

    /// The same kind of command, failed for this reason.
    pub(super) fn refused(self, cause: String) -> Self {
        match self {
            Self::Position(_) => Self::Position(Err(cause)),
            Self::Go(_) => Self::Go(Err(cause)),
            Self::Place(_) => Self::Place(Err(Refusal::new("syntax", cause))),
            _ => Self::Invalid(cause),
        }
    }

    pub(super) fn ticket(&self) -> Option<&Ticket> {
        match self {
            Self::Go(Ok(go)) => Some(&go.ticket),
            Self::Perft(_, ticket) | Self::Bench(_, ticket) => Some(ticket),
            Self::Place(Ok(command)) => command.ticket(),
            _ => None,
        }
    }

    /// Whether it is answered during a search with no limit, if only with a refusal.
    pub(super) fn is_prompt(&self) -> bool {
        matches!(self, Self::Place(_)) || self.only_looks()
    }

    /// Whether it leaves the game, the options and the engine alone.
    pub(super) fn only_looks(&self) -> bool {
        match self {
            Self::Place(command) => command.as_ref().map_or(true, place::Command::only_looks),
            _ => matches!(self, Self::Uci | Self::Show | Self::Help | Self::Invalid(_)),
        }
    }
}

fn set_option(text: &str) -> Command {
    let ("name", rest) = split_word(text) else {
        return Command::Invalid(format!(
            "setoption {}: expected name NAME value VALUE",
            quoted(text)
        ));
    };
    // Spaces inside the value are kept: it may be a path.
    let (name, value) = split_at_word(rest, "value");
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    Command::SetOption { name, value: value.unwrap_or_default().to_owned() }
}

fn position(text: &str) -> Result<(Option<String>, String), String> {
    let (start, moves) = split_at_word(text, "moves");
    let fen = match split_word(start) {
        ("startpos", "") => None,
        ("fen", fen) => Some(fen.to_owned()),
        _ => {
            return Err(format!(
                "position {}: expected startpos or fen FEN, then moves",
                quoted(start)
            ));
        }
    };
    Ok((fen, moves.unwrap_or_default().to_owned()))
}

fn depth_of(command: &str, text: &str, deepest: u32) -> Result<u32, String> {
    let depth = text.parse().ok().filter(|&depth| depth <= deepest);
    depth.ok_or_else(|| format!("{command} takes a depth up to {deepest}, not {}", quoted(text)))
}
