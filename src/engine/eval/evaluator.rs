//! One thread's accumulators, for either phase.

use std::sync::Arc;

use shakmaty::{Chess, Color, Move, Position as _};
use tabiya_rules::{FlatMove, Position, RuleSet, Setup};

use super::kernels::Kernel;
use super::network::Network;
use super::networks::Networks;
use super::play::AccumulatorStack;
use super::purpose::Purpose;
use super::setup::SetupAccumulator;

pub struct Evaluator {
    networks: Networks,
    kernel: Kernel,
    play_network: Arc<Network>,
    play: AccumulatorStack,
    /// For the game of the last setup.
    drops: Option<Drops>,
}

struct Drops {
    rules: RuleSet,
    network: Arc<Network>,
    accumulator: SetupAccumulator,
}

impl Evaluator {
    pub fn new(networks: &Networks, kernel: Kernel) -> Self {
        let play_network = networks.get(Purpose::Play).clone();
        let play = AccumulatorStack::new(&play_network);
        Self { networks: networks.clone(), kernel, play_network, play, drops: None }
    }

    /// Starts a line, which [`push`](Self::push) and [`pop`](Self::pop) must then follow.
    pub fn start(&mut self, root: &Position) {
        self.play.start(&self.play_network, self.kernel, root.chess().map(Chess::board));
    }

    #[inline]
    pub fn push(&mut self, mover: Color, mv: FlatMove, child: &Position) {
        if let Position::Play(chess) = child {
            self.play.push(&self.play_network, self.kernel, mover, mv, chess.board());
        }
    }

    #[inline]
    pub fn pop(&mut self, child: &Position) {
        if !child.is_drop_phase() {
            self.play.pop();
        }
    }

    /// The value of the current line's last position, which this must be.
    #[inline]
    pub fn evaluate(&mut self, position: &Position) -> i32 {
        let kernel = self.kernel;
        match position {
            Position::Drops(setup) => {
                let Drops { network, accumulator, .. } = self.drops(setup);
                accumulator.evaluate(network, kernel, setup)
            }
            Position::Play(chess) => {
                self.play.evaluate(&self.play_network, kernel, chess.board(), chess.turn())
            }
        }
    }

    /// The value of a position outside any search.
    pub fn evaluate_afresh(&mut self, position: &Position) -> i32 {
        self.start(position);
        self.evaluate(position)
    }

    /// Calls `visit` with each legal drop and its prior: the higher, the likelier to be the best.
    pub fn rate_drops(&mut self, setup: &Setup, visit: impl FnMut(Move, i32)) {
        let kernel = self.kernel;
        let Drops { network, accumulator, .. } = self.drops(setup);
        accumulator.rate_drops(network, kernel, setup, visit);
    }

    #[inline]
    fn drops(&mut self, setup: &Setup) -> &mut Drops {
        let rules = setup.rules();
        self.drops.take_if(|drops| drops.rules != *rules);
        self.drops.get_or_insert_with(|| Drops {
            rules: *rules,
            network: self.networks.for_drops(rules),
            accumulator: SetupAccumulator::default(),
        })
    }
}
