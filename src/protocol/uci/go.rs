//! The limits of `go`, which `place go`, `place auto` and `place rank` share.

use std::num::IntErrorKind;
use std::time::Duration;

use shakmaty::ByColor;
use tabiya_engine::{Clock, Control, Limits};
use tabiya_rules::Position;
use tabiya_rules::notation::names::quoted;
use tabiya_rules::notation::{self, MoveError};

use crate::engine_thread::JobControl;
use crate::error::Error;

const KEYWORDS: [&str; 12] = [
    "searchmoves",
    "ponder",
    "wtime",
    "btime",
    "winc",
    "binc",
    "movestogo",
    "depth",
    "nodes",
    "mate",
    "movetime",
    "infinite",
];

pub fn is_keyword(word: &str) -> bool {
    KEYWORDS.contains(&word)
}

#[derive(Default)]
pub struct Go {
    pub job: JobControl,
    /// Those that do not depend on the position.
    limits: Limits,
    times: ByColor<Option<Duration>>,
    increments: ByColor<Duration>,
    moves_to_control: Option<u32>,
    search_moves: Vec<String>,
    /// About the first word that was skipped.
    pub skipped: Option<Error>,
}

impl Go {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let mut go = Self::parse_leniently(text)?;
        go.skipped.take().map_or(Ok(go), Err)
    }

    /// Skips unknown words, as UCI asks, unless one of them may have been the only limit.
    pub fn parse_leniently(text: &str) -> Result<Self, Error> {
        let mut go = Self::default();
        let mut words = text.split_whitespace().peekable();
        while let Some(word) = words.next() {
            match word {
                "ponder" => go.job.control = Control::pondering(),
                "infinite" => go.job.is_infinite = true,
                "searchmoves" => {
                    let moves = std::iter::from_fn(|| words.next_if(|word| !is_keyword(word)));
                    // python-chess writes an empty list as the null move.
                    go.search_moves.extend(moves.filter(|&mv| mv != "0000").map(str::to_owned));
                }
                _ if is_keyword(word) => go.set(word, number(word, words.next())?),
                _ => go.skipped = go.skipped.or(Some(Error::Unknown("limit", word.into()))),
            }
        }
        if go.job.is_infinite {
            (go.limits.movetime, go.times) = (None, ByColor::default());
        }
        go.job.is_bounded = go.limits.is_bounded() || go.times.iter().any(Option::is_some);
        let has_limit = go.job.is_bounded || go.job.is_infinite;
        go.skipped.take_if(|_| !has_limit).map_or(Ok(go), Err)
    }

    fn set(&mut self, keyword: &str, number: u64) {
        let (time, count) =
            (Duration::from_millis(number), u32::try_from(number).unwrap_or(u32::MAX));
        match keyword {
            "wtime" => self.times.white = Some(time),
            "btime" => self.times.black = Some(time),
            "winc" => self.increments.white = time,
            "binc" => self.increments.black = time,
            "movestogo" => self.moves_to_control = Some(count).filter(|&moves| moves > 0),
            "depth" => self.limits.depth = Some(count),
            "nodes" => self.limits.nodes = Some(number),
            "mate" => self.limits.mate = Some(count),
            _ => self.limits.movetime = Some(time),
        }
    }

    /// Gives a search that was told nothing about when to end this much time.
    pub fn or_movetime(mut self, milliseconds: u64) -> Self {
        if !self.job.is_bounded && !self.job.is_infinite {
            self.limits.movetime = Some(Duration::from_millis(milliseconds));
            self.job.is_bounded = true;
        }
        self
    }

    /// The limits for the side to move, without `searchmoves`.
    pub fn limits(&self, position: &Position) -> Limits {
        let turn = position.turn();
        // Told only the opponent's time, it is safer to move by that than to think for ever.
        let clock = self.times[turn].or(self.times[!turn]).map(|remaining| Clock {
            remaining,
            increment: self.increments[turn],
            moves_to_go: self.moves_to_control,
        });
        Limits { clock, ..self.limits.clone() }
    }

    /// The limits with `searchmoves`, or the first of those that is not legal.
    pub fn limits_with_moves(&self, position: &Position) -> Result<Limits, (String, MoveError)> {
        let parse = |token: &String| {
            notation::parse_uci(position, token).map_err(|cause| (quoted(token), cause))
        };
        let search_moves = self.search_moves.iter().map(parse).collect::<Result<_, _>>()?;
        Ok(Limits { search_moves, ..self.limits(position) })
    }
}

/// A clock that has run out may be negative, which counts as zero.
fn number(keyword: &str, word: Option<&str>) -> Result<u64, Error> {
    let word = word.ok_or_else(|| Error::NoNumber(keyword.into()))?;
    match word.parse::<i64>() {
        Ok(number) => Ok(number.max(0) as u64),
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => Ok(u64::MAX),
        Err(_) => Err(Error::bad_value(keyword, "a whole number", word)),
    }
}
