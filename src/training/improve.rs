//! Generate, train, gate against the champion, and repeat.
//!
//! The learner always goes on from its own latest weights. Only the champion plays, so one bad
//! generation spoils no data.

use std::path::{Path, PathBuf};
use std::time::Duration;

use fastrand::Rng;
use tabiya_files::Shard;

use super::folder::{Folder, Generation};
use crate::data::chunks::{self, Plan};
use crate::data::self_play::Recipe;
use crate::fit::{Dataset, Model, Schedule, fit};
use crate::gate::Gate;
use crate::{Error, Result, Scope, at};

/// How often a shard looks for the work of the others.
const POLL: Duration = Duration::from_secs(1);

/// What each generation does. `tabiya-train improve --help` explains each setting.
pub struct Cycle {
    pub scope: Scope,
    pub exploit: Option<PathBuf>,
    pub fold_in: Vec<PathBuf>,
    pub networks: Vec<PathBuf>,
    pub chunks: u32,
    pub window: u16,
    pub reuse: f64,
    pub rate: f32,
    pub batch: u32,
    pub seed: u16,
    pub shard: Shard,
    pub recipe: Recipe,
    pub gate: Gate,
}

impl Cycle {
    /// Goes on in a folder until the last generation, or until so many have not raised the curve.
    /// Returns the champion's path.
    pub fn improve(
        &self,
        out: &Path,
        from: Option<&Path>,
        generations: usize,
        patience: usize,
    ) -> Result<PathBuf> {
        let (purpose, is_trainer) = (self.scope.purpose(), self.shard.holds(0));
        let mut folder = Folder::open(out, purpose)?;
        self.check(out, &folder)?;
        if is_trainer && !folder.has_begun() {
            let first = from.map(|path| Model::start_from(path, purpose)).transpose()?;
            folder.begin(first.unwrap_or_else(|| self.scope.model()), &self.scope)?;
        }
        wait_until(|| Ok(folder.has_begun()))?;
        while folder.curve.len() < generations && !folder.is_flat(patience) {
            let plan = self.generate(&folder, || true)?;
            if is_trainer {
                wait_until(|| Ok(plan.missing().next().is_none()))?;
                self.learn(&mut folder)?;
            } else {
                wait_until(|| folder.catch_up())?;
            }
        }
        Ok(folder.champion())
    }

    /// Refuses, before any games are played, what would otherwise go wrong in silence.
    fn check(&self, out: &Path, folder: &Folder) -> Result {
        if let Some(frozen) = &self.exploit {
            Model::load(frozen, self.scope.purpose())?;
        }
        let was_exploiter = folder.curve.last().map(|last| last.against_champion.is_none());
        if was_exploiter == Some(self.exploit.is_none()) {
            return Err(at(out, Error::ChangedOpponent));
        }
        for games in &self.fold_in {
            if chunks::load(std::slice::from_ref(games))?.is_empty() {
                return Err(at(games, Error::NoChunks));
            }
        }
        Ok(())
    }

    /// Plays the next generation's games, for as long as `goes_on` says.
    pub(crate) fn generate(
        &self,
        folder: &Folder,
        goes_on: impl Fn() -> bool + Sync,
    ) -> Result<Plan> {
        let number = folder.next_number();
        let (out, seed) = (folder.games(number), self.seed_of(number));
        let plan = Plan { out, chunks: self.chunks, seed, shard: self.shard };
        let champion = self.networks_with(&folder.champion());
        let frozen = self.exploit.as_deref().map(|path| self.networks_with(path));
        plan.fill_while(goes_on, |rng| {
            self.recipe.chunk(&self.scope, &champion, frozen.as_deref(), rng)
        })?;
        Ok(plan)
    }

    /// Trains on them, and tests the result.
    pub(crate) fn learn(&self, folder: &mut Folder) -> Result {
        /// A small army's games give few samples, and a few large steps would teach next to nothing.
        const LEAST_STEPS: f64 = 60.0;
        const LEAST_BATCH: u32 = 64;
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
            batch: self.batch.min((samples / LEAST_STEPS) as u32).max(LEAST_BATCH),
            run: 4,
            is_final: false,
        };
        let dataset = Dataset::new(self.scope.clone(), data, Some(1))?;
        let loss = fit(&mut model, &dataset, &schedule, &mut Rng::with_seed(seed), |_, _| Ok(()))?;
        let challenger = self.networks_with(&folder.save_learner(&model)?);

        let against = |holder: &Path| {
            self.gate.play(&self.scope, [&challenger, &self.networks_with(holder)], seed)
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
        [self.networks.clone(), vec![setup_network.to_owned()]].concat()
    }

    fn seed_of(&self, generation: usize) -> u32 {
        u32::from(self.seed) << 16 | generation as u32
    }
}

fn wait_until(mut is_ready: impl FnMut() -> Result<bool>) -> Result {
    if !is_ready()? {
        eprintln!("waiting for the other shards");
        while !is_ready()? {
            std::thread::sleep(POLL);
        }
    }
    Ok(())
}
