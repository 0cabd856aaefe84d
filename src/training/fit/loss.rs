//! How wrong a network is, and the way back through its small layers.

use std::fmt;
use std::hint::black_box;
use std::iter::{Sum, zip};
use std::ops::AddAssign;

use bytemuck::Zeroable;
use multiversion::multiversion;
use tabiya_engine::eval::kernels::L2;
use tabiya_engine::eval::layer_stack::{Activations, Dense, L3, keep_loop};
use tabiya_engine::eval::network::OUTPUT_SCALE;
use tabiya_engine::eval::setup::PriorHeads;

use super::backprop::{Hidden, Sums, add_scaled};
use super::model::Model;
use super::packet::Packet;

/// Of the sigmoid that turns an output into an expected score, as games between equals bear out.
/// A label is a mean of such scores, which only the same sigmoid in the loss keeps unbiased.
const STEEPNESS: f32 = 1.5;
/// How much the prior's cross-entropy counts beside the value's squared error.
pub(super) const PRIOR_WEIGHT: f32 = 0.005;
/// A head whose share of the prior's error is smaller than this is not worth teaching.
const LEAST_PRIOR_ERROR: f32 = 2e-3;

/// From each slice's part of the sums: the loss, its gradient at those sums, and that of the model's
/// dense layers.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2+fma"))]
pub(super) fn packet_loss(
    model: &Model,
    packet: &Packet,
    parts: &[&Sums],
) -> (Loss, Sums, Vec<Dense>) {
    let mut outputs: Vec<f32> =
        packet.heads.iter().map(|&it| model.head_biases[usize::from(it)]).collect();
    let mut hidden = vec![Hidden::zeroed(); parts[0].hidden.len()];
    for part in parts {
        for (output, part) in zip(&mut outputs, &part.heads) {
            *output += part;
        }
        for (sums, part) in zip(&mut hidden, &part.hidden) {
            add_scaled(&mut sums.0, &part.0, 1.0);
        }
    }
    let (mut loss, mut at_heads) = (Loss::default(), vec![0.0; outputs.len()]);
    let mut dense_gradient = vec![Dense::zeroed(); model.dense.len()];
    let transposed = |it: &Dense| {
        std::array::from_fn(|unit| std::array::from_fn(|row| it.l2_weights[row][unit]))
    };
    let columns: Vec<_> = model.dense.iter().map(transposed).collect();
    for (index, example) in packet.examples.iter().enumerate() {
        let (outputs, at_heads) = (example.heads.of(&outputs), example.heads.of_mut(&mut at_heads));
        let drops = example.drops.of(&packet.drops);
        if !drops.is_empty() {
            loss += prior_loss(drops, outputs, at_heads);
        }
        let (head, mut output) = (usize::from(example.value_head), outputs[0]);
        let mut deep = None;
        if let Some(dense) = model.dense.get(head) {
            output += deep.insert((dense, dense.forward(&hidden[index].0))).1.output;
        }
        let said = sigmoid(STEEPNESS * output);
        let error = said - sigmoid(STEEPNESS * example.target);
        let pull = error.clamp(-packet.most_pull, packet.most_pull);
        at_heads[0] = 2.0 * pull * STEEPNESS * said * (1.0 - said);
        loss += Loss { value: (pull * (2.0 * error - pull)).into(), values: 1, ..Loss::default() };
        if let Some((dense, activations)) = &deep {
            hidden[index] = dense_backward(
                dense,
                &columns[head],
                activations,
                at_heads[0],
                &mut dense_gradient[head],
            );
        }
    }
    (loss, Sums { heads: at_heads, hidden }, dense_gradient)
}

/// Adds to `gradient`, and returns that at the first hidden layer's sums.
#[inline(always)]
#[expect(clippy::inline_always, reason = "it must take on the instruction set of its caller")]
fn dense_backward(
    dense: &Dense,
    columns: &[[f32; 2 * L2]; L3],
    Activations { l2, l3, .. }: &Activations,
    at_output: f32,
    gradient: &mut Dense,
) -> Hidden {
    let if_unclipped =
        |value: f32, slope: f32| if value > 0.0 && value < 1.0 { slope } else { 0.0 };
    add_scaled(&mut gradient.l3_weights, l3, at_output);
    let mut at_l3 = [0.0; L3];
    for unit in 0..L3 {
        at_l3[unit] = if_unclipped(l3[unit], at_output * dense.l3_weights[unit]);
    }
    add_scaled(&mut gradient.l2_biases, &at_l3, 1.0);
    let (mut at_l2, factors) = ([0.0; 2 * L2], *black_box(&at_l3));
    for (row, &input) in zip(&mut gradient.l2_weights, l2) {
        keep_loop();
        add_scaled(row, &factors, input);
    }
    for (column, &factor) in zip(columns, &at_l3) {
        keep_loop();
        add_scaled(&mut at_l2, column, factor);
    }
    let (mut at_sums, at_l2) = (Hidden::zeroed(), black_box(at_l2));
    for unit in 0..L2 {
        at_sums.0[unit] = if_unclipped(l2[unit], at_l2[unit] + 2.0 * l2[unit] * at_l2[L2 + unit]);
    }
    let at_sums = black_box(at_sums);
    add_scaled(&mut gradient.l1_biases, &at_sums.0, 1.0);
    at_sums
}

fn prior_loss(drops: &[PriorHeads], outputs: &[f32], slopes: &mut [f32]) -> Loss {
    let logit = |places: &PriorHeads| places.iter().map(|&at| outputs[usize::from(at)]).sum();
    let mut odds: Vec<f32> = drops.iter().map(logit).collect();
    let highest = odds.iter().copied().fold(f32::MIN, f32::max);
    for logit in &mut odds {
        *logit = (*logit - highest).max(-30.0).exp();
    }
    let total: f32 = odds.iter().sum();
    for (index, (places, odds)) in zip(drops, &odds).enumerate() {
        for &place in places {
            slopes[usize::from(place)] += odds / total - f32::from(index == 0);
        }
    }
    for error in slopes {
        *error = if error.abs() > LEAST_PRIOR_ERROR { PRIOR_WEIGHT * *error } else { 0.0 };
    }
    Loss { prior: (-(odds[0] / total).ln()).into(), priors: 1, ..Loss::default() }
}

/// Sums of losses, and how many examples each is over.
#[derive(Clone, Copy, Default)]
pub struct Loss {
    /// The Huber loss of the expected score, which cares little how won a won position is.
    pub(super) value: f64,
    pub(super) values: u32,
    /// The cross-entropy of the best drop.
    pub(super) prior: f64,
    pub(super) priors: u32,
}

impl Loss {
    pub(crate) fn mean_value(self) -> f64 {
        self.value / f64::from(self.values.max(1))
    }

    pub(crate) fn mean_prior(self) -> f64 {
        self.prior / f64::from(self.priors.max(1))
    }
}

impl AddAssign for Loss {
    fn add_assign(&mut self, more: Self) {
        self.value += more.value;
        self.values += more.values;
        self.prior += more.prior;
        self.priors += more.priors;
    }
}

impl Sum for Loss {
    fn sum<I: Iterator<Item = Self>>(losses: I) -> Self {
        let mut total = Self::default();
        losses.for_each(|loss| total += loss);
        total
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.values, self.priors) {
            (0, _) => write!(f, "nothing"),
            (_, 0) => write!(f, "{:.6}", self.mean_value()),
            _ => write!(f, "{:.6} (prior {:.3})", self.mean_value(), self.mean_prior()),
        }
    }
}

fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x.clamp(-20.0, 20.0)).exp())
}

/// The share of the points that the trainer takes a value to stand for.
pub(crate) fn expected_score(value: i32) -> f32 {
    sigmoid(STEEPNESS * value as f32 / OUTPUT_SCALE as f32)
}

/// The inverse of [`expected_score`], short of certainty.
pub(crate) fn value_of(score: f32) -> i32 {
    const LEAST_DOUBT: f32 = 0.001;
    let score = score.clamp(LEAST_DOUBT, 1.0 - LEAST_DOUBT);
    ((score / (1.0 - score)).ln() * OUTPUT_SCALE as f32 / STEEPNESS).round() as i32
}
