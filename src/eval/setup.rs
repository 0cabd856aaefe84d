//! The value of an unfinished setup, and a prior over its drops.
//!
//! Both are heads on one hidden layer. Nearly every drop changes the attack inputs, so the layer is
//! computed afresh for each position.

use shakmaty::{Move, Role, Square};

use super::kernels::{Block, Kernel};
use super::network::Network;
pub(crate) use super::setup_features::Survey;
use super::setup_features::{DROP_CONTEXTS, kind};
use super::value::MAX_EVAL;
use crate::rules::Setup;

/// One value head for each number of drops left, then one for each drop, then for each context.
pub(crate) const VALUE_HEADS: usize = 32;
const DROP_HEADS: usize = 12 * 64;
pub(crate) const HEADS: usize = VALUE_HEADS + DROP_HEADS + DROP_CONTEXTS;

/// The head that gives White's value.
pub(crate) fn value_head(setup: &Setup) -> usize {
    setup.drops_left() - 1
}

/// The two heads whose sum is the log-odds that this drop is the best.
pub(crate) fn prior_heads(survey: &Survey, role: Role, square: Square) -> [usize; 2] {
    let drop = 64 * kind(role.of(survey.setup().turn())) + square.to_usize();
    [VALUE_HEADS + drop, VALUE_HEADS + DROP_HEADS + survey.drop_context(role, square)]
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
        let output = |head| network.output(kernel, head, [&self.0]);
        let mut by_context = [None; DROP_CONTEXTS];
        for role in Role::ALL {
            for to in setup.targets(role) {
                let [drop, context] = prior_heads(&survey, role, to);
                let shared = &mut by_context[context - VALUE_HEADS - DROP_HEADS];
                visit(
                    Move::Put { role, to },
                    output(drop) + *shared.get_or_insert_with(|| output(context)),
                );
            }
        }
    }

    fn fill(&mut self, network: &Network, kernel: Kernel, survey: &Survey) {
        self.0.resize(network.blocks, Block::ZERO);
        network.fill(kernel, &mut self.0, &survey.inputs());
    }
}
