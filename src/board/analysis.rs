//! The best lines and heat maps of a position, one turn judged, and a game reviewed. Every score
//! is from White's side, and every line can be played.

use serde::{Deserialize, Serialize};
use shakmaty::{Bitboard, Color, KnownOutcome, Square};
use tabiya_analysis::{
    self as analysis, Analysis, Analyst, Candidate, Continuation, Decision, Effort, Evaluation,
    HeatMap, Tallies, Turn, Verdict,
};
use tabiya_engine::Options;
use tabiya_rules::{Game, Outcome};

use crate::engines::{Job, LONGEST_SEARCH};
use crate::error::Error;
use crate::view::{GameMoves, Gesture, Ply, parse_result};

const LINES: usize = 3;

#[derive(Deserialize)]
pub struct Judging {
    game: GameMoves,
    #[serde(default)]
    pub effort: u32,
    result: Option<String>,
}

impl Judging {
    /// The game to review, and its result.
    pub fn record(&self) -> Result<(Game, Option<KnownOutcome>), Error> {
        let (game, stated) = (self.game.replay()?, parse_result(self.result.as_deref())?);
        if game.moves().is_empty() {
            return Err(Error::NothingToJudge);
        }
        let result = stated.or(game.outcome().map(Outcome::result));
        Ok((game, result))
    }
}

/// Tells each depth as it is reached. A heat map needs every drop, but in play a few lines do.
pub fn analyse(job: &Job, game: &GameMoves) -> Result<(), Error> {
    let game = game.replay_unfinished()?;
    let effort = Effort::new(job.engines.limits(LONGEST_SEARCH));
    let multi_pv = if game.position().is_drop_phase() { 1 } else { LINES };
    let options = Options { multi_pv, ..job.engines.options.clone() };
    job.engines.lend(options, None, |engine| {
        let mut analyst = Analyst { engine, effort: &effort, control: job.control };
        analyst.analyse(&game, &[], |found| job.tell(Ranking::new(found)));
    })?;
    Ok(())
}

/// Judges and explains the game's last drop or move.
pub fn why(job: &Job, request: &Judging) -> Result<Explained, Error> {
    let mut game = request.game.replay()?;
    let played = *game.moves().last().ok_or(Error::NothingToJudge)?;
    game.truncate(game.moves().len() - 1);
    let mut pool = job.analysts(request.effort)?;
    let mut analyst = pool.analyst();
    let judgement = analyst.compare_with_best(&game, played, &[]).ok_or(Error::Stopped)?;
    let why = analyst.explain(&game, &judgement, &[]).ok_or(Error::Stopped)?;
    let facts = Fact::all(&why).into_iter().map(|fact| fact.text);
    let sentences = [why.summary.clone()].into_iter().chain(facts).collect();
    Ok(Explained { why: sentences, judged: Judged::new(&Turn::new(&game, judgement, Some(why))) })
}

/// Tells each turn with the share that is done.
pub fn review(job: &Job, request: &Judging) -> Result<ReviewEvent, Error> {
    let (game, result) = request.record()?;
    let review = job.analysts(request.effort)?.review(&game, result, |turn| {
        let done = turn.ply as f64 / game.moves().len() as f64;
        job.tell(ReviewEvent { done, judged: Some(Judged::new(turn)), review: None });
    });
    conclude(&review)
}

/// A review's last event.
pub fn conclude(review: &analysis::Review) -> Result<ReviewEvent, Error> {
    let accuracy = |all: Tallies| Accuracy { white: all.white.accuracy, black: all.black.accuracy };
    let review = Review {
        drops: review.drops.iter().map(Judged::new).collect(),
        moves: review.moves.iter().map(Judged::new).collect(),
        start: review.turns().next().ok_or(Error::Stopped)?.white_score_before().into(),
        accuracy: accuracy(review.placing),
        play_accuracy: accuracy(review.play),
        decided: review.decided.clone(),
    };
    Ok(ReviewEvent { done: 1.0, judged: None, review: Some(review) })
}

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
    pub fn new(found: &Analysis) -> Self {
        let best = found.candidates().iter().take(LINES);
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
    text: String,
    /// From the position before the judged turn.
    line: Vec<Ply>,
    /// The squares and arrows belong to the position after so many plies of the line.
    at: usize,
    squares: Vec<String>,
    arrows: Vec<Gesture>,
}

impl Fact {
    fn new(
        text: &str,
        shown: &Continuation,
        squares: Bitboard,
        arrows: &[(Square, Square)],
    ) -> Self {
        Self {
            text: text.to_owned(),
            line: plies(shown),
            at: shown.moves().len(),
            squares: squares.into_iter().map(|square| square.to_string()).collect(),
            arrows: arrows.iter().map(|&(from, to)| Gesture::between(from, to)).collect(),
        }
    }

    /// The cause comes first.
    fn all(why: &analysis::Why) -> Vec<Self> {
        let cause =
            why.cause.iter().map(|it| Self::new(&it.text, &it.line, it.squares, &it.arrows));
        let fact = |it: &analysis::Fact| Self {
            line: plies(&it.line),
            ..Self::new(&it.text, &it.line.shortened(it.at), it.squares, &it.arrows)
        };
        cause.chain(why.facts.iter().map(fact)).collect()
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
    pub fn new(Turn { ply, side, position, judgement, white_score, why }: &Turn) -> Self {
        Self {
            ply: *ply,
            score: (*white_score).into(),
            judgement: judgement.verdict,
            best: Ply::new(position, judgement.best.mv),
            best_line: Line::new(&judgement.best, *side),
            played_line: Line::new(&judgement.played, *side),
            depth: judgement.depth,
            lost: judgement.played.cost.chances,
            why: why
                .as_ref()
                .map(|why| Why { summary: why.summary.clone(), facts: Fact::all(why) }),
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

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Accuracy {
    white: Option<f64>,
    black: Option<f64>,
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
    done: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    judged: Option<Judged>,
    #[serde(skip_serializing_if = "Option::is_none")]
    review: Option<Review>,
}
