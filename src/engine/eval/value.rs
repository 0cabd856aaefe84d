//! The scale on which the evaluation and the search count, and how users see it.

use std::fmt;
use std::ops::Neg;

/// The deepest that a search looks, in plies.
pub(crate) const MAX_PLY: usize = 160;

pub const DRAW: i32 = 0;
/// The most that a network may claim.
pub(crate) const MAX_EVAL: i32 = 20_000;
/// A win that the endgame tables prove, less the plies until they are entered.
pub(crate) const TABLE_WIN: i32 = 31_000;
/// Mate, or an opponent with no legal drop, less the plies until then.
pub const MATE: i32 = 32_000;
pub(crate) const INFINITY: i32 = MATE + 1;

pub const fn mate_in(plies: usize) -> i32 {
    MATE - plies as i32
}

pub const fn mated_in(plies: usize) -> i32 {
    -mate_in(plies)
}

pub(crate) const fn is_mate(value: i32) -> bool {
    value.abs() > TABLE_WIN
}

/// Whether a value is a proven win or loss, and not an estimate.
pub const fn is_proven(value: i32) -> bool {
    value.abs() > MAX_EVAL
}

pub(crate) const fn is_loss(value: i32) -> bool {
    value < -MAX_EVAL
}

/// The value of 100 centipawns: about the lead that wins half of the games of chess.
pub(super) const PAWN: i32 = 274;
/// What a win in the endgame tables is shown as, less the plies until they are entered.
const TABLE_WIN_CENTIPAWNS: i32 = 20_000;

/// What a position is worth to the side to move. It prints as in UCI: `cp 31` or `mate -2`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(pub i32);

impl Score {
    pub(crate) fn from_centipawns(centipawns: i32) -> Self {
        Self(centipawns * PAWN / 100)
    }

    /// Unrounded, and very large for a proven result.
    pub(super) fn exact_centipawns(self) -> f64 {
        f64::from(self.0) * 100.0 / f64::from(PAWN)
    }

    /// The score unless it is a mate. It has one scale in both phases.
    pub fn centipawns(self) -> Option<i32> {
        match self.0 {
            value if is_mate(value) => None,
            value if is_proven(value) => {
                Some(value - value.signum() * (TABLE_WIN - TABLE_WIN_CENTIPAWNS))
            }
            value => Some(value * 100 / PAWN),
        }
    }

    /// Moves until mate or the last legal drop: negative or 0 if the side to move loses.
    pub fn mate_in(self) -> Option<i32> {
        is_mate(self.0).then(|| self.0.signum() * ((MATE - self.0.abs() + 1) / 2))
    }
}

impl Neg for Score {
    type Output = Self;

    /// The same score for the other side.
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.mate_in() {
            Some(moves) => write!(f, "mate {moves}"),
            None => write!(f, "cp {}", self.centipawns().unwrap_or_default()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mates_print_in_moves() {
        let shown =
            [mate_in(1), mate_in(3), mated_in(0), mated_in(4)].map(|v| Score(v).to_string());
        assert_eq!(shown, ["mate 1", "mate 2", "mate 0", "mate -2"]);
    }
}
