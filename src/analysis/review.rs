//! Judges every drop and move of a game.

use serde::Serialize;
use shakmaty::{Color, KnownOutcome};
use tabiya_rules::notation::move_label;
use tabiya_rules::{Game, Position, RuleSet};

use super::continuation::continued;
use super::decision::Decision;
use super::evaluation::Evaluation;
use super::judge::Judgement;
use super::verdict::{Tally, Verdict};
use super::why::Why;
use super::{Analyst, AnalystPool, json};

#[derive(Clone, Debug, Serialize)]
pub struct Review {
    #[serde(serialize_with = "json::text")]
    pub variant: RuleSet,
    /// How many the game has. A stopped review has judged fewer.
    pub total_drops: usize,
    pub total_moves: usize,
    pub drops: Vec<Turn>,
    pub moves: Vec<Turn>,
    #[serde(flatten)]
    pub placing: Tallies,
    pub play: Tallies,
    pub decided: Decision,
}

/// How both sides did in one phase.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tallies {
    pub white: Tally,
    pub black: Tally,
}

/// A judged drop or move.
#[derive(Clone, Debug, Serialize)]
pub struct Turn {
    /// From 1.
    pub ply: usize,
    #[serde(serialize_with = "json::side")]
    pub side: Color,
    /// The position in which it was made.
    #[serde(rename = "fen", serialize_with = "json::fen")]
    pub position: Position,
    #[serde(flatten)]
    pub judgement: Judgement,
    /// After it, from White's view: a point of the graph.
    pub white_score: Evaluation,
    /// For a turn with a verdict.
    pub why: Option<Why>,
}

/// By the fifty-move rule, nothing earlier bears on a position.
const PLIES_RECALLED: usize = 100;

/// A drop or move to be judged. It holds only its recent past, so that a turn late in a long game
/// costs no more than an early one.
pub(crate) struct Ply<'g> {
    game: &'g Game,
    /// How many come before it.
    index: usize,
    /// The position [`PLIES_RECALLED`] before it, or the start.
    recalled: Position,
    side: Color,
}

impl<'g> Ply<'g> {
    pub(crate) fn all(game: &'g Game) -> Vec<Self> {
        let positions: Vec<Position> = game.plies().map(|(position, _)| position).collect();
        let ply = |(index, position): (usize, &Position)| {
            let recalled = positions[index.saturating_sub(PLIES_RECALLED)].clone();
            Self { game, index, recalled, side: position.turn() }
        };
        positions.iter().enumerate().map(ply).collect()
    }

    /// The game as a search needs it, just before this ply.
    pub(crate) fn before(&self) -> Game {
        let since = &self.game.moves()[self.index.saturating_sub(PLIES_RECALLED)..self.index];
        continued(&Game::from_position(self.game.rules(), self.recalled.clone()), since)
    }
}

impl AnalystPool {
    /// Tells each turn as it is judged. If stopped, it reviews the game that far.
    pub fn review(
        &mut self,
        game: &Game,
        result: Option<KnownOutcome>,
        on_turn: impl FnMut(&Turn),
    ) -> Review {
        let plies = Ply::all(game);
        let turns = self.answer(&plies, |analyst, ply| analyst.turn(ply), on_turn);
        let decided = Decision::of(&turns, result);
        let (drops, moves): (Vec<_>, Vec<_>) = turns.into_iter().partition(Turn::is_drop);
        let total_drops = game.moves().iter().filter(|mv| mv.is_put()).count();
        Review {
            variant: game.rules(),
            total_drops,
            total_moves: plies.len() - total_drops,
            placing: Tallies::of(&drops),
            play: Tallies::of(&moves),
            drops,
            moves,
            decided,
        }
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

impl Analyst<'_> {
    /// Judges the ply, and explains a verdict.
    pub(crate) fn turn(&mut self, ply: &Ply) -> Option<Turn> {
        let (before, played) = (ply.before(), ply.game.moves()[ply.index]);
        let judgement = self.compare_with_best(&before, played, &[])?;
        let why = match judgement.verdict {
            Some(_) => Some(self.explain(&before, &judgement, &[])?),
            None => None,
        };
        Some(Turn { ply: ply.index + 1, ..Turn::new(&before, judgement, why) })
    }
}

impl Review {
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

impl Turn {
    pub fn new(before: &Game, judgement: Judgement, why: Option<Why>) -> Self {
        let (ply, position) = (before.moves().len() + 1, before.position().clone());
        let side = position.turn();
        let white_score = judgement.played.score.a_ply_later().for_white(side);
        Self { ply, side, position, judgement, white_score, why }
    }

    pub(super) fn is_drop(&self) -> bool {
        self.position.is_drop_phase()
    }

    /// What the position before it was worth, from White's view.
    pub fn white_score_before(&self) -> Evaluation {
        self.judgement.best.score.for_white(self.side)
    }

    /// As in `6... N@c6??`.
    pub fn label(&self) -> String {
        let mark = self.judgement.verdict.map_or("", Verdict::mark);
        format!("{} {}{mark}", move_label(&self.position), self.judgement.played.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Effort;
    use tabiya_engine::{Control, Limits, Options};
    use tabiya_rules::Variant;
    use tabiya_rules::notation::play_score;

    #[test]
    fn a_late_ply_recalls_no_more_than_repetitions_need() {
        let mut game = Game::new(Variant::Chess);
        play_score(
            &mut game,
            &format!("{} e4 e5 {}", "Nf3 Nf6 Ng1 Ng8 ".repeat(99), "Nf3 Nf6 Ng1 Ng8 ".repeat(9)),
        )
        .unwrap();
        for ply in Ply::all(&game).iter().step_by(7) {
            let (before, mut whole) = (ply.before(), game.clone());
            whole.truncate(ply.index);
            assert_eq!((before.position(), before.outcome()), (whole.position(), whole.outcome()));
            assert!(before.moves().len() <= PLIES_RECALLED);
        }
    }

    #[test]
    fn a_stopped_review_keeps_what_it_has_judged() {
        let mut game = Game::new(Variant::Chess);
        play_score(&mut game, &"Nf3 Nf6 Ng1 Ng8 ".repeat(1000)).unwrap();
        let (effort, control) = (Effort::new(Limits::nodes(5000)), Control::new());
        let mut pool = AnalystPool::new(&Options::default(), effort, &control).unwrap();
        let review = pool.review(&game, None, |_| control.stop());
        assert!((1..review.total_moves).contains(&review.moves.len()));
    }
}
