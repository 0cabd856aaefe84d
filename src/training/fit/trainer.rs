//! One step of descent: a batch's gradient, and Adam with decoupled weight decay.
//!
//! The threads share out whole packets and whole slices, so no result depends on their number.

use std::iter::zip;

use bytemuck::{Zeroable, cast_slice_mut};
use multiversion::multiversion;
use rayon::prelude::*;
use tabiya_engine::eval::layer_stack::Dense;
use tabiya_engine::eval::play::BUCKET_INPUTS;

use super::backprop::{Forward, Slice, Sums, Tile, backward, forward, transposed};
use super::loss::{Loss, packet_loss};
use super::model::{MAX_WEIGHT, Model, symmetrise_biases};
use super::packet::{Packet, locality};
use crate::Scope;
use crate::data::Sample;

const RUNS_IN_A_PACKET: usize = 128;
const MOMENTUM_KEPT: f32 = 0.9;
const VARIANCE_KEPT: f32 = 0.999;
/// A part of each step moves a man's row in all king buckets alike. A bucket sees only a part of
/// the data, so what is its own changes more slowly.
const BUCKET_RATE: f32 = 0.6;

/// The samples of one step, after the forward pass.
pub(super) struct Batch {
    packets: Vec<Packet>,
    /// For each slice and packet.
    forwards: Vec<Vec<Forward>>,
    /// For each packet, the loss's gradient at its sums.
    at_sums: Vec<Sums>,
    dense_gradient: Vec<Dense>,
    pub loss: Loss,
}

impl Batch {
    pub(super) fn new(model: &Model, scope: &Scope, runs: &[&[Sample]]) -> Self {
        let mut runs = runs.to_vec();
        if !scope.has_drops() {
            runs.par_sort_by_cached_key(|run| locality(model.shape, &run[0].board()));
        }
        let pack = |runs| Packet::new(model.shape, scope, runs);
        let packets: Vec<Packet> = runs.par_chunks(RUNS_IN_A_PACKET).map(pack).collect();
        let through = |slice| packets.iter().map(|packet| forward(slice, packet)).collect();
        let forwards: Vec<Vec<Forward>> = model.slices.par_iter().map(through).collect();
        let losses = packets.par_iter().enumerate().map(|(index, packet)| {
            let parts: Vec<_> = forwards.iter().map(|slice| &slice[index].sums).collect();
            packet_loss(model, packet, &parts)
        });
        let (mut loss, mut at_sums) = (Loss::default(), Vec::new());
        let mut dense_gradient = vec![Dense::zeroed(); model.dense.len()];
        for (its_loss, its_sums, mut dense) in losses.collect::<Vec<_>>() {
            loss += its_loss;
            at_sums.push(its_sums);
            let all = cast_slice_mut::<_, f32>(&mut dense_gradient);
            zip(all, cast_slice_mut::<_, f32>(&mut dense)).for_each(|(all, part)| *all += *part);
        }
        Self { packets, forwards, at_sums, dense_gradient, loss }
    }

    fn add_gradient(&self, index: usize, slice: &Slice, gradient: &mut Slice) {
        let l1: Vec<_> = slice.l1.iter().map(transposed).collect();
        for (packet, (forward, at_sums)) in
            zip(&self.packets, zip(&self.forwards[index], &self.at_sums))
        {
            backward(slice, &l1, packet, forward, at_sums, gradient);
        }
    }

    fn bias_gradient(&self, heads: usize) -> Vec<f32> {
        let mut gradient = vec![0.0; heads];
        for (packet, at_sums) in zip(&self.packets, &self.at_sums) {
            for (&head, at_head) in zip(&packet.heads, &at_sums.heads) {
                gradient[usize::from(head)] += at_head;
            }
        }
        gradient
    }
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    /// From 1.
    pub number: usize,
    pub rate: f32,
    pub decay: f32,
    /// A file's heads are coarse. Fixed at those values, they let the rows make up for it.
    pub freezes_heads: bool,
}

/// The optimiser, with the ties between weights that each kind of network has.
pub(super) struct Trainer {
    scope: Scope,
    /// The moments of each slice's rows, heads and stacks, and of its factoriser.
    slices: Vec<[Adam; 4]>,
    head_biases: Adam,
    dense: Adam,
}

impl Trainer {
    pub(super) fn new(model: &mut Model, scope: Scope) -> Self {
        // Weights that start alike and get the same gradient stay alike.
        if scope.is_mirrored() {
            model.symmetrise();
        }
        let factoriser = vec![Tile::ZERO; BUCKET_INPUTS];
        let moments = |Slice { rows, heads, l1 }: &Slice| {
            [Adam::of(rows), Adam::of(heads), Adam::of(l1), Adam::of(&factoriser)]
        };
        let slices = model.slices.iter().map(moments).collect();
        Self {
            scope,
            slices,
            head_biases: Adam::of(&model.head_biases),
            dense: Adam::of(&model.dense),
        }
    }

    /// Returns the batch's loss before the step.
    pub(super) fn step(&mut self, model: &mut Model, runs: &[&[Sample]], step: Step) -> Loss {
        let (mut batch, shape) = (Batch::new(model, &self.scope, runs), model.shape);
        let (is_for_play, is_mirrored) = (!self.scope.has_drops(), self.scope.is_mirrored());
        let threads = rayon::current_num_threads();
        let share = model.slices.len().div_ceil(threads);
        let mut slices: Vec<_> = zip(&mut model.slices, &mut self.slices).enumerate().collect();
        // The first ones feed the stacks and take longer, so they are dealt round.
        slices.sort_by_key(|(index, _)| index % threads);
        // Each step of Adam leaves the gradient at zero for the next slice.
        slices.into_par_iter().with_min_len(share).for_each_init(
            || Slice::zeros(shape, shape.stack_width > 0),
            |gradient, (index, (slice, [rows, heads, l1, factoriser]))| {
                batch.add_gradient(index, slice, gradient);
                let mut for_rows = step;
                if is_for_play {
                    move_all_buckets(factoriser, &mut slice.rows, &gradient.rows, step);
                    for_rows.rate *= BUCKET_RATE;
                } else if is_mirrored {
                    gradient.symmetrise();
                }
                let for_heads =
                    Step { rate: if step.freezes_heads { 0.0 } else { step.rate }, ..step };
                rows.step(&mut slice.rows, &mut gradient.rows, for_rows);
                heads.step(&mut slice.heads, &mut gradient.heads, for_heads);
                l1.step(&mut slice.l1, &mut gradient.l1, step);
            },
        );
        let mut biases = batch.bias_gradient(shape.heads);
        if is_mirrored {
            symmetrise_biases(&mut biases);
        }
        self.head_biases.step(&mut model.head_biases, &mut biases, step);
        self.dense.step(&mut model.dense, &mut batch.dense_gradient, step);
        batch.loss
    }

    /// All that it remembers, for a checkpoint.
    pub(super) fn moments(&mut self) -> impl Iterator<Item = &mut f32> {
        let all = self.slices.iter_mut().flatten().chain([&mut self.head_biases, &mut self.dense]);
        all.flat_map(|adam| adam.momenta.iter_mut().chain(&mut adam.variances))
    }
}

/// The factoriser: what is learned of a man on a square holds wherever the king is.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2+fma"))]
fn move_all_buckets(adam: &mut Adam, rows: &mut [Tile], gradient: &[Tile], step: Step) {
    let (mut sums, mut changes) =
        (vec![Tile::ZERO; BUCKET_INPUTS], vec![Tile::ZERO; BUCKET_INPUTS]);
    for bucket in gradient.chunks_exact(BUCKET_INPUTS) {
        for (sum, row) in zip(&mut sums, bucket) {
            sum.add(row, 1.0);
        }
    }
    adam.step(&mut changes, &mut sums, step);
    for bucket in rows.chunks_exact_mut(BUCKET_INPUTS) {
        for (row, change) in zip(bucket, &changes) {
            row.add(change, 1.0);
        }
    }
}

/// The moments of one list of weights.
struct Adam {
    momenta: Vec<f32>,
    variances: Vec<f32>,
}

impl Adam {
    fn of<T>(weights: &[T]) -> Self {
        let zeros = vec![0.0; size_of_val(weights) / size_of::<f32>()];
        Self { momenta: zeros.clone(), variances: zeros }
    }

    /// Moves the weights against their gradient, and clears that.
    fn step<T: bytemuck::Pod>(&mut self, weights: &mut [T], gradient: &mut [T], step: Step) {
        descend(
            cast_slice_mut(weights),
            cast_slice_mut(gradient),
            &mut self.momenta,
            &mut self.variances,
            step,
        );
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2+fma"))]
fn descend(
    weights: &mut [f32],
    gradient: &mut [f32],
    momenta: &mut [f32],
    variances: &mut [f32],
    step: Step,
) {
    let seen = |kept: f32| 1.0 - kept.powi(step.number as i32);
    let unbiased_rate = step.rate * seen(VARIANCE_KEPT).sqrt() / seen(MOMENTUM_KEPT);
    let kept = 1.0 - step.rate * step.decay;
    for ((weight, slope), (momentum, variance)) in
        zip(zip(weights, gradient), zip(momenta, variances))
    {
        // The offset keeps the moments of unused weights out of the slow subnormal range.
        let slope = std::mem::take(slope) + 1e-12;
        *momentum += (1.0 - MOMENTUM_KEPT) * (slope - *momentum);
        *variance += (1.0 - VARIANCE_KEPT) * (slope * slope - *variance);
        let change = unbiased_rate * *momentum / (variance.sqrt() + 1e-4);
        *weight = (*weight * kept - change).clamp(-MAX_WEIGHT, MAX_WEIGHT);
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use tabiya_engine::eval::network::Shape;
    use tabiya_engine::eval::{Evaluator, Networks, Purpose, file, kernels::Kernel};
    use tabiya_rules::{Position, Variant};

    use super::super::loss::{PRIOR_WEIGHT, expected_score};
    use super::*;

    /// A random game's positions, of one phase.
    fn game(variant: Variant, rng: &mut Rng) -> Vec<Position> {
        let next = |at: &Position| rng.choice(at.legal_moves()).map(|mv| at.after(mv));
        let positions = std::iter::successors(Some(Position::start(variant)), next).take(80);
        positions.filter(|it| it.is_drop_phase() == (variant != Variant::Chess)).collect()
    }

    fn wild_model(shape: Shape, rng: &mut Rng) -> Model {
        let mut model = Model::random(shape, rng);
        model.weights().for_each(|weight| *weight += (rng.f32() - 0.5) / 8.0);
        model
    }

    fn deep_shape() -> Shape {
        Shape { stack_width: 128, ..Purpose::Play.shape(256) }
    }

    /// Checks the steepest weights of every kind, and some others, against finite differences.
    fn check_gradient(variant: Variant, shape: Shape) {
        let mut rng = Rng::with_seed(1);
        let mut model = wild_model(shape, &mut rng);
        let label = |at: &Position| {
            let drop = rng.choice(at.legal_moves()).filter(|mv| mv.is_put());
            Sample::new(at, rng.i32(-300..300), drop)
        };
        let samples: Vec<Sample> =
            game(variant, &mut Rng::with_seed(2)).iter().step_by(5).map(label).collect();
        let runs: Vec<&[Sample]> = samples.chunks(6).collect();
        let batch = Batch::new(&model, &variant.into(), &runs);
        let mut gradient = model.clone();
        for (index, slice) in gradient.slices.iter_mut().enumerate() {
            *slice = Slice::zeros(shape, !slice.l1.is_empty());
            batch.add_gradient(index, &model.slices[index], slice);
        }
        (gradient.head_biases, gradient.dense) =
            (batch.bias_gradient(shape.heads), batch.dense_gradient);

        let mut checked = 0;
        for (kind, slopes) in gradient.lists().enumerate() {
            let mut steep: Vec<usize> =
                (0..slopes.len()).filter(|&at| slopes[at].abs() > 1e-3).collect();
            assert!(slopes.is_empty() || !steep.is_empty(), "list {kind} learns nothing");
            rng.shuffle(&mut steep);
            let any: Vec<_> = (0..4).filter_map(|_| rng.choice(0..slopes.len())).collect();
            for at in steep.into_iter().take(24).chain(any) {
                let mut loss_after = |nudge: f32| {
                    model.lists().nth(kind).unwrap()[at] += nudge;
                    let loss = Batch::new(&model, &variant.into(), &runs).loss;
                    loss.value + f64::from(PRIOR_WEIGHT) * loss.prior
                };
                let measured = (loss_after(1e-3) - loss_after(-2e-3)) / 2e-3;
                loss_after(1e-3);
                let slope = f64::from(slopes[at]);
                assert!(
                    (measured - slope).abs() < 3e-4 + 0.02 * slope.abs(),
                    "{kind} {at}: {measured} {slope}"
                );
                checked += 1;
            }
        }
        assert!(checked > 100);
    }

    #[test]
    fn the_gradient_of_a_deep_play_network_matches_finite_differences() {
        check_gradient(Variant::Chess, deep_shape());
    }

    #[test]
    fn the_gradient_of_a_setup_network_matches_finite_differences() {
        check_gradient(Variant::Equinox, Purpose::Equinox.shape(128));
    }

    #[test]
    fn the_engine_says_what_the_model_does() {
        let mut rng = Rng::with_seed(3);
        let model = Model::from_network(&wild_model(deep_shape(), &mut rng).quantised());
        let mut networks = Networks::embedded();
        networks.add(&file::encode(Purpose::Play, &model.quantised())).unwrap();
        let mut evaluator = Evaluator::new(&networks, Kernel::fastest());
        let label = |at: &Position| Sample::new(at, evaluator.evaluate_afresh(at), None);
        let samples: Vec<Sample> = game(Variant::Chess, &mut rng).iter().map(label).collect();
        let runs: Vec<&[Sample]> = samples.chunks(8).collect();
        let error = |model: &Model| {
            Batch::new(model, &Variant::Chess.into(), &runs).loss.mean_value().sqrt()
        };
        let five_units = f64::from(expected_score(5) - 0.5);
        assert!(error(&model) < five_units, "{}", error(&model));

        let mut shallow = model.clone();
        shallow.dense.fill(Dense::zeroed());
        assert!(error(&shallow) > 3.0 * five_units);
    }
}
