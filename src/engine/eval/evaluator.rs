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
use crate::platform;

pub struct Evaluator {
    networks: Networks,
    kernel: Kernel,
    /// From the first position of play, or sooner.
    play: Option<Play>,
    /// For the game of the last setup.
    drops: Option<Drops>,
}

struct Play {
    network: Arc<Network>,
    stack: AccumulatorStack,
}

impl Play {
    #[cold]
    fn new(networks: &Networks) -> Self {
        let network = networks.get(Purpose::Play).clone();
        Self { stack: AccumulatorStack::new(&network), network }
    }
}

struct Drops {
    rules: RuleSet,
    network: Arc<Network>,
    accumulator: SetupAccumulator,
}

impl Evaluator {
    pub fn new(networks: &Networks, kernel: Kernel) -> Self {
        let play = platform::EMBEDS_NETWORKS.then(|| {
            // Only a rule file needs the general one.
            for purpose in Purpose::BUILT_IN.into_iter().filter(|&it| it != Purpose::General) {
                networks.get(purpose);
            }
            Play::new(networks)
        });
        Self { networks: networks.clone(), kernel, play, drops: None }
    }

    /// Starts a line, which [`push`](Self::push) and [`pop`](Self::pop) must then follow.
    pub fn start(&mut self, root: &Position) {
        let (kernel, board) = (self.kernel, root.chess().map(Chess::board));
        if board.is_some() || self.play.is_some() {
            let Play { network, stack } = self.play();
            stack.start(network, kernel, board);
        }
    }

    #[inline]
    pub fn push(&mut self, mover: Color, mv: FlatMove, child: &Position) {
        if let Position::Play(chess) = child {
            let kernel = self.kernel;
            let Play { network, stack } = self.play();
            stack.push(network, kernel, mover, mv, chess.board());
        }
    }

    #[inline]
    pub fn pop(&mut self, child: &Position) {
        if !child.is_drop_phase() {
            self.play().stack.pop();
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
                let Play { network, stack } = self.play();
                stack.evaluate(network, kernel, chess.board(), chess.turn())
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
    fn play(&mut self) -> &mut Play {
        self.play.get_or_insert_with(|| Play::new(&self.networks))
    }

    #[inline]
    fn drops(&mut self, setup: &Setup) -> &mut Drops {
        let rules = setup.rules();
        self.drops.take_if(|drops| !drops.rules.is_same_game(rules));
        self.drops.get_or_insert_with(|| Drops {
            rules: *rules,
            network: self.networks.for_drops(rules),
            accumulator: SetupAccumulator::default(),
        })
    }
}
