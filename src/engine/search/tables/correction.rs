//! Correction history: how far the evaluation errs in positions with the same pawns, the same
//! pieces, or the same last two moves.

use bytemuck::Zeroable;

use super::prefetch::prefetch;
use crate::eval::value::MAX_EVAL;
use crate::search::node::{MenKeys, Node};
use crate::search::ordering::{PieceTo, nudge};
use crate::search::tunables as tuned;

const SLOTS: usize = 1 << 14;
/// Odd, so that every bit of a move counts among the slots.
const SPREAD: usize = 769;

#[derive(Zeroable)]
pub(crate) struct CorrectionHistory {
    /// By kind of likeness, its key and the side to move.
    errors: [[[i16; 2]; SLOTS]; 4],
}

impl CorrectionHistory {
    /// The static value with the known error taken out, fading as the fifty-move draw nears.
    #[inline]
    pub(crate) fn apply(&self, node: &Node, last_moves: [PieceTo; 2], static_value: i32) -> i32 {
        if node.is_drop_phase() {
            return static_value;
        }
        let slots = slots(&node.men, last_moves);
        let [pawns, white, black, moves] = std::array::from_fn(|kind| {
            i32::from(self.errors[kind][slots[kind]][node.turn() as usize])
        });
        let error = tuned::pawn_correction_weight() * pawns
            + tuned::piece_correction_weight() * (white + black)
            + tuned::move_correction_weight() * moves;
        let (clock, span) =
            (node.position.halfmove_clock().min(100) as i32, tuned::fifty_move_fading());
        let faded = static_value * (span - clock) / span;
        (faded + error / 8192).clamp(-MAX_EVAL, MAX_EVAL)
    }

    /// `error` is what a search of this depth found, less the corrected static value.
    pub fn learn(&mut self, node: &Node, last_moves: [PieceTo; 2], error: i32, depth: i32) {
        let limit = tuned::correction_step_limit();
        let step = (tuned::correction_rate() * error * depth / 16).clamp(-limit, limit);
        for (table, slot) in self.errors.iter_mut().zip(slots(&node.men, last_moves)) {
            nudge(&mut table[slot][node.turn() as usize], step);
        }
    }

    #[inline]
    pub(crate) fn prefetch(&self, men: &MenKeys, last_moves: [PieceTo; 2]) {
        for (table, slot) in self.errors.iter().zip(slots(men, last_moves)) {
            prefetch(&table[slot]);
        }
    }
}

#[inline]
fn slots(men: &MenKeys, [last, second]: [PieceTo; 2]) -> [usize; 4] {
    let moves = (second.index() * SPREAD + last.index()) as u64;
    let [black, white, pawns] = men.0;
    [pawns, white, black, moves].map(|key| key as usize % SLOTS)
}
