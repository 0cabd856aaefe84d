//! Learns how far the evaluation errs in positions with the same pawns, or the same pieces.

use bytemuck::Zeroable;

use super::history::nudge;
use super::node::Node;
use super::tunables as tuned;
use crate::eval::value::MAX_EVAL;

const SLOTS: usize = 1 << 14;
const LARGEST_STEP: i32 = 4096;

#[derive(Zeroable)]
pub(super) struct Correction {
    /// By group of men, its key and the side to move.
    errors: [[[i16; 2]; SLOTS]; 3],
}

impl Correction {
    /// The static value with the known error taken out, fading as the fifty-move draw nears.
    pub(super) fn apply(&self, node: &Node, static_value: i32) -> i32 {
        if node.is_drop_phase() {
            return static_value;
        }
        let turn = node.turn() as usize;
        let errors = self.errors.iter().zip(slots(node)).map(|(table, slot)| table[slot][turn]);
        let error = errors.map(i32::from).sum::<i32>() * tuned::correction_weight() / 8192;
        let faded = static_value * (200 - node.position.halfmove_clock().min(100) as i32) / 200;
        (faded + error).clamp(-MAX_EVAL, MAX_EVAL)
    }

    /// `error` is what a search of this depth found, less the corrected static value.
    pub(super) fn learn(&mut self, node: &Node, error: i32, depth: i32) {
        let step = (2 * error * depth).clamp(-LARGEST_STEP, LARGEST_STEP);
        for (table, slot) in self.errors.iter_mut().zip(slots(node)) {
            nudge(&mut table[slot][node.turn() as usize], step);
        }
    }
}

fn slots(node: &Node) -> [usize; 3] {
    [node.men.pawns, node.men.pieces.white, node.men.pieces.black].map(|key| key as usize % SLOTS)
}
