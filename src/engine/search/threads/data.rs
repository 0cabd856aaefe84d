//! The histories, accumulators and search stack of one thread.

use arrayvec::ArrayVec;
use shakmaty::{Color, Move};
use tabiya_rules::{FlatMove, Threats};

use crate::eval::Evaluator;
use crate::eval::value::MAX_PLY;
use crate::search::ordering::{History, PieceTo, Situation};
use crate::search::tables::CorrectionHistory;

/// What a worker keeps from one search to the next. It is written at every node, so it is aligned
/// to share no cache line with another thread's.
#[repr(align(128))]
pub(crate) struct ThreadData {
    pub history: Box<History>,
    pub(crate) correction: Box<CorrectionHistory>,
    pub evaluator: Evaluator,
    pub(crate) frames: [Frame; MAX_PLY + 3],
    pub pv: PvTable,
}

impl ThreadData {
    pub fn new(evaluator: Evaluator) -> Self {
        Self {
            history: bytemuck::zeroed_box(),
            correction: bytemuck::zeroed_box(),
            evaluator,
            frames: [Frame::default(); MAX_PLY + 3],
            pv: PvTable(vec![ArrayVec::new(); MAX_PLY + 2]),
        }
    }

    /// Forgets what earlier searches learned. The rest is scratch space.
    pub fn clear(&mut self) {
        bytemuck::write_zeroes(&mut *self.history);
        bytemuck::write_zeroes(&mut *self.correction);
    }
}

/// One ply of the search stack.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    /// The move that led here.
    pub piece_to: PieceTo,
    /// That move, if it was a quiet one.
    pub quiet_move: Option<FlatMove>,
    /// The plies by which it is being reduced.
    pub reduction: i32,
    /// What the moves from here are chosen in.
    pub situation: Situation,
    /// `None` in check.
    pub static_value: Option<i32>,
    /// The last quiet move to cause a cutoff at this ply.
    pub killer: Option<FlatMove>,
    /// Cutoffs at this ply since the grandparent was entered.
    pub cutoffs: i32,
}

impl Default for Frame {
    fn default() -> Self {
        let (threats, earlier) = (Threats::default(), [PieceTo::NONE; 3]);
        Self {
            piece_to: PieceTo::NONE,
            quiet_move: None,
            reduction: 0,
            situation: Situation { mover: Color::White, threats, earlier },
            static_value: None,
            killer: None,
            cutoffs: 0,
        }
    }
}

/// For each ply, the best line found from there.
pub(crate) struct PvTable(Vec<ArrayVec<Move, MAX_PLY>>);

impl PvTable {
    pub fn line(&self, ply: usize) -> &[Move] {
        &self.0[ply]
    }

    pub fn clear(&mut self, ply: usize) {
        self.0[ply].clear();
    }

    /// Makes this ply's line the move and then the child's line.
    pub fn extend(&mut self, ply: usize, mv: FlatMove) {
        let (ours, childs) = self.0[ply..].split_at_mut(1);
        ours[0].clear();
        ours[0].push(mv.into());
        ours[0].extend(childs[0].iter().copied());
    }
}
