//! A line from the client as a typed command.

use shakmaty::Role;
use tabiya_rules::notation::names;

use super::go::{Go, is_keyword};
use crate::engine_thread::JobControl;
use crate::error::{Error, PlaceError};
use crate::stdio::Line;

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

pub const HELP: &str = "\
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

/// A FEN, if the game does not start where its variant does, and the moves from there.
pub type Start = (Option<String>, String);

/// The commands that can be refused keep their place in the order, and their own way to say so.
pub enum Command {
    Uci,
    Debug(bool),
    IsReady,
    /// Its name and value.
    SetOption(String, String),
    NewGame,
    Position(Result<Start, Error>),
    Go(Result<Box<Go>, Error>),
    Perft(u32, JobControl),
    Bench(Option<u32>, JobControl),
    Place(Result<Place, PlaceError>),
    Show,
    Eval,
    Help,
    Stop,
    PonderHit,
    Quit,
    Invalid(Error),
}

impl Command {
    /// `None` for a line that asks for nothing.
    pub fn parse(line: &Line) -> Option<Self> {
        let (verb, rest) = split_word(&line.text);
        if matches!(verb, "" | "register") || verb.starts_with('#') {
            return None;
        }
        let command = Self::of(verb, rest).or_else(|| {
            let verb = rest.split_whitespace().find(|word| STANDARD_VERBS.contains(word))?;
            Self::of(verb, split_at_word(rest, verb).1?)
        });
        let command = command.unwrap_or_else(|| Self::Invalid(Error::UnknownCommand(verb.into())));
        Some(if line.is_cut { command.refused(Error::TooLong(verb.into())) } else { command })
    }

    fn of(verb: &str, rest: &str) -> Option<Self> {
        Some(match verb {
            "uci" => Self::Uci,
            "debug" => match rest {
                "on" | "off" => Self::Debug(rest == "on"),
                _ => Self::Invalid(Error::bad_value("debug", "on or off", rest)),
            },
            "isready" => Self::IsReady,
            "setoption" => set_option(rest),
            "ucinewgame" => Self::NewGame,
            "position" => Self::Position(position(rest)),
            "go" => match split_word(rest) {
                ("perft", depth) => depth_of("go perft", depth, MAX_PERFT_DEPTH)
                    .map_or_else(Self::Invalid, |depth| Self::Perft(depth, JobControl::bounded())),
                _ => Self::Go(Go::parse_leniently(rest).map(Box::new)),
            },
            "bench" => (!rest.is_empty())
                .then(|| depth_of("bench", rest, 99))
                .transpose()
                .map_or_else(Self::Invalid, |depth| Self::Bench(depth, JobControl::bounded())),
            "place" => Self::Place(Place::parse(rest)),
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
    pub fn refused(self, cause: Error) -> Self {
        match self {
            Self::Position(_) => Self::Position(Err(cause)),
            Self::Go(_) => Self::Go(Err(cause)),
            Self::Place(_) => Self::Place(Err(PlaceError::new("syntax", cause))),
            _ => Self::Invalid(cause),
        }
    }

    pub fn job(&self) -> Option<&JobControl> {
        match self {
            Self::Go(Ok(go)) => Some(&go.job),
            Self::Perft(_, job) | Self::Bench(_, job) => Some(job),
            Self::Place(Ok(command)) => command.job(),
            _ => None,
        }
    }

    /// Whether it is answered during a search with no limit, if only with a refusal.
    pub fn is_prompt(&self) -> bool {
        matches!(self, Self::Place(_)) || self.only_looks()
    }

    /// Whether it leaves the game, the options and the engine alone.
    pub fn only_looks(&self) -> bool {
        match self {
            Self::Place(command) => command.as_ref().map_or(true, Place::only_looks),
            _ => matches!(self, Self::Uci | Self::Show | Self::Help | Self::Invalid(_)),
        }
    }
}

fn set_option(text: &str) -> Command {
    let ("name", rest) = split_word(text) else {
        return Command::Invalid(Error::Malformed(
            "setoption",
            text.into(),
            "name NAME value VALUE",
        ));
    };
    // Spaces inside the value are kept: it may be a path.
    let (name, value) = split_at_word(rest, "value");
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    Command::SetOption(name, value.unwrap_or_default().to_owned())
}

fn position(text: &str) -> Result<Start, Error> {
    let (start, moves) = split_at_word(text, "moves");
    let fen = match split_word(start) {
        ("startpos", "") => None,
        ("fen", fen) => Some(fen.to_owned()),
        _ => {
            return Err(Error::Malformed(
                "position",
                start.into(),
                "startpos or fen FEN, then moves",
            ));
        }
    };
    Ok((fen, moves.unwrap_or_default().to_owned()))
}

fn depth_of(command: &str, text: &str, deepest: u32) -> Result<u32, Error> {
    let depth = text.parse().ok().filter(|&depth| depth <= deepest);
    depth.ok_or_else(|| Error::bad_value(command, format_args!("a depth up to {deepest}"), text))
}

const AUTO_MILLISECONDS: u64 = 100;
const RANK_MILLISECONDS: u64 = 500;

pub enum Place {
    /// The name is looked up when its turn comes, since a rule file may be loaded before then.
    New(Option<String>),
    Drops(String),
    Undo(usize),
    List(Option<Role>),
    Fen,
    Show,
    Go(Box<Go>),
    Auto(Box<Go>),
    /// The pieces and drops to rank, or none for all.
    Rank(Vec<String>, Box<Go>),
}

impl Place {
    fn parse(text: &str) -> Result<Self, PlaceError> {
        let (verb, rest) = split_word(text);
        let syntax = |cause| PlaceError::new("syntax", cause);
        let expected = |what| syntax(Error::bad_value(format_args!("place {verb}"), what, rest));
        let limits = |text| Go::parse(text).map_err(syntax);
        Ok(match (verb, rest) {
            ("", _) => {
                return Err(PlaceError::new(
                    "syntax",
                    "place needs a drop or a subcommand: try help",
                ));
            }
            ("new", "") => Self::New(None),
            ("new", name) => Self::New(Some(name.to_owned())),
            ("undo", "") => Self::Undo(1),
            ("undo", count) => {
                Self::Undo(count.parse().map_err(|_| expected("a number of drops"))?)
            }
            ("list", "") => Self::List(None),
            ("list", piece) => Self::List(Some(
                names::parse_role(piece).ok_or_else(|| expected("a piece such as N"))?,
            )),
            ("fen", "") => Self::Fen,
            ("show", "") => Self::Show,
            ("fen" | "show", _) => return Err(expected("nothing more")),
            ("go", _) => Self::Go(limits(rest)?.into()),
            ("auto", _) => Self::Auto(limits(rest)?.or_movetime(AUTO_MILLISECONDS).into()),
            ("rank", mut rest) => {
                let mut subjects = Vec::new();
                while let (word, after) = split_word(rest)
                    && !word.is_empty()
                    && !is_keyword(word)
                {
                    subjects.push(word.to_owned());
                    rest = after;
                }
                Self::Rank(subjects, limits(rest)?.or_movetime(RANK_MILLISECONDS).into())
            }
            _ => Self::Drops(text.to_owned()),
        })
    }

    fn job(&self) -> Option<&JobControl> {
        match self {
            Self::Go(go) | Self::Auto(go) | Self::Rank(_, go) => Some(&go.job),
            _ => None,
        }
    }

    pub fn only_looks(&self) -> bool {
        matches!(self, Self::List(_) | Self::Fen | Self::Show)
    }
}

/// The first word, and what follows it.
fn split_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The text before a keyword, and after it if it is there.
fn split_at_word<'a>(text: &'a str, keyword: &str) -> (&'a str, Option<&'a str>) {
    let mut rest = text;
    while !rest.is_empty() {
        let (word, after) = split_word(rest);
        if word == keyword {
            return (text[..text.len() - rest.len()].trim_end(), Some(after));
        }
        rest = after;
    }
    (text, None)
}
