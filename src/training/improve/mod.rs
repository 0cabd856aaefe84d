//! `improve`: generate, train, gate against the champion, and repeat.
//!
//! The learner always goes on from its own latest weights. Only the champion plays, so one bad
//! generation spoils no data.

mod cycle;
mod folder;

use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;
use tabiya_engine::eval::Purpose;
use tabiya_files::{Fallible, Lock, Policy};

use super::at;
use super::data::chunks;
use super::fit::Model;
pub(super) use cycle::Cycle;
pub(super) use folder::Folder;

/// How often a shard looks for the work of the others.
const POLL: Duration = Duration::from_secs(1);

/// Keeps improving a setup network by self-play. Run it again to resume
#[derive(clap::Args)]
#[command(after_help = "Example: tabiya-train improve equinox --out runs/equinox --threads 2")]
pub(super) struct Args {
    #[command(flatten)]
    cycle: Cycle,
    /// The folder for the games, the networks and the learning curve
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The network to start from [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Stop after this generation
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    generations: usize,
    /// Stop once so many generations have not raised the curve
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = value_parser!(u16).range(1..))]
    patience: u16,
}

pub(super) fn run(args: &Args, policy: &mut Policy) -> Fallible {
    let (purpose, is_trainer) = (Purpose::of(&args.cycle.game.rules), args.cycle.shard.holds(0));
    policy.reads("a folder of --fold-in", &args.cycle.fold_in);
    policy.folder("--out", &args.out, is_trainer && Folder::is_foreign(&args.out))?;
    let _lock = is_trainer.then(|| Lock::new(&args.out)).transpose()?;
    let mut folder = Folder::open(&args.out, purpose)?;
    args.check(&folder)?;
    if is_trainer && !folder.has_begun() {
        let built_in =
            || Ok(Model::from_network(&args.cycle.game.networks.for_drops(&args.cycle.game.rules)));
        let first =
            args.from.as_deref().map_or_else(built_in, |path| Model::load(path, purpose))?;
        folder.begin(first)?;
    }
    wait_until(|| Ok(folder.has_begun()))?;
    while folder.curve.len() < args.generations && !folder.is_flat(args.patience.into()) {
        let plan = args.cycle.generate(&folder, || true)?;
        if is_trainer {
            wait_until(|| Ok(plan.missing().next().is_none()))?;
            args.cycle.learn(&mut folder)?;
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
        if let Some(frozen) = &self.cycle.exploit {
            Model::load(frozen, Purpose::of(&self.cycle.game.rules))?;
        }
        let was_exploiter = folder.curve.last().map(|last| last.against_champion.is_none());
        if was_exploiter == Some(self.cycle.exploit.is_none()) {
            return Err(at(&self.out, &"give --exploit in all of a run, or in none of it").into());
        }
        for games in &self.cycle.fold_in {
            if chunks::load(std::slice::from_ref(games))?.is_empty() {
                return Err(at(games, &"no chunks: a run's are in its numbered folders").into());
            }
        }
        Ok(())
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
