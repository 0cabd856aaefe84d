//! Positions of the play phase, labelled by Tabiya's own searches and results.
//!
//! These labels cost far more than a teacher's static ones, but they see the attacks that no
//! evaluation does, and owe nothing to its opinions.

use std::path::PathBuf;

use fastrand::Rng;
use shakmaty::Move;
use tabiya_engine::eval::value::{DRAW, is_proven};
use tabiya_engine::{Control, Engine, Limits};
use tabiya_rules::{Game, Position, Variant};

use super::openings::Openings;
use super::{Sample, chunks::Chunk};
use crate::fit::{expected_score, value_of};
use crate::{Result, small_engine};

/// How the games are played and labelled. `tabiya-train game-data --help` explains each setting.
pub struct OwnGames {
    pub networks: Vec<PathBuf>,
    pub openings: Openings,
    pub games: u32,
    pub nodes: u64,
    pub lookahead: f32,
    pub plies: u16,
}

struct Turn {
    position: Position,
    best: Move,
    value: i32,
}

impl OwnGames {
    pub fn chunk(&self, rng: &mut Rng) -> Result<Chunk> {
        let (mut engine, mut samples) = (small_engine(&self.networks)?, Vec::new());
        for _ in 0..self.games {
            let start = self.openings.draw(engine.evaluator(), rng);
            let (turns, result) =
                self.play_out(Game::from_position(Variant::Chess, start), &mut engine)?;
            samples.extend(label(&turns, result, self.lookahead));
        }
        Ok(samples)
    }

    /// The turns, and the result for the side that made the last one.
    fn play_out(&self, mut game: Game, engine: &mut Engine) -> Result<(Vec<Turn>, f32)> {
        // A mate would be proven before it ends the game.
        let (mut turns, mut last_value) = (Vec::new(), DRAW);
        game.play_on(|game| {
            let report = engine.search(game, &Limits::nodes(self.nodes), &Control::new(), |_| {});
            let (best, value) = (report.best_move()?, report.lines[0].score.0);
            turns.push(Turn { position: game.position().clone(), best, value });
            if is_proven(value) || turns.len() == usize::from(self.plies) {
                last_value = value;
                return None;
            }
            Some(best)
        })?;
        Ok((turns, expected_score(last_value)))
    }
}

/// The evaluation is not asked to see captures or ways out of check, which every search plays out.
fn label(turns: &[Turn], result: f32, lookahead: f32) -> impl Iterator<Item = Sample> {
    let scored = turns.iter().rev().scan(result, move |later, turn| {
        let score = lookahead * *later + (1.0 - lookahead) * expected_score(turn.value);
        *later = 1.0 - score;
        Some((turn, score))
    });
    scored
        .filter(|(Turn { position, best, .. }, _)| {
            !(position.is_check() || best.is_capture() || best.is_promotion())
        })
        .map(|(turn, score)| Sample::new(&turn.position, value_of(score), None))
}

#[cfg(test)]
mod tests {
    use super::*;
    use tabiya_rules::notation::parse_uci;

    #[test]
    fn a_result_flows_back_to_the_quiet_positions() {
        let mut position = Position::start(Variant::Chess);
        let turns = ["e2e4", "d7d5", "e4d5"].map(|token| {
            let best = parse_uci(&position, token).unwrap();
            let next = position.after(best);
            Turn { position: std::mem::replace(&mut position, next), best, value: 0 }
        });
        let percent = |sample: Sample| (100.0 * expected_score(sample.score())).round();
        assert!(label(&turns, 0.9, 0.5).map(percent).eq([40.0, 55.0]));
    }
}
