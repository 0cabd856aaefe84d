//! What a worker notes about each ply of the line that it is in.

use shakmaty::{Color, Move};

use super::history::{Arrival, Situation};
use crate::rules::Threats;

#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// The move that led here.
    pub arrival: Arrival,
    /// That move, if it was a quiet one.
    pub quiet_move: Option<Move>,
    /// The plies by which it is being reduced.
    pub reduction: i32,
    /// What the moves from here are chosen in.
    pub situation: Situation,
    /// `None` in check.
    pub static_value: Option<i32>,
    /// The last quiet move to cause a cutoff at this ply.
    pub killer: Option<Move>,
    /// Cutoffs at this ply since the grandparent was entered.
    pub cutoffs: u32,
}

impl Default for Frame {
    fn default() -> Self {
        let (threats, earlier) = (Threats::default(), [Arrival::NONE; 3]);
        Self {
            arrival: Arrival::NONE,
            quiet_move: None,
            reduction: 0,
            situation: Situation { mover: Color::White, threats, earlier },
            static_value: None,
            killer: None,
            cutoffs: 0,
        }
    }
}
