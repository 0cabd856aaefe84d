//! Mistakes as puzzles, each with one clearly best answer.

#![expect(missing_docs, reason = "the fields are the JSON of docs/preparation.md")]

use std::collections::HashSet;

use serde::Serialize;
use shakmaty::Color;
use tabiya_rules::{Game, Position, RuleSet, key};

use super::turn::Ply;
use super::{Analyst, AnalystPool, Candidate, Turn, Verdict, Why, json};

#[derive(Clone, Debug, Serialize)]
pub struct Puzzle {
    /// Where it comes from. Both count from 1.
    pub game: usize,
    pub ply: usize,
    #[serde(serialize_with = "json::text")]
    pub variant: RuleSet,
    #[serde(rename = "fen", serialize_with = "json::fen")]
    pub position: Position,
    #[serde(serialize_with = "json::text")]
    pub side: Color,
    pub answer: Candidate,
    /// It would be a mistake too, or miss a mate. It and the answer are searched to `depth`.
    pub next_best: Candidate,
    pub depth: u32,
    /// What was played, and what is wrong with it.
    pub why: Why,
}

/// Gathers the puzzles of some games, one for a position at most.
#[derive(Debug, Default, Serialize)]
pub struct Puzzles {
    #[serde(rename = "puzzles")]
    pub list: Vec<Puzzle>,
    /// The mistakes and blunders that were found, with one clear answer or not.
    pub mistakes: usize,
    #[serde(skip)]
    positions: HashSet<u64>,
}

impl Puzzles {
    /// Calls `on_turn` as each turn is done.
    pub fn add(
        &mut self,
        pool: &mut AnalystPool,
        number: usize,
        game: &Game,
        mut on_turn: impl FnMut(),
    ) {
        let is_mistake = |it: &Candidate| Verdict::of(it.cost) >= Some(Verdict::Mistake);
        let mates = |it: &Candidate| it.score.score.mate_in() > Some(0);
        let challenge = |analyst: &mut Analyst, question: &Ply| {
            let Turn { ply, side, position, why, .. } = analyst.turn(question)?;
            let Some(why) = why.filter(|why| is_mistake(&why.chosen)) else { return Some(None) };
            let pair = analyst.challenge(&question.before(), why.best.mv, &[])?;
            let [answer, next_best] = pair.candidates.try_into().ok()?;
            let (game, variant, depth) = (number, game.rules(), pair.depth);
            Some(Some(Puzzle { game, ply, variant, position, side, answer, next_best, depth, why }))
        };
        for puzzle in pool.answer(&Ply::all(game), challenge, |_| on_turn()).into_iter().flatten() {
            self.mistakes += 1;
            let stands_out = is_mistake(&puzzle.next_best)
                || (mates(&puzzle.answer) && !mates(&puzzle.next_best));
            let is_clear = puzzle.answer.mv == puzzle.why.best.mv && stands_out;
            if is_clear && self.positions.insert(key::of(&puzzle.position)) {
                self.list.push(puzzle);
            }
        }
    }
}
