//! `improve`: generate, train, gate against the champion, and repeat.
//!
//! The learner always goes on from its own latest weights. Only the champion plays, so one bad
//! generation spoils no data.

mod folder;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::value_parser;
use fastrand::Rng;

use super::at;
use super::data::chunks::{self, Plan};
use super::data::self_play::Recipe;
use super::fit::{Dataset, Model, Schedule, fit};
use super::gate::Gate;
use crate::engine::Options;
use crate::eval::{Networks, Purpose};
use crate::output::Fallible;
use crate::rules::Variant;
use crate::shard::Shard;
use folder::{Folder, Generation};

/// How often a shard looks for the work of the others.
const POLL: Duration = Duration::from_secs(1);

/// Keeps improving a setup network by self-play. Run it again to resume
#[derive(clap::Args)]
#[command(after_help = "Example: tabiya-train improve equinox --out runs/equinox --threads 2")]
pub(super) struct Args {
    /// randomopening, equinox or placement
    variant: Variant,
    /// The folder for the games, the networks and the learning curve
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The network to start from [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Learn only to beat this frozen network, not by self-play
    #[arg(long, value_name = "FILE")]
    exploit: Option<PathBuf>,
    /// Further folders of chunks to learn from, such as an exploiter's generations
    #[arg(long, value_name = "DIR", num_args = 1..)]
    fold_in: Vec<PathBuf>,
    /// A play network to use in place of the built-in one
    #[arg(long, value_name = "FILE", default_value = "")]
    networks: String,
    /// Stop after this generation
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    generations: usize,
    /// Stop once so many generations have not raised the curve
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = value_parser!(u16).range(1..))]
    patience: u16,
    /// Chunks of new games in each generation
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(2..))]
    chunks: u32,
    /// Learn from the games of so many generations
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = value_parser!(u16).range(1..))]
    window: u16,
    /// How often each position is learned from, on average
    #[arg(long, value_name = "N", default_value_t = 2.5)]
    reuse: f64,
    /// The learning rate at the start of each generation
    #[arg(long, default_value_t = 0.0007)]
    rate: f32,
    /// Runs with different seeds play different games
    #[arg(long, default_value_t = 1)]
    seed: u16,
    /// Play only the Kth of N parts of each generation, in a folder that the shards share or sync.
    /// The first shard also trains
    #[arg(long, value_name = "K/N", default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    recipe: Recipe,
    #[command(flatten)]
    gate: Gate,
}

pub(super) fn run(args: &Args) -> Fallible {
    if !args.variant.has_drops() {
        return Err(format!("{} has no drop phase", args.variant).into());
    }
    let (purpose, is_trainer) = (Purpose::for_drops(args.variant), args.shard.holds(0));
    let mut folder = Folder::open(&args.out, purpose)?;
    args.check(&folder)?;
    if is_trainer && !folder.has_begun() {
        let built_in = || Ok(Model::from_network(Networks::embedded().get(purpose)));
        let first =
            args.from.as_deref().map_or_else(built_in, |path| Model::load(path, purpose))?;
        folder.begin(first)?;
    }
    wait_until(|| Ok(folder.has_begun()))?;
    while folder.curve.len() < args.generations && !folder.is_flat(args.patience.into()) {
        let plan = args.generate(&folder)?;
        if is_trainer {
            wait_until(|| Ok(plan.missing().next().is_none()))?;
            args.learn(&mut folder)?;
        } else {
            wait_until(|| folder.catch_up())?;
        }
    }
    println!("{}", folder.champion().display());
    Ok(())
}

impl Args {
    /// Refuses, before any games are played, what would otherwise go wrong in silence.
    fn check(&self, folder: &Folder) -> Fallible {
        if let Some(frozen) = &self.exploit {
            Model::load(frozen, Purpose::for_drops(self.variant))?;
        }
        let was_exploiter = folder.curve.last().map(|last| last.against_champion.is_none());
        if was_exploiter == Some(self.exploit.is_none()) {
            return Err(at(&self.out, &"give --exploit in all of a run, or in none of it").into());
        }
        for games in &self.fold_in {
            if chunks::load(std::slice::from_ref(games))?.is_empty() {
                return Err(at(games, &"no chunks: a run's are in its numbered folders").into());
            }
        }
        Ok(())
    }

    fn generate(&self, folder: &Folder) -> Fallible<Plan> {
        let number = folder.next_number();
        let (out, seed) = (folder.games(number), self.seed_of(number));
        let plan = Plan { out, chunks: self.chunks, seed, shard: self.shard };
        let champion = self.networks_with(&folder.champion());
        let frozen = self.exploit.as_deref().map(|path| self.networks_with(path));
        plan.fill(|rng| self.recipe.chunk(self.variant, &champion, frozen.as_deref(), rng))?;
        Ok(plan)
    }

    fn learn(&self, folder: &mut Folder) -> Fallible {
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
            decay: 0.05,
            batch: 2048,
            run: 4,
            is_final: false,
        };
        let dataset = Dataset::new(self.variant, data, Some(1))?;
        let loss = fit(&mut model, &dataset, &schedule, &mut Rng::with_seed(seed), |_, _| Ok(()))?;
        let challenger = self.networks_with(&folder.save_learner(&model)?);

        let against = |holder: &Path| {
            self.gate.play(self.variant, [&challenger, &self.networks_with(holder)], seed)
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

fn wait_until(mut is_ready: impl FnMut() -> Fallible<bool>) -> Fallible {
    if !is_ready()? {
        eprintln!("waiting for the other shards");
        while !is_ready()? {
            std::thread::sleep(POLL);
        }
    }
    Ok(())
}
