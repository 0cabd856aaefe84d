//! The accumulators along the line that the search is in. A move changes at most four inputs.

use arrayvec::ArrayVec;
use shakmaty::{Board, ByColor, CastlingSide, Color, Move, Role, Square};

use super::head;
use super::refresh::RefreshCache;
use super::view::View;
use crate::eval::kernels::{Block, Kernel};
use crate::eval::network::Network;
use crate::eval::value::{MAX_EVAL, MAX_PLY};

/// One position along the line that the search is in.
#[derive(Clone, Copy)]
struct Step {
    mover: Color,
    /// `None` where the position does not follow from the one before by a move.
    mv: Option<Move>,
    is_computed: ByColor<bool>,
}

impl Step {
    const FRESH: Self =
        Self { mover: Color::White, mv: None, is_computed: ByColor { white: false, black: false } };

    /// The move, unless it changes every input of this side's view.
    fn small_change(self, side: Color) -> Option<Move> {
        let changes_view = |mv: Move| {
            let to = mv.castling_side().map_or(mv.to(), |wing| wing.king_to(side));
            mv.from().is_some_and(|from| View::with_king(side, from) != View::with_king(side, to))
        };
        self.mv.filter(|&mv| !(mv.role() == Role::King && self.mover == side && changes_view(mv)))
    }
}

/// The accumulators of each position along a line. They are computed only when asked for.
pub(crate) struct AccumulatorStack {
    steps: ArrayVec<Step, { MAX_PLY + 2 }>,
    /// For each step, a layer for each side.
    layers: Vec<Block>,
    cache: RefreshCache,
}

impl AccumulatorStack {
    pub(crate) fn new(network: &Network) -> Self {
        let layers = vec![Block::ZERO; (MAX_PLY + 2) * 2 * network.blocks];
        Self {
            steps: ArrayVec::from_iter([Step::FRESH]),
            layers,
            cache: RefreshCache::new(network),
        }
    }

    /// Starts a new line, from any position.
    pub(crate) fn reset(&mut self) {
        self.steps.clear();
        self.steps.push(Step::FRESH);
    }

    pub(crate) fn push(&mut self, mover: Color, mv: Move) {
        self.steps.push(Step { mover, mv: Some(mv).filter(|mv| !mv.is_put()), ..Step::FRESH });
    }

    pub(crate) fn pop(&mut self) {
        self.steps.pop();
    }

    /// The value of the line's last position, whose board this must be.
    pub(crate) fn evaluate(
        &mut self,
        network: &Network,
        kernel: Kernel,
        board: &Board,
        turn: Color,
    ) -> i32 {
        for side in Color::ALL {
            self.catch_up(network, kernel, board, side);
        }
        let last = self.steps.len() - 1;
        let layer = |side| &self.layers[layer_start(network, last, side)..][..network.blocks];
        network.output(kernel, head(board), [layer(turn), layer(!turn)]).clamp(-MAX_EVAL, MAX_EVAL)
    }

    fn catch_up(&mut self, network: &Network, kernel: Kernel, board: &Board, side: Color) {
        let last = self.steps.len() - 1;
        let mut known = last;
        while !self.steps[known].is_computed[side] {
            if self.steps[known].small_change(side).is_none() {
                return self.refresh(network, kernel, board, side);
            }
            known -= 1;
        }
        let view = View::of(side, board);
        for index in known + 1..=last {
            self.apply(network, kernel, view, index);
            self.steps[index].is_computed[side] = true;
        }
    }

    #[inline(never)]
    fn refresh(&mut self, network: &Network, kernel: Kernel, board: &Board, side: Color) {
        let last = self.steps.len() - 1;
        let layer = &mut self.layers[layer_start(network, last, side)..][..network.blocks];
        layer.copy_from_slice(self.cache.layer(network, kernel, View::of(side, board), board));
        self.steps[last].is_computed[side] = true;
    }

    fn apply(&mut self, network: &Network, kernel: Kernel, view: View, index: usize) {
        let (earlier, later) = self.layers.split_at_mut(layer_start(network, index, view.side));
        let parent = &earlier[layer_start(network, index - 1, view.side)..][..network.blocks];
        let layer = &mut later[..network.blocks];
        let Step { mover, mv, .. } = self.steps[index];
        let ours = |role: Role, square| network.row(view.input(role.of(mover), square));
        let theirs = |role: Role, square| network.row(view.input(role.of(!mover), square));
        match mv {
            Some(Move::Normal { role, from, capture, to, promotion }) => {
                let (arrives, leaves) = (ours(promotion.unwrap_or(role), to), ours(role, from));
                match capture {
                    None => kernel.update(layer, parent, [arrives], [leaves]),
                    Some(victim) => {
                        kernel.update(layer, parent, [arrives], [leaves, theirs(victim, to)]);
                    }
                }
            }
            Some(Move::EnPassant { from, to }) => {
                let victim = theirs(Role::Pawn, Square::from_coords(to.file(), from.rank()));
                kernel.update(
                    layer,
                    parent,
                    [ours(Role::Pawn, to)],
                    [ours(Role::Pawn, from), victim],
                );
            }
            Some(Move::Castle { king, rook }) => {
                let wing = CastlingSide::from_king_side(king < rook);
                let arrive =
                    [ours(Role::King, wing.king_to(mover)), ours(Role::Rook, wing.rook_to(mover))];
                kernel.update(
                    layer,
                    parent,
                    arrive,
                    [ours(Role::King, king), ours(Role::Rook, rook)],
                );
            }
            Some(Move::Put { .. }) | None => unreachable!("such a step is computed afresh"),
        }
    }
}

fn layer_start(network: &Network, step: usize, side: Color) -> usize {
    (2 * step + side as usize) * network.blocks
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::play::inputs;
    use crate::eval::{Networks, Purpose};
    use crate::rules::{Position, Variant};

    #[test]
    fn updates_equal_a_fresh_evaluation() {
        let networks = Networks::embedded();
        let (network, kernel) = (networks.get(Purpose::Play), Kernel::fastest());
        let mut updated = AccumulatorStack::new(network);
        let fresh = |board: &Board, turn: Color| {
            let [ours, theirs] = [turn, !turn].map(|side| {
                let mut layer = network.bias().to_vec();
                kernel.add_rows(&mut layer, &network.rows, &inputs(side, board), &[]);
                layer
            });
            network.output(kernel, head(board), [&ours, &theirs]).clamp(-MAX_EVAL, MAX_EVAL)
        };
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut castlings, mut en_passants) = (0, 0);
        for &variant in Variant::ALL.iter().cycle().take(200) {
            let mut line = vec![Position::start(variant)];
            updated.reset();
            while line.len() < MAX_PLY {
                let position = line.last().unwrap().clone();
                if !position.is_drop_phase() && rng.bool() {
                    let (board, turn) = (position.board(), position.turn());
                    assert_eq!(updated.evaluate(network, kernel, board, turn), fresh(board, turn));
                }
                let moves = position.legal_moves();
                let rare = moves.iter().find(|mv| mv.is_castle() || mv.is_en_passant());
                let Some(&mv) = rare.or(rng.choice(&moves)) else { break };
                if line.len() > 1 && rng.u8(..5) == 0 {
                    line.pop();
                    updated.pop();
                } else {
                    castlings += u32::from(mv.is_castle());
                    en_passants += u32::from(mv.is_en_passant());
                    line.push(position.after(mv));
                    updated.push(position.turn(), mv);
                }
            }
        }
        assert!(castlings > 10 && en_passants > 10);
    }
}
