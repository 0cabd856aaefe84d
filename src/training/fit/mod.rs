//! Fits a network to samples, by gradient descent.

mod adam;
mod backprop;
mod batch;
mod dataset;
mod example;
mod learner;
mod loss;
mod model;
mod packet;
mod tile;

use fastrand::Rng;
use shakmaty::Color;

pub(super) use dataset::Dataset;
pub(super) use loss::{Loss, expected_score, value_of};
pub(super) use model::Model;

use tabiya_files::Fallible;

use adam::Step;
use batch::Batch;
use learner::Learner;

/// The training is reported this many times.
pub(super) const STAGES: usize = 10;

pub(super) struct Schedule {
    /// How many to learn from, repeats included.
    pub samples: f64,
    /// The learning rate at the start.
    pub rate: f32,
    pub decay: f32,
    pub batch: u32,
    /// Neighbouring samples that are drawn together.
    pub run: u8,
    /// Whether only the rounded weights will be kept.
    pub is_final: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Stage {
    /// From 1.
    pub number: usize,
    pub trained: Loss,
    pub held_out: Loss,
}

/// Returns the loss on the held-out games at the end.
pub(super) fn fit(
    model: &mut Model,
    dataset: &Dataset,
    schedule: &Schedule,
    rng: &mut Rng,
    mut on_stage: impl FnMut(&Model, Stage) -> Fallible,
) -> Fallible<Loss> {
    let (rules, run) = (dataset.rules, usize::from(schedule.run));
    let runs_in_a_batch = schedule.batch as usize / run;
    let mut learner = Learner::new(model, !rules.has_drops());
    let (mut runs, unseen) =
        (dataset.shuffled(run, rng), dataset.held_out(run).collect::<Vec<_>>());
    let steps = (schedule.samples / f64::from(schedule.batch)) as usize / STAGES + 1;
    let mut held_out = Loss::default();
    for stage in 1..=STAGES {
        if stage == STAGES && schedule.is_final {
            learner.freeze_heads(model);
        }
        let mut trained = Loss::default();
        for step in (stage - 1) * steps..stage * steps {
            let mut drawn: Vec<_> = runs.by_ref().take(runs_in_a_batch).collect();
            // Positions with the same kings use the same rows, which then stay in the cache.
            drawn.sort_by_cached_key(|run| Color::ALL.map(|side| run[0].board().king_of(side)));
            let batch = Batch::new(model, rules, &drawn);
            let rate = schedule.rate * rate_share(step, STAGES * steps);
            learner.step(model, &batch, Step { number: step + 1, rate, decay: schedule.decay });
            trained += batch.loss;
        }
        let loss_of = |runs| Batch::new(model, rules, runs).loss;
        held_out = unseen.chunks(runs_in_a_batch).map(loss_of).sum();
        on_stage(model, Stage { number: stage, trained, held_out })?;
    }
    Ok(held_out)
}

/// A short warm-up spares a trained network the optimiser's blind first steps.
fn rate_share(step: usize, steps: usize) -> f32 {
    const LONGEST_WARM_UP: f32 = 30.0;
    let warm_up = LONGEST_WARM_UP.min(steps as f32 / 4.0);
    (1.0 - step as f32 / steps as f32) * ((step + 1) as f32 / warm_up).min(1.0)
}
