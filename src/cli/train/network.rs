//! `tabiya-train train`: fits a network to folders of chunks, or to a teacher.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use fastrand::Rng;
use tabiya_engine::eval::Purpose;
use tabiya_engine::eval::kernels::{MAX_WIDTH, WIDTH_STEP};
use tabiya_engine::eval::network::{Shape, is_allowed_width};
use tabiya_engine::eval::play::{BUCKET_INPUTS, KingBuckets};
use tabiya_files::{Content, Policy};
use tabiya_rules::Variant;
use tabiya_training::fit::{Dataset, Model, STAGES, Schedule, Stage, fit};
use tabiya_training::{RUN, Scope, chunks};

use super::flags::{Starts, drop_games};

/// Trains a network
#[derive(clap::Args)]
#[command(after_help = "Example: tabiya-train train play data/play --samples 400 --out play.tnn")]
pub struct TrainArgs {
    /// What the network evaluates: play, or the drops of a variant, of a rule file or in general
    #[arg(value_name = "PURPOSE", value_parser = trained_game)]
    scope: Scope,
    /// Folders of chunks
    #[arg(conflicts_with = "teacher")]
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
    /// King buckets of a play network: 1, 8 or 16 [default: 16, or as many as the network has]
    #[arg(long = "buckets", value_name = "N", value_parser = bucket_inputs)]
    inputs: Option<usize>,
    /// Give a play network hidden layers, which read so many units of each view
    #[arg(long, value_name = "N", value_parser = parse_width)]
    stack_width: Option<usize>,
    /// Learn play from this Stockfish network, with no data on disk. Run it again to resume
    #[arg(long, value_name = "FILE", conflicts_with = "run")]
    teacher: Option<PathBuf>,
    #[command(flatten)]
    starts: Starts,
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

pub fn run(args: &TrainArgs, policy: &mut Policy) -> Result<()> {
    let &TrainArgs { ref scope, rate, decay, batch, run, .. } = args;
    policy.reads_rules(scope.game());
    policy.reads("the network of --from", &args.from);
    policy.reads("the teacher", &args.teacher);
    let out = policy.claim("--out", &args.out, Content::Network)?;
    let purpose = scope.purpose();
    let mut rng = Rng::with_seed(args.seed);
    if scope.has_drops() && (args.inputs.or(args.stack_width).is_some() || args.teacher.is_some()) {
        bail!("--buckets, --stack-width and --teacher are for the play network");
    }
    let shaped = |old: Shape| Shape {
        inputs: args.inputs.unwrap_or(old.inputs),
        width: args.width.unwrap_or(old.width),
        stack_width: args.stack_width.unwrap_or(old.stack_width),
        ..old
    };
    let mut model = match &args.from {
        Some(path) => Model::start_from(path, purpose)?,
        None => Model::random(Shape { stack_width: 0, ..shaped(purpose.shape(256)) }, &mut rng),
    };
    model.grow(shaped(model.shape()), &mut rng)?;
    if args.samples <= 0.0 {
        model.save(&out.part(), purpose)?;
        return Ok(out.finish_part()?);
    }
    let schedule =
        Schedule { samples: args.samples * 1e6, rate, decay, batch, run, is_final: true };
    let started = Instant::now();
    if let Some(teacher) = &args.teacher {
        let (games, schedule) =
            (args.starts.games(teacher)?, Schedule { run: RUN as u8, ..schedule });
        let checkpoint = args.out.with_added_extension("checkpoint");
        let report = |progress: f64, loss| {
            eprintln!("{:.1}% after {:.0?}: loss {loss}", 100.0 * progress, started.elapsed());
        };
        games
            .teach(model, &schedule, args.seed, &checkpoint, report)?
            .save(&out.part(), purpose)?;
        out.finish_part()?;
        return Ok(std::fs::remove_file(checkpoint)?);
    }
    let dataset = Dataset::new(scope.clone(), chunks::load(&args.data)?, None)?;
    let report = |model: &Model, Stage { number, trained, held_out }| {
        let elapsed = started.elapsed();
        eprintln!("{number}/{STAGES} after {elapsed:.0?}: loss {trained}, held out {held_out}");
        model.save(&out.part(), purpose)
    };
    fit(&mut model, &dataset, &schedule, &mut rng, report)?;
    Ok(out.finish_part()?)
}

fn bucket_inputs(text: &str) -> Result<usize, &'static str> {
    let inputs = text.parse::<u8>().ok().map(|count| usize::from(count) * BUCKET_INPUTS);
    inputs.filter(|&it| KingBuckets::with_inputs(it).is_some()).ok_or("give 1, 8 or 16")
}

fn parse_width(text: &str) -> Result<usize> {
    let width = text.parse().ok().filter(|&width| is_allowed_width(width));
    width.with_context(|| format!("the width must be a multiple of {WIDTH_STEP} up to {MAX_WIDTH}"))
}

fn trained_game(text: &str) -> Result<Scope> {
    if text == Purpose::Play.name() { Ok(Variant::Chess.into()) } else { drop_games(text) }
}
