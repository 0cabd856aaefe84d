//! Fits a network to samples.

use std::path::PathBuf;
use std::time::Instant;

use fastrand::Rng;

use super::backprop::{Backprop, Loss};
use super::example::Example;
use super::model::{Model, Optimiser};
use super::sample::Sample;
use super::{Result, chunks};
use crate::eval::file;
use crate::eval::network::{MAX_WIDTH, Purpose, WIDTH_STEP, is_allowed_width};

/// The training is reported and saved this many times.
const STAGES: usize = 10;
/// The share of the samples that is never trained on, to show overfitting: one in so many.
const HELD_OUT: usize = 100;

/// Trains a network
#[derive(clap::Args)]
#[command(after_help = "Example: tabiya-train train play data/play --samples 400 --out play.tnn")]
pub(super) struct Args {
    /// What the network evaluates
    purpose: Purpose,
    /// Folders of chunks
    data: Vec<PathBuf>,
    /// Where the network goes, after each tenth of the training
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Go on from this network
    #[arg(long, value_name = "FILE", conflicts_with = "width")]
    from: Option<PathBuf>,
    /// Hidden units
    #[arg(long, default_value_t = 256)]
    width: usize,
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

pub(super) fn run(args: &Args) -> Result<()> {
    let mut rng = Rng::with_seed(args.seed);
    let mut model = first_model(args, &mut rng)?;
    let save = |model: &Model| {
        chunks::write_whole(&args.out, &file::encode(&model.quantised(args.purpose)))
    };
    if args.samples <= 0.0 {
        return save(&model);
    }
    let samples = chunks::load(&args.data)?;
    // Only the samples of the drop phase name a best drop.
    if samples.iter().any(|sample| sample.best_drop().is_some() == (args.purpose == Purpose::Play))
    {
        return Err("the data folders hold samples of the other phase".into());
    }
    let mut runs: Vec<&[Sample]> = samples.chunks_exact(args.run.into()).collect();
    let held_out = runs.split_off(runs.len() - (runs.len() / HELD_OUT).min(50_000));
    if held_out.is_empty() {
        return Err("the data folders hold too few samples".into());
    }
    eprintln!("{} samples", samples.len());

    let mut examples: Vec<Example> = (0..args.run).map(|_| Example::default()).collect();
    let (mut backprop, mut optimiser) = (Backprop::new(model.shape), Optimiser::new(model.shape));
    let mut gradient = Model::zeros(model.shape);
    let mut order = Shuffled { runs, next: 0, rng: rng.fork() };
    let mut learn =
        |backprop: &mut Backprop, model: &Model, run: &[Sample], gradient: &mut Model| {
            std::iter::zip(&mut examples, run)
                .for_each(|(example, sample)| example.set(args.purpose, sample, &mut rng));
            backprop.run(model, &examples, gradient);
        };

    let steps_per_stage = (args.samples * 1e6 / f64::from(args.batch)) as usize / STAGES + 1;
    let started = Instant::now();
    for stage in 0..STAGES {
        for step in stage * steps_per_stage..(stage + 1) * steps_per_stage {
            for _ in 0..args.batch / u32::from(args.run) {
                learn(&mut backprop, &model, order.draw(), &mut gradient);
            }
            let rate = args.rate * rate_share(step, STAGES * steps_per_stage);
            optimiser.step(&mut model, &mut gradient, rate, args.decay);
        }
        let trained = describe(std::mem::take(&mut backprop.loss));
        let mut unused = Model::zeros(model.shape);
        for run in &held_out {
            learn(&mut backprop, &model, run, &mut unused);
        }
        let tested = describe(std::mem::take(&mut backprop.loss));
        eprintln!(
            "{}/{STAGES} after {:.0?}: loss {trained}, held out {tested}",
            stage + 1,
            started.elapsed()
        );
        save(&model)?;
    }
    Ok(())
}

fn first_model(args: &Args, rng: &mut Rng) -> Result<Model> {
    let Some(path) = &args.from else {
        if !is_allowed_width(args.width) {
            return Err(
                format!("the width must be a multiple of {WIDTH_STEP} up to {MAX_WIDTH}").into()
            );
        }
        return Ok(Model::random(args.purpose.shape(args.width), rng));
    };
    let network = file::load(path).map_err(|error| chunks::at(path, &error))?;
    if network.purpose != args.purpose {
        return Err(chunks::at(path, &"this network has another purpose").into());
    }
    Ok(Model::from_network(&network))
}

/// A short warm-up spares a trained network the optimiser's blind first steps.
fn rate_share(step: usize, steps: usize) -> f32 {
    const WARM_UP_STEPS: f32 = 30.0;
    (1.0 - step as f32 / steps as f32) * ((step + 1) as f32 / WARM_UP_STEPS).min(1.0)
}

fn describe(loss: Loss) -> String {
    let value = format!("{:.6}", loss.value / loss.values as f64);
    match loss.priors {
        0 => value,
        priors => format!("{value} (prior {:.3})", loss.prior / priors as f64),
    }
}

/// Deals every run once, in a random order, before it deals any again.
struct Shuffled<'a> {
    runs: Vec<&'a [Sample]>,
    next: usize,
    rng: Rng,
}

impl<'a> Shuffled<'a> {
    fn draw(&mut self) -> &'a [Sample] {
        if self.next == 0 {
            self.rng.shuffle(&mut self.runs);
        }
        let run = self.runs[self.next];
        self.next = (self.next + 1) % self.runs.len();
        run
    }
}
