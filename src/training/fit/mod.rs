//! Fits a network to samples, by gradient descent.

mod adam;
mod backprop;
mod dataset;
mod example;
mod floats;
mod loss;
mod model;

use fastrand::Rng;

pub(super) use dataset::Dataset;
pub(super) use loss::{Loss, expected_score, value_of};
pub(super) use model::Model;

use super::data::Sample;
use crate::eval::Purpose;
use crate::output::Fallible;
use adam::Adam;
use backprop::Backprop;
use example::Example;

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
    let (purpose, run) = (dataset.purpose, usize::from(schedule.run));
    let (mut backprop, mut adam) = (Backprop::new(model.shape), Adam::new(model.shape));
    let mut gradient = Model::zeros(model.shape);
    let mut examples: Vec<Example> = (0..run).map(|_| Example::default()).collect();
    let mut learn = |model: &Model, run: &[Sample], gradient: Option<&mut Model>| {
        examples.iter_mut().zip(run).for_each(|(example, sample)| example.set(purpose, sample));
        backprop.run(model, &examples[..run.len()], gradient)
    };
    // Weights that start alike and get the same gradient stay alike.
    let is_symmetric = purpose != Purpose::Play;
    if is_symmetric {
        model.symmetrise();
    }

    let mut runs = dataset.shuffled(run, rng);
    let steps = (schedule.samples / f64::from(schedule.batch)) as usize / STAGES + 1;
    let mut held_out = Loss::default();
    for stage in 0..STAGES {
        let mut trained = Loss::default();
        for step in stage * steps..(stage + 1) * steps {
            for run in runs.by_ref().take(schedule.batch as usize / run) {
                trained += learn(model, run, Some(&mut gradient));
            }
            if is_symmetric {
                gradient.symmetrise();
            }
            let rate = schedule.rate * rate_share(step, STAGES * steps);
            adam.step(model, &mut gradient, rate, schedule.decay);
        }
        held_out = Loss::default();
        dataset.held_out(run).for_each(|run| held_out += learn(model, run, None));
        on_stage(model, Stage { number: stage + 1, trained, held_out })?;
    }
    Ok(held_out)
}

/// A short warm-up spares a trained network the optimiser's blind first steps.
fn rate_share(step: usize, steps: usize) -> f32 {
    const WARM_UP_STEPS: f32 = 30.0;
    (1.0 - step as f32 / steps as f32) * ((step + 1) as f32 / WARM_UP_STEPS).min(1.0)
}
