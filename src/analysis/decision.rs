//! Where a game was decided.

use serde::Serialize;
use shakmaty::{Color, KnownOutcome};
use tabiya_rules::notation::names;

use super::review::Turn;

/// A side with these winning chances is winning.
const WINNING: f64 = 75.0;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Decision {
    /// The turn that the sentence names, from 1.
    pub ply: Option<usize>,
    pub text: String,
}

impl Decision {
    pub fn of(turns: &[Turn], result: Option<KnownOutcome>) -> Self {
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
