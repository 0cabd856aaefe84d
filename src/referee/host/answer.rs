//! What a search reports.

use std::fmt;
use std::ops::Neg;
use std::time::Duration;

use tabiya_engine::Score;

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
