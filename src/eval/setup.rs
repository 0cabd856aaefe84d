//! The value of an unfinished setup, and a prior over its drops.
//!
//! Both are heads on one hidden layer. Nearly every drop changes the attack inputs, so the layer is
//! computed afresh for each position.

use arrayvec::ArrayVec;
use shakmaty::Move;

use super::kernels::{Block, Kernel};
use super::network::Network;
pub(crate) use super::setup_features::Survey;
use super::setup_features::{DROP_CONTEXTS, kind};
use super::value::MAX_EVAL;
use crate::rules::{MAX_MOVES, Setup};

/// One value head for each number of drops left, then one for each drop, then for each context.
pub(crate) const VALUE_HEADS: usize = 32;
const FIRST_CONTEXT_HEAD: usize = VALUE_HEADS + 12 * 64;
pub(crate) const HEADS: usize = FIRST_CONTEXT_HEAD + DROP_CONTEXTS;

/// The head that gives White's value.
pub(crate) fn value_head(setup: &Setup) -> usize {
    setup.drops_left() - 1
}

/// Calls `visit` with each legal drop and the two heads whose sum is the log-odds that it is best.
#[inline]
pub(crate) fn for_each_prior(survey: &Survey, mut visit: impl FnMut(Move, [usize; 2])) {
    survey.for_each_drop(|piece, to, context| {
        let drop = 64 * kind(piece) + to.to_usize();
        visit(
            Move::Put { role: piece.role, to },
            [VALUE_HEADS + drop, FIRST_CONTEXT_HEAD + context],
        );
    });
}

/// Room for the hidden layer of a setup network.
#[derive(Default)]
pub(crate) struct SetupLayer(Vec<Block>);

impl SetupLayer {
    /// The value for the side to drop.
    pub(crate) fn evaluate(&mut self, network: &Network, kernel: Kernel, setup: &Setup) -> i32 {
        self.fill(network, kernel, &Survey::of(setup));
        let for_white = network.output(kernel, value_head(setup), [&self.0]);
        setup.turn().fold_wb(for_white, -for_white).clamp(-MAX_EVAL, MAX_EVAL)
    }

    /// Calls `visit` with each legal drop and its prior: the higher, the likelier to be the best.
    pub(crate) fn rate_drops(
        &mut self,
        network: &Network,
        kernel: Kernel,
        setup: &Setup,
        mut visit: impl FnMut(Move, i32),
    ) {
        let survey = Survey::of(setup);
        self.fill(network, kernel, &survey);
        // Many drops share a context, whose head is computed once.
        let mut heads = ArrayVec::<u16, { 2 * MAX_MOVES }>::new();
        let mut drops = ArrayVec::<(Move, [u16; 2]), MAX_MOVES>::new();
        let mut place_of_context = [u16::MAX; DROP_CONTEXTS];
        for_each_prior(&survey, |drop, [own_head, context_head]| {
            let shared = &mut place_of_context[context_head - FIRST_CONTEXT_HEAD];
            if *shared == u16::MAX {
                *shared = heads.len() as u16;
                heads.push(context_head as u16);
            }
            drops.push((drop, [heads.len() as u16, *shared]));
            heads.push(own_head as u16);
        });
        let mut outputs = [0; 2 * MAX_MOVES];
        network.rough_outputs(kernel, &self.0, &heads, &mut outputs);
        for &(drop, [own, shared]) in &drops {
            visit(drop, outputs[usize::from(own)] + outputs[usize::from(shared)]);
        }
    }

    fn fill(&mut self, network: &Network, kernel: Kernel, survey: &Survey) {
        self.0.resize(network.blocks, Block::ZERO);
        network.fill(kernel, &mut self.0, &survey.inputs());
    }
}
