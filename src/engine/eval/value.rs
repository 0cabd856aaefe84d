//! The scale on which the evaluation and the search count.

/// The deepest that a search looks, in plies.
pub(crate) const MAX_PLY: usize = 160;

pub const DRAW: i32 = 0;
/// The most that a network may claim.
pub(crate) const MAX_EVAL: i32 = 20_000;
/// A win that the endgame tables prove, less the plies until they are entered.
pub(crate) const TABLE_WIN: i32 = 31_000;
/// Mate, or an opponent with no legal drop, less the plies until then.
pub const MATE: i32 = 32_000;
pub(crate) const INFINITY: i32 = MATE + 1;

pub const fn mate_in(plies: usize) -> i32 {
    MATE - plies as i32
}

pub const fn mated_in(plies: usize) -> i32 {
    -mate_in(plies)
}

pub(crate) const fn is_mate(value: i32) -> bool {
    value.abs() > TABLE_WIN
}

/// Whether a value is a proven win or loss, and not an estimate.
pub const fn is_proven(value: i32) -> bool {
    value.abs() > MAX_EVAL
}

pub(crate) const fn is_loss(value: i32) -> bool {
    value < -MAX_EVAL
}
