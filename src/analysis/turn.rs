//! One drop or move of a game, before and after it is judged.

use serde::Serialize;
use shakmaty::Color;
use tabiya_rules::notation::move_label;
use tabiya_rules::{Game, Position};

use super::continuation::continued;
use super::{Analyst, Evaluation, Judgement, Verdict, Why, json};

/// A judged drop or move.
#[derive(Clone, Debug, Serialize)]
pub struct Turn {
    /// From 1.
    pub ply: usize,
    /// Who made it.
    #[serde(serialize_with = "json::text")]
    pub side: Color,
    /// The position in which it was made.
    #[serde(rename = "fen", serialize_with = "json::fen")]
    pub position: Position,
    /// How it compares with the best.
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
    pub side: Color,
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

impl Turn {
    /// The turn that follows a game.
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
    use tabiya_rules::Variant;
    use tabiya_rules::notation::play_score;

    use super::*;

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
}
