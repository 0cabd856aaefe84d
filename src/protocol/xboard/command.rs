//! What the client can say.

use std::time::Duration;

use tabiya_rules::notation::names::excerpt;

use super::clock::{self, TimeControl};
use super::replies::Lifted;
use crate::stdio::Line;

/// Room for any FEN or path.
const LONGEST_LINE: usize = 8192;

#[derive(Debug)]
pub enum Command {
    Protover,
    New,
    Variant(String),
    SetBoard(String),
    Move(String),
    /// One word that is no command, and so may be a move.
    Word(String),
    Undo(usize),
    Force,
    Go,
    PlayOther,
    MoveNow,
    Analyze,
    Status,
    /// Takes a move, or `all`, out of the analysis or, if false, back in.
    Exclude(String, bool),
    Hint,
    Draw,
    Ping(String),
    Lift(Lifted),
    Post(bool),
    Ponder(bool),
    Random,
    TimeControl(TimeControl),
    Depth(u32),
    Time(Duration),
    /// An option's name and value.
    Set(String, String),
    Ignored,
    /// The reply to a line that made no sense.
    Error(String),
    Quit,
    InputClosed,
}

impl Command {
    pub fn parse(line: &Line) -> Self {
        let error = |kind: &str| Self::Error(format!("Error ({kind}): {}", excerpt(&line.text)));
        if line.text.len() > LONGEST_LINE {
            return error("line too long");
        }
        let (word, rest) = line.text.split_once(char::is_whitespace).unwrap_or((&line.text, ""));
        let rest = rest.trim();
        let set = |name: &str, value: &str| Self::Set(name.into(), value.into());
        let checked = |command: Option<Self>| command.unwrap_or_else(|| error("bad parameters"));
        match word {
            "protover" => Self::Protover,
            "new" => Self::New,
            "variant" => Self::Variant(rest.into()),
            "setboard" => Self::SetBoard(rest.into()),
            "usermove" => Self::Move(rest.into()),
            "undo" => Self::Undo(1),
            "remove" => Self::Undo(2),
            // Each of these leaves the engine with no side to play and nothing to analyse.
            "force" | "result" | "exit" => Self::Force,
            "go" => Self::Go,
            "playother" => Self::PlayOther,
            "?" => Self::MoveNow,
            "analyze" => Self::Analyze,
            "." => Self::Status,
            "exclude" | "include" => Self::Exclude(rest.into(), word == "exclude"),
            "hint" => Self::Hint,
            "draw" => Self::Draw,
            "ping" => Self::Ping(excerpt(rest)),
            "lift" => Lifted::parse(rest).map_or(Self::Ignored, Self::Lift),
            "post" | "nopost" => Self::Post(word == "post"),
            "hard" | "easy" => Self::Ponder(word == "hard"),
            "random" => Self::Random,
            "level" => checked(TimeControl::parse_level(rest).map(Self::TimeControl)),
            "st" => checked(clock::seconds(rest).map(TimeControl::PerMove).map(Self::TimeControl)),
            "sd" => checked(rest.parse().ok().filter(|&plies| plies > 0).map(Self::Depth)),
            "time" => checked(centiseconds(rest).map(Self::Time)),
            "memory" | "cores" => set(word, rest),
            "egtpath" => checked(rest.strip_prefix("syzygy").map(|path| set(word, path.trim()))),
            "option" => checked(rest.split_once('=').map(|(name, value)| set(name, value))),
            "quit" => Self::Quit,
            "" | "xboard" | "accepted" | "rejected" | "otim" | "name" | "rating" | "ics"
            | "computer" | "put" | "hover" | "bk" => Self::Ignored,
            _ if rest.is_empty() => Self::Word(word.into()),
            _ => error("unknown command"),
        }
    }
}

/// A clock may have gone below zero.
fn centiseconds(text: &str) -> Option<Duration> {
    let count: i32 = text.parse().ok()?;
    Some(Duration::from_millis(count.max(0) as u64 * 10))
}
