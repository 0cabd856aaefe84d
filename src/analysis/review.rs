//! Judges every drop and move of a game, and finds where it was decided.

use serde::Serialize;
use shakmaty::{Color, KnownOutcome};
use tabiya_engine::{Control, EngineError, Options};
use tabiya_rules::notation::names;
use tabiya_rules::notation::pgn::Record;
use tabiya_rules::{Game, RuleSet};

use super::turn::Ply;
use super::{AnalystPool, Effort, Tally, Turn, json};

/// A game with every drop and move judged.
#[derive(Clone, Debug, Serialize)]
pub struct Review {
    /// Its rules.
    #[serde(serialize_with = "json::text")]
    pub variant: RuleSet,
    /// How many the game has. A stopped review has judged fewer.
    pub total_drops: usize,
    /// Likewise, in play.
    pub total_moves: usize,
    /// The turns of the drop phase.
    pub drops: Vec<Turn>,
    /// The turns of play.
    pub moves: Vec<Turn>,
    /// How the sides did in the drops.
    #[serde(flatten)]
    pub placing: Tallies,
    /// How they did in play.
    pub play: Tallies,
    /// Where the game was decided.
    pub decided: Decision,
}

/// How both sides did in one phase.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tallies {
    /// White's.
    pub white: Tally,
    /// Black's.
    pub black: Tally,
}

/// Judges every drop and move, and calls `on_turn` with each in order. If `control` is stopped, the
/// review covers the game that far.
///
/// It searches on the calling thread, unless the options ask for several. With a limit in nodes or
/// depth, the review is the same on any number.
pub fn review(
    record: &Record,
    options: &Options,
    effort: Effort,
    control: &Control,
    on_turn: impl FnMut(&Turn),
) -> Result<Review, EngineError> {
    Ok(AnalystPool::new(options, effort, control)?.review_record(record, on_turn))
}

impl AnalystPool {
    /// As [`review`](Self::review), with the record's result if its moves led there.
    pub fn review_record(&mut self, record: &Record, on_turn: impl FnMut(&Turn)) -> Review {
        self.review(&record.game, record.result.filter(|_| record.unplayed.is_none()), on_turn)
    }

    /// Tells each turn as it is judged. If stopped, it reviews the game that far.
    pub fn review(
        &mut self,
        game: &Game,
        result: Option<KnownOutcome>,
        on_turn: impl FnMut(&Turn),
    ) -> Review {
        let turns = self.answer(&Ply::all(game), |analyst, ply| analyst.turn(ply), on_turn);
        Review::new(game, result, turns)
    }

    /// One turn of a review, counted from 0. `None` if there is no such turn, or if stopped.
    pub fn review_turn(&mut self, game: &Game, index: usize) -> Option<Turn> {
        self.analyst().turn(Ply::all(game).get(index)?)
    }

    /// Judges one side's turns alone.
    pub(super) fn turns_of(
        &mut self,
        side: Color,
        game: &Game,
        on_turn: impl FnMut(&Turn),
    ) -> Vec<Turn> {
        let mut plies = Ply::all(game);
        plies.retain(|ply| ply.side == side);
        self.answer(&plies, |analyst, ply| analyst.turn(ply), on_turn)
    }
}

impl Review {
    /// Sums up a game's turns, from its first on.
    pub fn new(game: &Game, result: Option<KnownOutcome>, turns: Vec<Turn>) -> Self {
        let decided = Decision::of(&turns, result);
        let (drops, moves): (Vec<_>, Vec<_>) = turns.into_iter().partition(Turn::is_drop);
        let total_drops = game.moves().iter().filter(|mv| mv.is_put()).count();
        Self {
            variant: game.rules(),
            total_drops,
            total_moves: game.moves().len() - total_drops,
            placing: Tallies::of(&drops),
            play: Tallies::of(&moves),
            drops,
            moves,
            decided,
        }
    }

    /// The drops, then the moves.
    pub fn turns(&self) -> impl Iterator<Item = &Turn> {
        self.drops.iter().chain(&self.moves)
    }
}

impl Tallies {
    fn of(turns: &[Turn]) -> Self {
        let mut tallies = Self::default();
        for turn in turns {
            let tally = turn.side.fold_wb(&mut tallies.white, &mut tallies.black);
            tally.add(turn.judgement.played.cost);
        }
        tallies
    }
}

/// A side with these winning chances is winning.
const WINNING: f64 = 75.0;

/// Where a game was decided.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Decision {
    /// The turn that the sentence names, from 1.
    pub ply: Option<usize>,
    /// One or two sentences.
    pub text: String,
}

impl Decision {
    fn of(turns: &[Turn], result: Option<KnownOutcome>) -> Self {
        let Some(last) = turns.last() else { return Self::new(None, "Nothing was judged.".into()) };
        let leader = Color::ALL.into_iter().find(|&side| chances(last, side) >= WINNING);
        let winner = result.map_or(leader, KnownOutcome::winner);
        if let Some(winner) = winner.filter(|_| winner == leader) {
            return Self::won(turns, winner, result.is_some());
        }
        let at_the_end = |side: Color| {
            format!("{}'s winning chances were {:.0}%", names::side(side), chances(last, side))
        };
        let lead = match (winner, leader) {
            (Some(side), Some(_)) => {
                format!("The result goes against the board: {} at the end.", at_the_end(side))
            }
            (Some(side), None) => {
                format!("The board had not decided the game: {} at the end.", at_the_end(side))
            }
            (None, Some(side)) => {
                format!("The game was drawn, though {} at the end.", at_the_end(side))
            }
            (None, None) => "Neither side kept a winning lead.".to_owned(),
        };
        match costliest(turns.iter()) {
            Some(worst) => {
                Self::new(Some(worst), format!("{lead} The costliest error was {}", fall(worst)))
            }
            None => Self::new(None, format!("{lead} Nothing was marked as an error.")),
        }
    }

    /// The game is decided where the winner's last unbroken run of winning chances starts.
    fn won(turns: &[Turn], winner: Color, is_over: bool) -> Self {
        let run = turns.iter().rposition(|turn| chances(turn, winner) < WINNING);
        let (from, side) = (run.map_or(0, |before| before + 1), names::side(winner));
        let first = &turns[from];
        let verb = if is_over { "was decided" } else { "turned" };
        let phase = |turn: &Turn| if turn.is_drop() { "in the drops" } else { "in play" };
        let losers = |turn: &&Turn| turn.side != winner;
        if run.is_none() && first.white_score_before().for_white(winner).chances() >= WINNING {
            let lead = format!("{side} was winning from the start, and stayed so.");
            return match costliest(turns.iter().filter(losers)) {
                Some(worst) => Self::new(
                    Some(worst),
                    format!("{lead} The costliest error against that was {}", fall(worst)),
                ),
                None => Self::new(None, lead),
            };
        }
        // The error itself may leave the chances just short of winning.
        let around = &turns[from.saturating_sub(2)..=from];
        if let Some(error) =
            around.iter().filter(losers).rfind(|turn| turn.judgement.verdict.is_some())
        {
            return Self::new(
                Some(error),
                format!("The game {verb} {}, by {}", phase(error), fall(error)),
            );
        }
        let (phase, label) = (phase(first), first.label());
        let text = format!(
            "The game {verb} {phase}, by no one error that the search can name: from {label} on, \
             {side}'s winning chances were at least {WINNING}%."
        );
        Self::new(Some(first), text)
    }

    fn new(turn: Option<&Turn>, text: String) -> Self {
        Self { ply: turn.map(|turn| turn.ply), text }
    }
}

fn chances(after: &Turn, side: Color) -> f64 {
    after.white_score.for_white(side).chances()
}

fn costliest<'a>(turns: impl Iterator<Item = &'a Turn>) -> Option<&'a Turn> {
    let cost = |turn: &Turn| turn.judgement.played.cost.chances;
    let errors = turns.filter(|turn| turn.judgement.verdict.is_some());
    errors.max_by(|one, other| cost(one).total_cmp(&cost(other)))
}

/// The end of a sentence about an error.
fn fall(error: &Turn) -> String {
    let (played, best) = (&error.judgement.played, &error.judgement.best);
    format!(
        "{}, which took {}'s winning chances from {:.0}% to {:.0}%. {} was better.",
        error.label(),
        names::side(error.side),
        best.score.chances(),
        played.score.chances(),
        best.name()
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use tabiya_engine::Limits;
    use tabiya_rules::Variant;
    use tabiya_rules::notation::play_score;

    #[test]
    fn a_stopped_review_keeps_what_it_has_judged() {
        let mut game = Game::new(Variant::Chess);
        play_score(&mut game, &"Nf3 Nf6 Ng1 Ng8 ".repeat(1000)).unwrap();
        let (effort, control) = (Effort::new(Limits::nodes(5000)), Control::new());
        let review =
            review(&Record::new(game), &Options::default(), effort, &control, |_| control.stop())
                .unwrap();
        assert!((1..review.total_moves).contains(&review.moves.len()));
    }
}
