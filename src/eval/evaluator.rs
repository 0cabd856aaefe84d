//! One thread's accumulators, for either phase.

use shakmaty::{Move, Position as _};

use super::kernels::Kernel;
use super::play::AccumulatorStack;
use super::setup::SetupAccumulator;
use super::{Networks, Purpose};
use crate::rules::{Position, Setup};

pub(crate) struct Evaluator {
    networks: Networks,
    kernel: Kernel,
    /// Must be told of each move along the line that is being searched.
    pub play: AccumulatorStack,
    /// One for each setup network.
    setups: [SetupAccumulator; Purpose::ALL.len()],
}

impl Evaluator {
    pub(crate) fn new(networks: &Networks, kernel: Kernel) -> Self {
        let play = AccumulatorStack::new(networks.get(Purpose::Play));
        Self { networks: networks.clone(), kernel, play, setups: Default::default() }
    }

    /// The value of the current line's last position, which this must be.
    #[inline]
    pub(crate) fn evaluate(&mut self, position: &Position) -> i32 {
        match position {
            Position::Drops(setup) => {
                let purpose = Purpose::for_drops(setup.rules().nearest_built_in());
                let network = self.networks.get(purpose);
                self.setups[purpose as usize].evaluate(network, self.kernel, setup)
            }
            Position::Play(chess) => {
                let network = self.networks.get(Purpose::Play);
                self.play.evaluate(network, self.kernel, chess.board(), chess.turn())
            }
        }
    }

    /// The value of a position outside any search.
    pub(crate) fn evaluate_afresh(&mut self, position: &Position) -> i32 {
        self.play.reset();
        self.evaluate(position)
    }

    /// Calls `visit` with each legal drop and its prior: the higher, the likelier to be the best.
    pub(crate) fn rate_drops(&mut self, setup: &Setup, visit: impl FnMut(Move, i32)) {
        let purpose = Purpose::for_drops(setup.rules().nearest_built_in());
        let network = self.networks.get(purpose);
        self.setups[purpose as usize].rate_drops(network, self.kernel, setup, visit);
    }
}
