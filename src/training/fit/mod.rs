//! Fits a network to samples, by gradient descent.

mod backprop;
mod loss;
mod model;
mod packet;
mod trainer;

use fastrand::Rng;
use rayon::prelude::*;

pub use loss::Loss;
pub(super) use loss::{expected_score, value_of};
pub use model::Model;

use crate::data::Sample;
use crate::data::chunks::Chunk;
use crate::{Error, Result, Scope};
use trainer::{Batch, Step, Trainer};

/// The training is reported this many times.
pub const STAGES: usize = 10;

/// The chunks of a stream that are shuffled together, and after which it leaves a checkpoint.
const CHUNKS_IN_A_ROUND: usize = 256;

#[derive(Debug)]
pub struct Schedule {
    /// How many to learn from, repeats included.
    pub samples: f64,
    /// The learning rate at the start.
    pub rate: f32,
    pub decay: f32,
    pub batch: u32,
    /// Neighbouring samples that are drawn together.
    pub run: u8,
    /// Whether only the rounded weights will be kept. The heads are then fixed at those for the last
    /// tenth, so that the rows make up for the rounding.
    pub is_final: bool,
}

impl Schedule {
    fn steps(&self) -> usize {
        STAGES * ((self.samples / f64::from(self.batch)) as usize / STAGES + 1)
    }

    fn runs_in_a_batch(&self) -> usize {
        self.batch as usize / usize::from(self.run)
    }

    /// Makes the step of this index.
    fn descend(
        &self,
        index: usize,
        trainer: &mut Trainer,
        model: &mut Model,
        runs: &[&[Sample]],
    ) -> Loss {
        // A short warm-up spares a trained network the optimiser's blind first steps.
        const LONGEST_WARM_UP: f32 = 30.0;
        let (number, steps) = (index + 1, self.steps());
        let warmth = (number as f32 / LONGEST_WARM_UP.min(steps as f32 / 4.0)).min(1.0);
        let rate = self.rate * (1.0 - index as f32 / steps as f32) * warmth;
        let last_stage = steps - steps / STAGES;
        if self.is_final && index == last_stage {
            model.round_heads();
        }
        let freezes_heads = self.is_final && index >= last_stage;
        trainer.step(model, runs, Step { number, rate, decay: self.decay, freezes_heads })
    }
}

#[derive(Clone, Copy)]
pub struct Stage {
    /// From 1.
    pub number: usize,
    pub trained: Loss,
    pub held_out: Loss,
}

/// Returns the loss on the held-out games at the end.
pub fn fit(
    model: &mut Model,
    dataset: &Dataset,
    schedule: &Schedule,
    rng: &mut Rng,
    mut on_stage: impl FnMut(&Model, Stage) -> Result,
) -> Result<Loss> {
    let (scope, run) = (&dataset.scope, usize::from(schedule.run));
    let (runs_in_a_batch, steps) = (schedule.runs_in_a_batch(), schedule.steps() / STAGES);
    let mut trainer = Trainer::new(model, scope.clone());
    let (mut runs, unseen) =
        (dataset.shuffled(run, rng), dataset.held_out(run).collect::<Vec<_>>());
    let mut held_out = Loss::default();
    for stage in 1..=STAGES {
        let step = |index| {
            let drawn: Vec<_> = runs.by_ref().take(runs_in_a_batch).collect();
            schedule.descend(index, &mut trainer, model, &drawn)
        };
        let trained = ((stage - 1) * steps..stage * steps).map(step).sum();
        let loss_of = |runs| Batch::new(model, scope, runs).loss;
        held_out = unseen.chunks(runs_in_a_batch).map(loss_of).sum();
        on_stage(model, Stage { number: stage, trained, held_out })?;
    }
    Ok(held_out)
}

/// Learns from chunks that are made as they are needed, so that memory stays flat. Each sample is
/// seen once, but a round mixes samples of one game, so the loss reads low while the rate is high.
pub struct Stream<'a> {
    pub model: Model,
    schedule: &'a Schedule,
    trainer: Trainer,
    rounds: usize,
    steps: usize,
}

impl<'a> Stream<'a> {
    pub fn new(mut model: Model, scope: Scope, schedule: &'a Schedule) -> Self {
        let trainer = Trainer::new(&mut model, scope);
        Self { model, schedule, trainer, rounds: 0, steps: 0 }
    }

    /// The share of the steps that has been made.
    pub fn progress(&self) -> f64 {
        self.steps as f64 / self.schedule.steps() as f64
    }

    /// Learns from the next chunks, if there are steps left. `make` gives the chunk of a number,
    /// which has at least `chunk_size` samples.
    pub fn round(&mut self, chunk_size: usize, make: impl Fn(u64) -> Chunk + Sync) -> Option<Loss> {
        let schedule = self.schedule;
        let steps_left = Some(schedule.steps() - self.steps).filter(|&left| left > 0)?;
        let chunks_for = |steps: usize| (steps * schedule.batch as usize).div_ceil(chunk_size);
        let count = chunks_for(steps_left).min(CHUNKS_IN_A_ROUND.max(chunks_for(1)));
        let numbers = (0..count).into_par_iter().map(|at| (self.rounds as u64) << 20 | at as u64);
        let chunks: Vec<Chunk> = numbers.map(&make).collect();
        let mut runs: Vec<_> =
            chunks.iter().flat_map(|it| it.chunks(schedule.run.into())).collect();
        Rng::with_seed(self.rounds as u64).shuffle(&mut runs);
        self.rounds += 1;
        let step = |runs| {
            self.steps += 1;
            schedule.descend(self.steps - 1, &mut self.trainer, &mut self.model, runs)
        };
        Some(runs.chunks_exact(schedule.runs_in_a_batch()).take(steps_left).map(step).sum())
    }

    /// All that the next round depends on.
    pub fn checkpoint(&mut self) -> Vec<u8> {
        let mut bytes = [self.rounds, self.steps].map(|it| (it as u32).to_le_bytes()).concat();
        let floats = self.model.weights().chain(self.trainer.moments());
        floats.for_each(|float| bytes.extend(float.to_le_bytes()));
        bytes
    }

    /// Goes on from a checkpoint of the same run.
    pub fn restore(&mut self, checkpoint: &[u8]) -> Option<()> {
        let mut words = checkpoint.as_chunks().0.iter().copied();
        self.rounds = u32::from_le_bytes(words.next()?) as usize;
        self.steps = u32::from_le_bytes(words.next()?) as usize;
        for float in self.model.weights().chain(self.trainer.moments()) {
            *float = f32::from_le_bytes(words.next()?);
        }
        words.next().is_none().then_some(())
    }
}

/// Unless told otherwise, one chunk in so many is held out, and never more than the second number.
const HELD_OUT_SHARE: usize = 100;
const MOST_HELD_OUT: usize = 2;

pub struct Dataset {
    scope: Scope,
    trained: Vec<Chunk>,
    /// Whole chunks, so that no game is on both sides.
    held_out: Vec<Chunk>,
}

impl Dataset {
    /// The last chunks are held out, unless there is only one.
    pub fn new(scope: Scope, mut chunks: Vec<Chunk>, held_out: Option<usize>) -> Result<Self> {
        chunks.retain(|chunk| !chunk.is_empty());
        // Only the drop phase has best drops, and each of its games has some.
        let is_of_drops = |chunk: &Chunk| chunk.iter().any(|sample| sample.best_drop().is_some());
        if chunks.iter().any(|chunk| is_of_drops(chunk) != scope.has_drops()) {
            return Err(Error::OtherPhase);
        }
        let spare = chunks.len().checked_sub(1).ok_or(Error::TooFewSamples)?;
        let held_out = held_out.unwrap_or(spare.div_ceil(HELD_OUT_SHARE).min(MOST_HELD_OUT));
        let held_out = chunks.split_off(chunks.len() - held_out.min(spare));
        Ok(Self { scope, trained: chunks, held_out })
    }

    /// Deals every run of neighbours once, in a random order, before it deals any again.
    fn shuffled(&self, run: usize, rng: &mut Rng) -> impl Iterator<Item = &[Sample]> {
        let mut runs: Vec<_> = self.trained.iter().flat_map(|chunk| chunk.chunks(run)).collect();
        (0..runs.len()).cycle().map(move |next| {
            let drawn = rng.usize(next..runs.len());
            runs.swap(next, drawn);
            runs[next]
        })
    }

    fn held_out(&self, run: usize) -> impl Iterator<Item = &[Sample]> {
        self.held_out.iter().flat_map(move |chunk| chunk.chunks(run))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tabiya_engine::eval::Purpose;
    use tabiya_engine::eval::network::Shape;
    use tabiya_engine::eval::play::BUCKET_INPUTS;
    use tabiya_rules::Position;
    use tabiya_rules::Variant;

    #[test]
    fn a_stream_that_resumes_from_its_checkpoint_ends_the_same() {
        let schedule =
            Schedule { samples: 600.0, rate: 0.01, decay: 0.1, batch: 64, run: 2, is_final: true };
        let shape = Shape { inputs: BUCKET_INPUTS, stack_width: 128, ..Purpose::Play.shape(128) };
        let start = || {
            Stream::new(
                Model::random(shape, &mut Rng::with_seed(1)),
                Variant::Chess.into(),
                &schedule,
            )
        };
        let make = |number: u64| {
            let (mut rng, start) = (Rng::with_seed(number), Position::start(Variant::Chess));
            let position = start.after(rng.choice(start.legal_moves()).unwrap());
            vec![Sample::new(&position, rng.i32(-99..99), None); 2]
        };
        let (mut whole, mut resumed) = (start(), start());
        whole.round(2, make).unwrap();
        assert!(whole.progress() < 1.0);
        resumed.restore(&whole.checkpoint()).unwrap();
        for stream in [&mut whole, &mut resumed] {
            while stream.round(2, make).is_some() {}
        }
        assert!(whole.checkpoint() == resumed.checkpoint());
        assert!(whole.model.floats() != start().model.floats());
    }

    #[test]
    fn whole_chunks_are_held_out_and_the_rest_is_dealt_once_a_round() {
        let position = Position::start(Variant::Chess);
        let chunk = |first| (first..first + 5).map(|n| Sample::new(&position, n, None)).collect();
        let dataset =
            Dataset::new(Variant::Chess.into(), [0, 5, 10].map(chunk).into(), None).unwrap();
        assert!(dataset.held_out(2).flatten().map(Sample::score).eq(10..15));

        let mut rng = Rng::with_seed(1);
        let mut runs = dataset.shuffled(2, &mut rng);
        for _ in 0..2 {
            let mut round: Vec<i32> = runs.by_ref().take(6).flatten().map(Sample::score).collect();
            assert!(!round.is_sorted());
            round.sort_unstable();
            assert!(round.into_iter().eq(0..10));
        }
    }
}
