//! The accumulators along the line that the search is in.
//!
//! They are updated as the move is made, even if the hash table then has the value: the work fills
//! the wait for that table's memory.

use shakmaty::{Board, Color, Role};
use tabiya_rules::FlatMove;

use super::{KingBuckets, View, arrivals, head};
use crate::eval::kernels::{Block, Change, Kernel};
use crate::eval::network::Network;
use crate::eval::value::{MAX_EVAL, MAX_PLY};

pub(crate) struct AccumulatorStack {
    /// For each position of the line, a layer for each side.
    layers: Vec<Block>,
    last: usize,
    buckets: KingBuckets,
    cache: RefreshCache,
}

impl AccumulatorStack {
    pub fn new(network: &Network) -> Self {
        let layers = vec![Block::ZERO; (MAX_PLY + 2) * 2 * network.blocks];
        let buckets =
            KingBuckets::with_inputs(network.shape().inputs).expect("its file was checked");
        Self { layers, last: 0, buckets, cache: RefreshCache::new(network) }
    }

    /// Starts a new line. A line that starts among the drops needs no board.
    pub fn start(&mut self, network: &Network, kernel: Kernel, board: Option<&Board>) {
        self.last = 0;
        if let Some(board) = board {
            self.refresh_both(network, kernel, board);
        }
    }

    /// Adds the board that a move, or the last drop, has led to.
    #[inline]
    pub fn push(
        &mut self,
        network: &Network,
        kernel: Kernel,
        mover: Color,
        mv: FlatMove,
        board: &Board,
    ) {
        self.last += 1;
        let (ours, theirs) = (self.buckets.view(mover, board), self.buckets.view(!mover, board));
        let keeps_view =
            mv.role() != Role::King || self.buckets.view_from(mover, mv.origin()) == ours;
        if mv.is_drop() || mv.castling_side().is_some() {
            self.refresh_both(network, kernel, board);
        } else if keeps_view {
            self.apply(network, kernel, [ours, theirs], mover, mv);
        } else {
            self.apply(network, kernel, [theirs], mover, mv);
            self.refresh(network, kernel, board, mover);
        }
    }

    pub fn pop(&mut self) {
        self.last -= 1;
    }

    /// The value of the line's last position, whose board this must be.
    #[inline]
    pub fn evaluate(&self, network: &Network, kernel: Kernel, board: &Board, turn: Color) -> i32 {
        let layer = |side| &self.layers[layer_start(network, self.last, side)..][..network.blocks];
        network.output(kernel, head(board), [layer(turn), layer(!turn)]).clamp(-MAX_EVAL, MAX_EVAL)
    }

    fn refresh_both(&mut self, network: &Network, kernel: Kernel, board: &Board) {
        for side in Color::ALL {
            self.refresh(network, kernel, board, side);
        }
    }

    #[inline(never)]
    fn refresh(&mut self, network: &Network, kernel: Kernel, board: &Board, side: Color) {
        let layer = &mut self.layers[layer_start(network, self.last, side)..][..network.blocks];
        layer.copy_from_slice(self.cache.layer(
            network,
            kernel,
            self.buckets.view(side, board),
            board,
        ));
    }

    #[inline]
    fn apply<const N: usize>(
        &mut self,
        network: &Network,
        kernel: Kernel,
        views: [View; N],
        mover: Color,
        mv: FlatMove,
    ) {
        let (start, both) = (layer_start(network, self.last - 1, Color::Black), 2 * network.blocks);
        let (parent, layers) = self.layers[start..][..2 * both].split_at_mut(both);
        let arrives = |view: View| view.input(mv.final_role().of(mover), mv.to());
        let leaves = |view: View| view.input(mv.role().of(mover), mv.origin());
        if let Some(victim) = mv.capture() {
            let falls = |view: View| view.input(victim.of(!mover), mv.victim_square());
            let changes = views.map(|view| Change {
                layer: view.side as usize,
                added: arrives(view),
                removed: [leaves(view), falls(view)],
            });
            kernel.update(layers, parent, &network.rows, changes);
        } else {
            let changes = views.map(|view| Change {
                layer: view.side as usize,
                added: arrives(view),
                removed: [leaves(view)],
            });
            kernel.update(layers, parent, &network.rows, changes);
        }
    }
}

fn layer_start(network: &Network, step: usize, side: Color) -> usize {
    (2 * step + side as usize) * network.blocks
}

/// The last accumulator of each view, and its board. When a king changes its view, that board is
/// usually only a few men away from the new one.
struct RefreshCache {
    boards: Vec<Board>,
    layers: Vec<Block>,
}

impl RefreshCache {
    fn new(network: &Network) -> Self {
        Self {
            boards: vec![Board::empty(); View::COUNT],
            layers: network.bias().repeat(View::COUNT),
        }
    }

    fn layer(&mut self, network: &Network, kernel: Kernel, view: View, board: &Board) -> &[Block] {
        let last = std::mem::replace(&mut self.boards[view.index()], board.clone());
        let (added, removed) =
            (view.of_men(&arrivals(&last, board)), view.of_men(&arrivals(board, &last)));
        let layer = &mut self.layers[view.index() * network.blocks..][..network.blocks];
        kernel.add_rows(layer, &network.rows, &added, &removed);
        layer
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::{Evaluator, Networks, Purpose};
    use tabiya_rules::{Position, Variant};

    #[test]
    fn updates_equal_a_fresh_evaluation() {
        let networks = Networks::embedded();
        let (network, kernel) = (networks.get(Purpose::Play), Kernel::fastest());
        let mut updated = Evaluator::new(&networks, kernel);
        let buckets = KingBuckets::with_inputs(network.shape().inputs).unwrap();
        let fresh = |board: &Board, turn: Color| {
            let [ours, theirs] = [turn, !turn].map(|side| {
                let mut layer = network.bias().to_vec();
                kernel.add_rows(
                    &mut layer,
                    &network.rows,
                    &buckets.view(side, board).inputs(board),
                    &[],
                );
                layer
            });
            network.output(kernel, head(board), [&ours, &theirs]).clamp(-MAX_EVAL, MAX_EVAL)
        };
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut castlings, mut en_passants) = (0, 0);
        for &variant in Variant::ALL.iter().cycle().take(200) {
            let mut line = vec![Position::start(variant)];
            updated.start(&line[0]);
            while line.len() < MAX_PLY {
                let position = line.last().unwrap().clone();
                if !position.is_drop_phase() && rng.bool() {
                    let (board, turn) = (position.board(), position.turn());
                    assert_eq!(updated.evaluate(&position), fresh(board, turn));
                }
                let moves = position.legal_moves();
                let rare = moves.iter().find(|mv| mv.is_castle() || mv.is_en_passant());
                let Some(&mv) = rare.or(rng.choice(&moves)) else { break };
                if line.len() > 1 && rng.u8(..5) == 0 {
                    line.pop();
                    updated.pop(&position);
                } else {
                    castlings += u32::from(mv.is_castle());
                    en_passants += u32::from(mv.is_en_passant());
                    line.push(position.after(mv));
                    updated.push(position.turn(), mv.into(), line.last().unwrap());
                }
            }
        }
        assert!(castlings > 10 && en_passants > 10);
    }
}
