//! An `info` line with a score.

use crate::host::Evaluation;
use crate::host::answer::bounded;

/// One line of play that a search has scored exactly.
#[derive(Debug, PartialEq, Eq)]
pub struct Info<'a> {
    pub depth: Option<u32>,
    /// From 1, for the best.
    pub multipv: u32,
    pub evaluation: Evaluation,
    /// The moves, with spaces between.
    pub pv: &'a str,
}

impl<'a> Info<'a> {
    /// A mere bound is no score: the true value may lie anywhere beyond it.
    pub(super) fn parse(line: &'a str) -> Option<Self> {
        let (facts, pv) = line.split_once(" pv ").unwrap_or((line, ""));
        let mut words = facts.split_ascii_whitespace();
        words.next().filter(|&word| word == "info")?;
        let (mut depth, mut multipv, mut evaluation) = (None, 1, None);
        while let Some(word) = words.next() {
            let mut number = || words.next().and_then(bounded);
            match word {
                "depth" => depth = number().map(i32::unsigned_abs),
                "multipv" => multipv = number()?.unsigned_abs(),
                "cp" => evaluation = number().map(Evaluation::Centipawns),
                "mate" => evaluation = number().map(Evaluation::Mate),
                "lowerbound" | "upperbound" => return None,
                "string" | "pv" => break,
                _ => {}
            }
        }
        Some(Self { depth, multipv, evaluation: evaluation?, pv })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_exact_scores_count() {
        let mate = Info { depth: Some(7), multipv: 2, evaluation: Evaluation::Mate(-2), pv: "a b" };
        assert_eq!(Info::parse("info depth 7 multipv 2\tscore mate -2 pv a b"), Some(mate));
        for line in [
            "info depth 8 currmove e2e4",
            "info string depth 9 score cp 9",
            "info score cp many",
            "info depth 9 score cp 900 lowerbound pv e2e4",
            "info depth 9 score upperbound cp -900",
        ] {
            assert_eq!(Info::parse(line), None, "{line}");
        }
    }
}
