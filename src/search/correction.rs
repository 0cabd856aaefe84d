//! Learns how far the evaluation errs in positions with the same pawns, the same pieces, or the
//! same last two moves.

use bytemuck::Zeroable;

use super::history::{Arrival, nudge};
use super::node::{MenKeys, Node};
use super::prefetch::prefetch;
use super::tunables as tuned;
use crate::eval::value::MAX_EVAL;

const SLOTS: usize = 1 << 14;
const LARGEST_STEP: i32 = 4096;

#[derive(Zeroable)]
pub(super) struct Correction {
    /// By kind of likeness, its key and the side to move.
    errors: [[[i16; 2]; SLOTS]; 4],
}

impl Correction {
    /// The static value with the known error taken out, fading as the fifty-move draw nears.
    #[inline]
    pub(super) fn apply(&self, node: &Node, last_moves: [Arrival; 2], static_value: i32) -> i32 {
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
        let faded = static_value * (200 - node.position.halfmove_clock().min(100) as i32) / 200;
        (faded + error / 8192).clamp(-MAX_EVAL, MAX_EVAL)
    }

    /// `error` is what a search of this depth found, less the corrected static value.
    pub(super) fn learn(&mut self, node: &Node, last_moves: [Arrival; 2], error: i32, depth: i32) {
        let step =
            (tuned::correction_rate() * error * depth / 16).clamp(-LARGEST_STEP, LARGEST_STEP);
        for (table, slot) in self.errors.iter_mut().zip(slots(&node.men, last_moves)) {
            nudge(&mut table[slot][node.turn() as usize], step);
        }
    }

    #[inline]
    pub(super) fn prefetch(&self, men: &MenKeys, last_moves: [Arrival; 2]) {
        for (table, slot) in self.errors.iter().zip(slots(men, last_moves)) {
            prefetch(&table[slot]);
        }
    }
}

#[inline]
fn slots(men: &MenKeys, [last, second]: [Arrival; 2]) -> [usize; 4] {
    let moves = (second.index() * Arrival::COUNT + last.index()) as u64;
    [men.pawns, men.pieces.white, men.pieces.black, moves].map(|key| key as usize % SLOTS)
}
