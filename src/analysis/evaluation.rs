//! What a drop or move is worth, and what it costs against a better one.

use std::fmt;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};
use shakmaty::Color;
use tabiya_engine::eval::value::mated_in;
use tabiya_engine::{Line, Score, Wdl};
use tabiya_rules::Outcome;

/// A lead of so many centipawns decides the game: no more can be won or lost.
const DECISIVE: i32 = 1000;
/// Beyond a lead of about so many centipawns, each further one counts for less.
const CLEAR_LEAD: f64 = 300.0;

/// A score with its odds, from one side's view. It prints in pawns: `+0.31`, `#-3`.
#[derive(Clone, Copy, Debug)]
pub struct Evaluation {
    /// In centipawns, or a mate.
    pub score: Score,
    /// The odds of a win, a draw and a loss.
    pub wdl: Wdl,
}

impl Evaluation {
    /// That of a searched line.
    pub fn of(line: &Line) -> Self {
        Self { score: line.score, wdl: line.wdl }
    }

    /// For the side whose turn it would be, which cannot be the winner.
    pub(super) fn at_the_end(outcome: Outcome) -> Self {
        match outcome.winner() {
            Some(_) => Self { score: Score(mated_in(0)), wdl: Wdl { win: 0, draw: 0, loss: 1000 } },
            None => Self { score: Score::default(), wdl: Wdl { win: 0, draw: 1000, loss: 0 } },
        }
    }

    /// The same view once the drop or move has been made, which brings a mate one ply nearer.
    pub(crate) fn a_ply_later(self) -> Self {
        let step = self.score.mate_in().map_or(0, i32::signum);
        Self { score: Score(self.score.0 + step), ..self }
    }

    /// Winning chances: the expected score in percent, a draw counting half.
    pub fn chances(self) -> f64 {
        tenths(100.0 * self.wdl.expected_score())
    }

    /// Centipawns on a scale that shrinks as the lead grows. Unlike the chances, it goes on telling
    /// a bad position from a worse one.
    pub fn lead(self) -> f64 {
        let mate = if self.score > Score::default() { DECISIVE } else { -DECISIVE };
        let centipawns = self.score.centipawns().unwrap_or(mate).clamp(-DECISIVE, DECISIVE);
        CLEAR_LEAD * (f64::from(centipawns) / CLEAR_LEAD).asinh()
    }

    /// Whether the game is as good as won (`Some(true)`) or lost.
    pub(super) fn decision(self) -> Option<bool> {
        let is_decided = self.score.centipawns().is_none_or(|cp| cp.abs() >= DECISIVE);
        is_decided.then(|| self.lead() > 0.0)
    }

    /// The same from White's view, given whose view it is now.
    pub fn for_white(self, view: Color) -> Self {
        let wdl = Wdl { win: self.wdl.loss, draw: self.wdl.draw, loss: self.wdl.win };
        view.fold_wb(self, Self { score: -self.score, wdl })
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.score.centipawns() {
            Some(0) => "0.00".to_owned(),
            Some(centipawns) => format!("{:+.2}", f64::from(centipawns) / 100.0),
            None => format!("#{}", self.score.mate_in().unwrap_or_default()),
        })
    }
}

impl Serialize for Evaluation {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut fields = to.serialize_struct("Evaluation", 4)?;
        fields.serialize_field("cp", &self.score.centipawns())?;
        fields.serialize_field("mate", &self.score.mate_in())?;
        fields.serialize_field("wdl", &[self.wdl.win, self.wdl.draw, self.wdl.loss])?;
        fields.serialize_field("chances", &self.chances())?;
        fields.end()
    }
}

/// What is given up by not making the best drop or move. It is never negative.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Cost {
    /// `None` if a forced mate is allowed or missed.
    pub cp: Option<i32>,
    /// In percentage points.
    pub chances: f64,
    /// In [lead](Evaluation::lead). `None` if nothing is at stake: there is no other choice, or
    /// the game is decided either way.
    pub loss: Option<f64>,
    /// Drops and moves are held to different scales.
    #[serde(skip)]
    pub is_drop: bool,
}

impl Cost {
    pub(crate) fn between(
        best: Evaluation,
        other: Evaluation,
        has_choice: bool,
        is_drop: bool,
    ) -> Self {
        let outlook = |evaluation: Evaluation| evaluation.score.mate_in().map(i32::is_positive);
        let cp = match (best.score.centipawns(), other.score.centipawns()) {
            (Some(best), Some(other)) => Some((best - other).max(0)),
            _ => (outlook(best) == outlook(other)).then_some(0),
        };
        let is_at_stake =
            has_choice && (best.decision().is_none() || best.decision() != other.decision());
        Self {
            cp,
            is_drop,
            chances: tenths((best.chances() - other.chances()).max(0.0)),
            loss: is_at_stake.then(|| tenths((best.lead() - other.lead()).max(0.0))),
        }
    }
}

/// Rounds to one decimal.
pub fn tenths(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}
