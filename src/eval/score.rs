//! Values as users see them: centipawns, mates and winning chances.

use std::fmt;
use std::ops::Neg;

use super::value::{MATE, TABLE_WIN, is_mate, is_proven};
use crate::rules::Position;

/// The value at which half of the games are won, which is what 100 centipawns means.
const EVEN_ODDS_OF_WINNING: i32 = 274;
/// How slowly, in centipawns, the chance of a win grows: on the empty board, with all 32 men, and
/// with bare kings.
const SPREAD: [f64; 3] = [402.0, 128.0, 28.0];
/// What a win in the endgame tables is shown as, less the plies until they are entered.
const TABLE_WIN_CENTIPAWNS: i32 = 20_000;

/// What a position is worth to the side to move. It prints as in UCI: `cp 31` or `mate -2`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(pub(crate) i32);

impl Score {
    pub(crate) fn from_centipawns(centipawns: i32) -> Self {
        Self(centipawns * EVEN_ODDS_OF_WINNING / 100)
    }

    /// The score unless it is a mate. A lead of 100 wins half of the games, in either phase.
    pub fn centipawns(self) -> Option<i32> {
        match self.0 {
            value if is_mate(value) => None,
            value if is_proven(value) => {
                Some(value - value.signum() * (TABLE_WIN - TABLE_WIN_CENTIPAWNS))
            }
            value => Some(value * 100 / EVEN_ODDS_OF_WINNING),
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

/// The chances of the side to move, in thousandths. They print as in UCI: `310 560 130`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wdl {
    /// Games won.
    pub win: u32,
    /// Games drawn.
    pub draw: u32,
    /// Games lost.
    pub loss: u32,
}

impl Wdl {
    /// How Tabiya's games against itself end from such a score.
    pub(crate) fn of(score: Score, position: &Position) -> Self {
        let [empty, full, bare] = SPREAD;
        let missing = 32.0 - position.board().occupied().count() as f64;
        let change =
            if position.is_drop_phase() { (empty - full) / 32.0 } else { (bare - full) / 30.0 };
        let spread = full + change * missing;
        let wins = |value: i32| {
            let centipawns = f64::from(value) * 100.0 / f64::from(EVEN_ODDS_OF_WINNING);
            (1000.0 / (1.0 + ((100.0 - centipawns) / spread).exp())).round() as u32
        };
        let (win, loss) = (wins(score.0), wins(-score.0));
        Self { win, draw: 1000 - win - loss, loss }
    }

    /// The points that a game is worth, from 0 to 1.
    pub fn expected_score(self) -> f64 {
        (2.0 * f64::from(self.win) + f64::from(self.draw)) / 2000.0
    }
}

impl fmt::Display for Wdl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.win, self.draw, self.loss)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::value::{mate_in, mated_in};
    use crate::rules::Variant;

    #[test]
    fn mates_print_in_moves() {
        let shown =
            [mate_in(1), mate_in(3), mated_in(0), mated_in(4)].map(|v| Score(v).to_string());
        assert_eq!(shown, ["mate 1", "mate 2", "mate 0", "mate -2"]);
    }

    #[test]
    fn a_hundred_centipawns_win_half_of_the_games() {
        let start = Position::start(Variant::Equinox);
        assert_eq!(Wdl::of(Score::from_centipawns(100), &start).win, 500);
        for value in -MATE..=MATE {
            let (ours, theirs) = (Wdl::of(Score(value), &start), Wdl::of(Score(-value), &start));
            assert_eq!(ours.win, theirs.loss);
        }
    }
}
