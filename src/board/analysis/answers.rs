//! Analyses as the page reads them: every score from White's side, and every line playable.

use serde::Serialize;
use shakmaty::{Color, Move, Role, Square};
use tabiya_analysis::{
    self as analysis, Analysis, Candidate, Continuation, Decision, Evaluation, FactKind, HeatMap,
    Tallies, Turn, Verdict,
};

use crate::view::{Gesture, Ply};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct WhiteScore {
    cp: Option<i32>,
    mate: Option<i32>,
    /// The expected score, from 0 to 1.
    share: f64,
}

impl From<Evaluation> for WhiteScore {
    fn from(Evaluation { score, wdl }: Evaluation) -> Self {
        Self { cp: score.centipawns(), mate: score.mate_in(), share: wdl.expected_score() }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Line {
    score: WhiteScore,
    first: Gesture,
    moves: Vec<Ply>,
    /// Whether it is the best, or too close to it to tell apart.
    tied: bool,
}

impl Line {
    fn new(candidate: &Candidate, side: Color) -> Self {
        Self {
            score: candidate.score.for_white(side).into(),
            first: Gesture::new(side, candidate.mv),
            moves: plies(&candidate.line),
            tied: candidate.tied,
        }
    }
}

fn plies(line: &Continuation) -> Vec<Ply> {
    line.plies().map(|(position, mv)| Ply::new(&position, mv)).collect()
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Analysis"))]
pub struct Ranking {
    depth: u32,
    nodes: u64,
    lines: Vec<Line>,
    heat: Vec<HeatMap>,
    /// How many share the first place.
    ties: usize,
}

impl Ranking {
    pub(super) fn new(found: &Analysis, lines: usize) -> Self {
        let best = found.candidates().iter().take(lines);
        Self {
            depth: found.depth,
            nodes: found.nodes,
            lines: best.map(|candidate| Line::new(candidate, found.turn)).collect(),
            heat: found.heat_maps.clone(),
            ties: found.ties(),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Fact {
    kind: FactKind,
    text: String,
    /// From the position before the judged turn.
    line: Vec<Ply>,
    /// The squares and arrows belong to the position after so many plies of the line.
    at: usize,
    squares: Vec<String>,
    arrows: Vec<Gesture>,
}

impl From<&analysis::Fact> for Fact {
    fn from(fact: &analysis::Fact) -> Self {
        // A gesture between two squares is the same whoever makes it.
        let arrow = |&(from, to): &(Square, Square)| {
            let mv = Move::Normal { role: Role::King, from, to, capture: None, promotion: None };
            Gesture::new(Color::White, mv)
        };
        Self {
            kind: fact.kind,
            text: fact.text.clone(),
            line: plies(&fact.line),
            at: fact.at,
            squares: fact.squares.into_iter().map(|square| square.to_string()).collect(),
            arrows: fact.arrows.iter().map(arrow).collect(),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Why {
    summary: String,
    facts: Vec<Fact>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Judged {
    /// From 1.
    ply: usize,
    /// After what was played.
    score: WhiteScore,
    judgement: Option<Verdict>,
    best: Ply,
    best_line: Line,
    played_line: Line,
    depth: u32,
    /// Points of winning chances.
    lost: f64,
    /// In a review, only with a judgement.
    why: Option<Why>,
}

impl Judged {
    pub(super) fn new(Turn { ply, side, position, judgement, white_score, why }: &Turn) -> Self {
        Self {
            ply: *ply,
            score: (*white_score).into(),
            judgement: judgement.verdict,
            best: Ply::new(position, judgement.best.mv),
            best_line: Line::new(&judgement.best, *side),
            played_line: Line::new(&judgement.played, *side),
            depth: judgement.depth,
            lost: judgement.played.cost.chances,
            why: why.as_ref().map(|why| Why {
                summary: why.summary.clone(),
                facts: why.facts.iter().map(Fact::from).collect(),
            }),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Explained {
    /// The summary, and then each fact.
    why: Vec<String>,
    judged: Judged,
}

impl Explained {
    pub(super) fn new(turn: &Turn) -> Self {
        let sentences = turn.why.iter().flat_map(|why| {
            std::iter::once(&why.summary).chain(why.facts.iter().map(|fact| &fact.text))
        });
        Self { why: sentences.cloned().collect(), judged: Judged::new(turn) }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Accuracy {
    white: Option<f64>,
    black: Option<f64>,
}

impl From<Tallies> for Accuracy {
    fn from(Tallies { white, black }: Tallies) -> Self {
        Self { white: white.accuracy, black: black.accuracy }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Review {
    drops: Vec<Judged>,
    moves: Vec<Judged>,
    start: WhiteScore,
    /// Over the drops.
    accuracy: Accuracy,
    play_accuracy: Accuracy,
    decided: Decision,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub(crate) struct ReviewEvent {
    /// From 0 to 1.
    pub done: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judged: Option<Judged>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review: Option<Review>,
}

impl ReviewEvent {
    /// `None` if the review was stopped before its first turn.
    pub(super) fn last(review: &analysis::Review) -> Option<Self> {
        let review = Review {
            drops: review.drops.iter().map(Judged::new).collect(),
            moves: review.moves.iter().map(Judged::new).collect(),
            start: review.turns().next()?.white_score_before().into(),
            accuracy: review.placing.into(),
            play_accuracy: review.play.into(),
            decided: review.decided.clone(),
        };
        Some(Self { done: 1.0, judged: None, review: Some(review) })
    }
}
