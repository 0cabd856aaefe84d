//! What a search has found.

use std::time::Duration;

use shakmaty::Move;

use crate::eval::{Score, Wdl};

/// The state of a search after an iteration, or at its end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// The depth of the lines, in plies.
    pub depth: u32,
    /// Positions visited by all threads.
    pub nodes: u64,
    /// Time since the search began.
    pub elapsed: Duration,
    /// Thousandths of the hash table that this search has filled.
    pub hashfull: u32,
    /// Positions found in the endgame tables.
    pub tablebase_hits: u64,
    /// The best lines, the one to play first. Empty if there is no legal move.
    pub lines: Vec<Line>,
}

impl Report {
    /// The drop or move to play.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first()?.moves.first().copied()
    }

    /// The answer that the engine expects.
    pub fn ponder_move(&self) -> Option<Move> {
        self.lines.first()?.moves.get(1).copied()
    }

    /// The search's speed.
    pub fn nodes_per_second(&self) -> u64 {
        (u128::from(self.nodes) * 1_000_000 / self.elapsed.as_micros().max(1)) as u64
    }
}

/// A drop or move, and the best play after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// At least one. They never run past the end of the game.
    pub moves: Vec<Move>,
    /// For the side that starts the line.
    pub score: Score,
    /// Whether the score is exact.
    pub bound: Bound,
    /// The chances that go with the score.
    pub wdl: Wdl,
    /// The depth to which it was searched.
    pub depth: u32,
    /// The deepest ply that the search touched.
    pub selective_depth: u32,
}

impl Line {
    /// It gets its chances when it is reported.
    pub(crate) fn exact(moves: Vec<Move>, value: i32, depth: u32) -> Self {
        let (score, wdl) = (Score(value), Wdl { win: 0, draw: 1000, loss: 0 });
        Self { moves, score, bound: Bound::Exact, wdl, depth, selective_depth: depth }
    }
}

/// How a score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The true score is at most this.
    Upper = 1,
    /// The true score is at least this.
    Lower = 2,
    /// This is the true score.
    Exact = 3,
}

impl Bound {
    /// Whether a value with this bound settles which side of `threshold` the true one is on.
    pub(crate) fn decides(self, value: i32, threshold: i32) -> bool {
        self != if value >= threshold { Self::Upper } else { Self::Lower }
    }
}
