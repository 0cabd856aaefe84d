//! One generation: its games, the training, and the gate.

use std::path::{Path, PathBuf};

use clap::value_parser;
use fastrand::Rng;
use tabiya_engine::Options;
use tabiya_files::Fallible;
use tabiya_files::LoadedRules;
use tabiya_files::shard::Shard;

use super::folder::{Folder, Generation};
use crate::data::chunks::{self, Plan};
use crate::data::self_play::Recipe;
use crate::drop_game;
use crate::fit::{Dataset, Schedule, fit};
use crate::gate::Gate;

#[derive(clap::Args)]
pub(crate) struct Cycle {
    /// randomopening, equinox, placement, or a rule file
    #[arg(value_name = "VARIANT", value_parser = drop_game)]
    pub game: LoadedRules,
    /// Learn only to beat this frozen network, not by self-play
    #[arg(long, value_name = "FILE")]
    pub exploit: Option<PathBuf>,
    /// Further folders of chunks to learn from, such as an exploiter's generations
    #[arg(long, value_name = "DIR", num_args = 1..)]
    pub fold_in: Vec<PathBuf>,
    /// A play network to use in place of the built-in one
    #[arg(long, value_name = "FILE", default_value = "")]
    pub networks: String,
    /// Chunks of new games in each generation
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(2..))]
    pub chunks: u32,
    /// Learn from the games of so many generations
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = value_parser!(u16).range(1..))]
    pub window: u16,
    /// How often each position is learned from, on average
    #[arg(long, value_name = "N", default_value_t = 2.5)]
    pub reuse: f64,
    /// The learning rate at the start of each generation
    #[arg(long, default_value_t = 0.0007)]
    pub rate: f32,
    /// Samples in one step
    #[arg(long, default_value_t = 2048, value_parser = value_parser!(u32).range(64..))]
    pub batch: u32,
    /// Runs with different seeds play different games
    #[arg(long, default_value_t = 1)]
    pub seed: u16,
    /// Play only the Kth of N parts of each generation, in a folder that the shards share or sync.
    /// The first shard also trains
    #[arg(long, value_name = "K/N", default_value = "1/1")]
    pub shard: Shard,
    #[command(flatten)]
    pub recipe: Recipe,
    #[command(flatten)]
    pub gate: Gate,
}

impl Cycle {
    /// Plays the next generation's games, for as long as `goes_on` says.
    pub fn generate(&self, folder: &Folder, goes_on: impl Fn() -> bool + Sync) -> Fallible<Plan> {
        let number = folder.next_number();
        let (out, seed) = (folder.games(number), self.seed_of(number));
        let plan = Plan { out, chunks: self.chunks, seed, shard: self.shard };
        let champion = self.networks_with(&folder.champion());
        let frozen = self.exploit.as_deref().map(|path| self.networks_with(path));
        plan.fill_while(goes_on, |rng| {
            self.recipe.chunk(self.game.rules, &champion, frozen.as_deref(), rng)
        })?;
        Ok(plan)
    }

    /// Trains on them, and tests the result.
    pub fn learn(&self, folder: &mut Folder) -> Fallible {
        let number = folder.next_number();
        let seed = self.seed_of(number).into();
        let oldest = number.saturating_sub(self.window.into()) + 1;
        let earlier =
            self.fold_in.iter().cloned().chain((oldest..number).map(|it| folder.games(it)));
        let mut data = chunks::load(&earlier.collect::<Vec<_>>())?;
        let fresh = chunks::load(&[folder.games(number)])?;
        let samples = self.reuse * fresh.iter().map(Vec::len).sum::<usize>() as f64;
        data.extend(fresh);

        let mut model = folder.learner()?;
        let schedule = Schedule {
            samples,
            rate: self.rate,
            decay: 0.15,
            batch: self.batch,
            run: 4,
            is_final: false,
        };
        let dataset = Dataset::new(self.game.rules, data, Some(1))?;
        let loss = fit(&mut model, &dataset, &schedule, &mut Rng::with_seed(seed), |_, _| Ok(()))?;
        let challenger = self.networks_with(&folder.save_learner(&model)?);

        let against = |holder: &Path| {
            self.gate.play(self.game.rules, [&challenger, &self.networks_with(holder)], seed)
        };
        let against_anchor = against(self.exploit.as_deref().unwrap_or(&folder.network(0)))?;
        let against_champion = match self.exploit {
            None if folder.champion() == folder.network(0) => Some(against_anchor),
            None => Some(against(&folder.champion())?),
            Some(_) => None,
        };
        folder.record(Generation {
            games: u64::from(self.chunks) * u64::from(self.recipe.games),
            value_loss: loss.mean_value(),
            prior_loss: loss.mean_prior(),
            against_anchor,
            against_champion,
        })
    }

    fn networks_with(&self, setup_network: &Path) -> Vec<PathBuf> {
        [Options::paths(&self.networks), vec![setup_network.to_owned()]].concat()
    }

    fn seed_of(&self, generation: usize) -> u32 {
        u32::from(self.seed) << 16 | generation as u32
    }
}
