//! Judged matches between two setup networks.

use std::fmt;
use std::path::PathBuf;

use fastrand::Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use shakmaty::Color;
use tabiya_analysis::estimate::margin;
use tabiya_engine::{Control, Engine, Limits};
use tabiya_rules::Game;

use super::data::self_play::searched_score;
use super::{Result, Scope, small_engine};

/// So that the games differ.
const RANDOM_PLIES: usize = 2;
/// Pairs that share their engines. A fixed number keeps the result from depending on the threads.
const BATCH: u32 = 25;

/// Colour-swapped pairs of games, with so many nodes for each drop and for each finished setup.
pub struct Gate {
    pub pairs: u32,
    pub drop_nodes: u64,
    pub judge_nodes: u64,
}

/// A share of the points, with half of its 95% interval.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Share {
    pub mean: f32,
    pub margin: f32,
}

impl Gate {
    /// What the challenger scores. Each side is given by its network files.
    pub(super) fn play(
        &self,
        scope: &Scope,
        [challenger, holder]: [&[PathBuf]; 2],
        seed: u64,
    ) -> Result<Share> {
        let batches = (0..self.pairs).into_par_iter().chunks(BATCH as usize).map(|pairs| {
            let mut engines = [small_engine(challenger)?, small_engine(holder)?];
            let pair_seeds = pairs.into_iter().map(|pair| seed << 32 | u64::from(pair));
            pair_seeds.map(|seed| self.pair(scope, &mut engines, seed)).collect()
        });
        Ok(Share::of(&batches.collect::<Result<Vec<Vec<f32>>>>()?.concat()))
    }

    fn pair(&self, scope: &Scope, engines: &mut [Engine; 2], seed: u64) -> Result<f32> {
        let mut rng = Rng::with_seed(seed);
        let mut opening = Game::new(scope.rules(scope.draw(&mut rng)).0);
        for _ in 0..RANDOM_PLIES {
            rng.choice(opening.position().legal_moves())
                .filter(|mv| mv.is_put())
                .map_or(Ok(()), |drop| opening.play(drop))?;
        }
        let mut points = 0.0;
        for challenger in Color::ALL {
            let (mut game, limits) = (opening.clone(), Limits::nodes(self.drop_nodes));
            game.play_on(|game| {
                let engine =
                    &mut engines[usize::from(game.position().setup()?.turn() != challenger)];
                engine.search(game, &limits, &Control::new(), |_| {}).best_move()
            })?;
            // The judge must not recall what one side searched.
            engines.iter_mut().for_each(Engine::new_game);
            let score = searched_score(&mut engines[1], &game, self.judge_nodes);
            points += if game.position().turn() == challenger { score } else { 1.0 - score };
        }
        Ok(points / 2.0)
    }
}

impl Share {
    fn of(pairs: &[f32]) -> Self {
        let count = pairs.len() as f32;
        let mean = pairs.iter().sum::<f32>() / count;
        let variance = pairs.iter().map(|pair| (pair - mean).powi(2)).sum::<f32>() / (count - 1.0);
        Self { mean, margin: margin((variance / count).into(), (count - 1.0).into()) as f32 }
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1}% ± {:.1}", 100.0 * self.mean, 100.0 * self.margin)
    }
}
