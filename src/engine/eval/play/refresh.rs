//! The refresh cache: the last accumulator of each view, and its board.
//!
//! When a king changes its view, that board is usually only a few men away from the new one.

use arrayvec::ArrayVec;
use shakmaty::{Board, Color, Role};

use super::view::View;
use crate::eval::kernels::{Block, Kernel};
use crate::eval::network::Network;

pub(super) struct RefreshCache {
    boards: Vec<Board>,
    layers: Vec<Block>,
}

impl RefreshCache {
    pub(super) fn new(network: &Network) -> Self {
        Self {
            boards: vec![Board::empty(); View::COUNT],
            layers: network.bias().repeat(View::COUNT),
        }
    }

    pub(super) fn layer(
        &mut self,
        network: &Network,
        kernel: Kernel,
        view: View,
        board: &Board,
    ) -> &[Block] {
        let last = std::mem::replace(&mut self.boards[view.index()], board.clone());
        let (mut added, mut removed) = (ArrayVec::<u16, 32>::new(), ArrayVec::<u16, 32>::new());
        for color in Color::ALL {
            for piece in Role::ALL.map(|role| role.of(color)) {
                let (now, then) = (board.by_piece(piece), last.by_piece(piece));
                (now & !then).for_each(|square| added.push(view.input(piece, square)));
                (then & !now).for_each(|square| removed.push(view.input(piece, square)));
            }
        }
        let layer = &mut self.layers[view.index() * network.blocks..][..network.blocks];
        kernel.add_rows(layer, &network.rows, &added, &removed);
        layer
    }
}
