//! Mistakes as puzzles, each with one clearly best answer.

#![expect(missing_docs, reason = "the fields are the JSON of docs/preparation.md")]

use std::collections::HashSet;

use serde::Serialize;
use shakmaty::Color;
use tabiya_rules::{Game, Position, RuleSet, key};

use super::turn::Ply;
use super::{Analyst, AnalystPool, Candidate, Verdict, Why, json};

#[derive(Clone, Debug, Serialize)]
pub struct Puzzle {
    /// Where it comes from. Both count from 1.
    pub game: usize,
    pub ply: usize,
    #[serde(serialize_with = "json::text")]
    pub variant: RuleSet,
    #[serde(rename = "fen", serialize_with = "json::fen")]
    pub position: Position,
    #[serde(serialize_with = "json::side")]
    pub side: Color,
    pub answer: Candidate,
    /// It would be a mistake too. It and the answer are searched to `depth`.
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

enum Find {
    Nothing,
    Mistake(Option<Box<Puzzle>>),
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
        let work = |analyst: &mut Analyst, ply: &Ply| analyst.find(number, ply);
        for find in pool.answer(&Ply::all(game), work, |_| on_turn()) {
            let Find::Mistake(puzzle) = find else { continue };
            self.mistakes += 1;
            let puzzle = puzzle.filter(|puzzle| self.positions.insert(key::of(&puzzle.position)));
            self.list.extend(puzzle.map(|puzzle| *puzzle));
        }
    }
}

impl Analyst<'_> {
    fn find(&mut self, number: usize, ply: &Ply) -> Option<Find> {
        let is_mistake =
            |candidate: &Candidate| Verdict::of(candidate.cost) >= Some(Verdict::Mistake);
        let turn = self.turn(ply)?;
        let Some(why) = turn.why.filter(|why| is_mistake(&why.chosen)) else {
            return Some(Find::Nothing);
        };
        let before = ply.before();
        let pair = self.challenge(&before, why.best.mv, &[])?;
        let [answer, next_best] = pair.candidates.try_into().ok()?;
        let is_clear = answer.mv == why.best.mv && is_mistake(&next_best);
        let puzzle = Puzzle {
            game: number,
            ply: turn.ply,
            variant: before.rules(),
            position: turn.position,
            side: turn.side,
            answer,
            next_best,
            depth: pair.depth,
            why,
        };
        Some(Find::Mistake(is_clear.then(|| puzzle.into())))
    }
}
