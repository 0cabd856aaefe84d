//! What a drop is worth, and what it costs against a better one.

use std::fmt;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};
use shakmaty::{Color, Move};

use super::continuation::Continuation;
use super::json;
use crate::engine::{Line, Score, Wdl};
use crate::rules::Game;

/// A score with its odds, from one side's view. It prints in pawns: `+0.31`, `#-3`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Evaluation {
    pub score: Score,
    pub wdl: Wdl,
}

impl Evaluation {
    pub(crate) fn of(line: &Line) -> Self {
        Self { score: line.score, wdl: line.wdl }
    }

    /// Winning chances: the expected score in percent, a draw counting half.
    pub(crate) fn chances(self) -> f64 {
        tenths(100.0 * self.wdl.expected_score())
    }

    /// The same from White's view, given whose view it is now.
    pub(crate) fn for_white(self, view: Color) -> Self {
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

/// What is given up by not making the best drop. It is never negative.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Cost {
    /// `None` if a forced mate is allowed or missed.
    pub cp: Option<i32>,
    /// In percentage points.
    pub chances: f64,
}

impl Cost {
    fn between(best: Evaluation, other: Evaluation) -> Self {
        let outlook = |evaluation: Evaluation| evaluation.score.mate_in().map(i32::is_positive);
        let cp = match (best.score.centipawns(), other.score.centipawns()) {
            (Some(best), Some(other)) => Some((best - other).max(0)),
            _ => (outlook(best) == outlook(other)).then_some(0),
        };
        Self { cp, chances: tenths((best.chances() - other.chances()).max(0.0)) }
    }
}

/// A searched drop, from the view of the side that makes it.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Candidate {
    #[serde(serialize_with = "json::drop")]
    pub drop: Move,
    pub score: Evaluation,
    pub cost: Cost,
    /// It starts with the drop.
    pub line: Continuation,
}

impl Candidate {
    /// One for each of a search's lines, which come best first.
    pub(super) fn all(game: &Game, lines: &[Line]) -> Vec<Self> {
        let candidate = |line: &Line| {
            Some(Self {
                drop: *line.moves.first()?,
                score: Evaluation::of(line),
                cost: Cost::between(Evaluation::of(&lines[0]), Evaluation::of(line)),
                line: Continuation::new(game, &line.moves),
            })
        };
        lines.iter().filter_map(candidate).collect()
    }
}

pub(super) fn tenths(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}
