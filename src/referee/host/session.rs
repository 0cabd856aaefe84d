//! What the referee asks of a running program in either protocol, and what it answers.

use std::fmt;
use std::ops::Neg;
use std::time::Duration;

use shakmaty::{KnownOutcome, Move};
use tabiya_engine::Score;
use tabiya_rules::{Game, Position};

use super::process::Process;
use super::program::Fault;
use crate::limits::Allowance;

/// A running program, in whichever protocol it speaks. Dropping it kills the program.
pub(super) trait Session: Send {
    /// Clears what it remembers.
    fn new_game(&mut self, game: &Game) -> Result<(), Fault>;

    /// Searches the game's last position. Changes of variant happen off the clock.
    fn search(&mut self, game: &Game, allowance: &Allowance) -> Result<Answer, Fault>;

    /// Lets a program that ponders think about the reply that it expects.
    fn ponder(&mut self, _game: &Game, _reply: Move, _allowance: &Allowance) {}

    /// Leaves the program idle, and says whether it can play another game.
    fn end_game(&mut self, result: Option<KnownOutcome>) -> bool;

    fn process(&self) -> &Process;
}

/// The position after the last drop so far, and the moves made since.
pub(crate) fn play_phase(game: &Game) -> (Position, &[Move]) {
    let (drops, moves) = game.moves().split_at(game.moves().partition_point(|mv| mv.is_put()));
    (drops.iter().fold(game.start().clone(), |at, &drop| at.after(drop)), moves)
}

/// Whether only Chess960 mode can express the position's castling rights.
pub(super) fn needs_chess960(position: &Position) -> bool {
    let castles = position.chess().map(shakmaty::Position::castles);
    castles.is_some_and(|castles| castles.any() && castles.mode().is_chess960())
}

/// A score as UCI gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evaluation {
    Centipawns(i32),
    /// In so many moves; zero or less for the side that is mated.
    Mate(i32),
}

impl Evaluation {
    /// A mate counts as more than any material.
    pub fn centipawns(self) -> i32 {
        match self {
            Self::Centipawns(centipawns) => centipawns,
            Self::Mate(1..) => i32::MAX,
            Self::Mate(_) => -i32::MAX,
        }
    }
}

impl Neg for Evaluation {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Centipawns(centipawns) => Self::Centipawns(-centipawns),
            Self::Mate(moves) => Self::Mate(-moves),
        }
    }
}

impl fmt::Display for Evaluation {
    /// As in cutechess-cli's comments: `+0.31`, or `-M4` for a mate in four plies.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Centipawns(centipawns) => write!(f, "{:+.2}", f64::from(centipawns) / 100.0),
            Self::Mate(moves @ 1..) => write!(f, "+M{}", 2 * moves - 1),
            Self::Mate(moves) => write!(f, "-M{}", -2 * moves),
        }
    }
}

impl From<Score> for Evaluation {
    fn from(score: Score) -> Self {
        score.mate_in().map_or(Self::Centipawns(score.centipawns().unwrap_or_default()), Self::Mate)
    }
}

/// A program's choice, not yet checked against the rules.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    /// In UCI's notation.
    pub best: String,
    pub ponder: Option<String>,
    /// The last exact score, from the mover's side.
    pub evaluation: Option<Evaluation>,
    pub depth: u32,
    pub elapsed: Duration,
    /// Whether its own idea of the drop rules left it none of the legal drops.
    pub is_stumped: bool,
}

/// A number of an engine's, cut down so that no sum of them overflows.
pub(super) fn bounded(word: &str) -> Option<i32> {
    const LARGEST: i64 = 1_000_000;
    word.parse::<i64>().ok().map(|number| number.clamp(-LARGEST, LARGEST) as i32)
}
