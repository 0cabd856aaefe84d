//! What a search reports.

use std::fmt;
use std::ops::Neg;
use std::time::Duration;

use crate::engine::Score;

/// A score as UCI gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Evaluation {
    Centipawns(i32),
    /// In so many moves; zero or less for the side that is mated.
    Mate(i32),
}

impl Evaluation {
    /// A mate counts as more than any material.
    pub(in crate::arena) fn centipawns(self) -> i32 {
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

/// A program's answer to `go`, not yet checked against the rules.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::arena) struct Answer {
    pub best: String,
    pub ponder: Option<String>,
    /// From the mover's side.
    pub evaluation: Option<Evaluation>,
    pub depth: u32,
    pub elapsed: Duration,
}

impl Answer {
    /// Takes in a line of the program's, and says whether it was the last.
    pub(super) fn absorb(&mut self, line: &str) -> bool {
        let mut words = line.split_ascii_whitespace();
        match words.next() {
            Some("info") => self.absorb_info(words),
            Some("bestmove") => {
                words.next().unwrap_or_default().clone_into(&mut self.best);
                self.ponder = words.nth(1).map(str::to_owned);
                return true;
            }
            _ => {}
        }
        false
    }

    fn absorb_info<'a>(&mut self, mut words: impl Iterator<Item = &'a str>) {
        const LARGEST: i64 = 1_000_000;
        let number = |word: Option<&str>| {
            word?.parse::<i64>().ok().map(|number| number.clamp(-LARGEST, LARGEST) as i32)
        };
        let (mut depth, mut evaluation) = (None, None);
        while let Some(word) = words.next() {
            match word {
                "depth" => depth = number(words.next()),
                "cp" => evaluation = number(words.next()).map(Evaluation::Centipawns),
                "mate" => evaluation = number(words.next()).map(Evaluation::Mate),
                "multipv" if words.next() != Some("1") => return,
                "string" | "pv" => break,
                _ => {}
            }
        }
        if evaluation.is_some() {
            self.evaluation = evaluation;
            self.depth = depth.map_or(self.depth, i32::unsigned_abs);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_best_line_gives_the_score() {
        let mut answer = Answer::default();
        for line in [
            "info depth 7 multipv 1 score mate -2 pv e2e4",
            "info depth 7 multipv 2 score cp 5 pv d2d4",
            "info depth 8 currmove e2e4",
            "info string depth 9 score cp 9",
            "info score cp many",
        ] {
            assert!(!answer.absorb(line));
        }
        assert!(answer.absorb("bestmove\te2e4 ponder e7e5"));
        assert_eq!((answer.evaluation.unwrap().to_string(), answer.depth), ("-M4".to_owned(), 7));
        assert_eq!((answer.best.as_str(), answer.ponder.as_deref()), ("e2e4", Some("e7e5")));
    }
}
