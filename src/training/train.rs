//! `train`: fits a network to folders of chunks.

use std::path::PathBuf;
use std::time::Instant;

use fastrand::Rng;
use tabiya_engine::eval::Purpose;
use tabiya_engine::eval::kernels::WIDTH_STEP;
use tabiya_engine::eval::network::{MAX_WIDTH, is_allowed_width};
use tabiya_files::{Content, Fallible, LoadedRules, Policy};
use tabiya_rules::{RuleSet, Variant};

use super::data::chunks;
use super::drop_game;
use super::fit::{Dataset, Model, STAGES, Schedule, Stage, fit};

/// Trains a network
#[derive(clap::Args)]
#[command(after_help = "Example: tabiya-train train play data/play --samples 400 --out play.tnn")]
pub(super) struct Args {
    /// What the network evaluates: play, or the drops of a variant or a rule file
    #[arg(value_name = "PURPOSE", value_parser = trained_game)]
    game: LoadedRules,
    /// Folders of chunks
    data: Vec<PathBuf>,
    /// Where the network goes. Until then FILE.part has it, after each tenth of the training
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Go on from this network
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Hidden units for each view [default: 256, or as many as the network has]
    #[arg(long, value_parser = parse_width)]
    width: Option<usize>,
    /// Millions of samples to learn from, repeats included. With 0 the network stays untrained
    #[arg(long)]
    samples: f64,
    /// The learning rate at the start. It falls evenly to nothing
    #[arg(long, default_value_t = 0.002)]
    rate: f32,
    /// Weight decay
    #[arg(long, default_value_t = 0.01)]
    decay: f32,
    /// Samples in one step
    #[arg(long, default_value_t = 8192, value_parser = clap::value_parser!(u32).range(64..))]
    batch: u32,
    /// Neighbouring samples that are drawn together
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=64))]
    run: u8,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub(super) fn run(args: &Args, policy: &mut Policy) -> Fallible {
    let &Args { game: LoadedRules { rules, .. }, rate, decay, batch, run, .. } = args;
    policy.reads_rules([&args.game]);
    policy.reads("the network of --from", &args.from);
    let out = policy.claim("--out", &args.out, Content::Network)?;
    let purpose = Purpose::of(&rules);
    let mut rng = Rng::with_seed(args.seed);
    let mut model = match &args.from {
        Some(path) => Model::load(path, purpose)?,
        None => Model::random(purpose.shape(args.width.unwrap_or(256)), &mut rng),
    };
    if let Some(width) = args.width {
        model.widen(width, &mut rng)?;
    }
    if args.samples <= 0.0 {
        model.save(&out.part(), purpose)?;
        return Ok(out.finish_part()?);
    }
    let dataset = Dataset::new(rules, chunks::load(&args.data)?, None)?;
    let schedule =
        Schedule { samples: args.samples * 1e6, rate, decay, batch, run, is_final: true };
    let started = Instant::now();
    let report = |model: &Model, Stage { number, trained, held_out }| {
        let elapsed = started.elapsed();
        eprintln!("{number}/{STAGES} after {elapsed:.0?}: loss {trained}, held out {held_out}");
        model.save(&out.part(), purpose)
    };
    fit(&mut model, &dataset, &schedule, &mut rng, report)?;
    Ok(out.finish_part()?)
}

fn parse_width(text: &str) -> Result<usize, String> {
    let width = text.parse().ok().filter(|&width| is_allowed_width(width));
    width.ok_or_else(|| format!("the width must be a multiple of {WIDTH_STEP} up to {MAX_WIDTH}"))
}

fn trained_game(text: &str) -> Fallible<LoadedRules> {
    if text == Purpose::Play.name() {
        Ok(RuleSet::from(Variant::Chess).into())
    } else {
        drop_game(text)
    }
}
