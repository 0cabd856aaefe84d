//! What is known of a node before its moves are searched.

use tabiya_rules::FlatMove;

use super::{Node, Query};
use crate::eval::value::is_proven;
use crate::search::tables::Entry;

pub(crate) struct Visit<'n> {
    pub node: &'n Node,
    pub query: Query,
    pub entry: Option<Entry>,
    pub table_move: Option<FlatMove>,
    /// The move to leave out, when asking whether it is the only good one.
    pub excluded: Option<FlatMove>,
    /// What the network says.
    pub raw_value: i32,
    /// That, corrected. It means nothing in check.
    pub static_value: i32,
    /// How much of its static value the opponent's move gave up, unless either side was in check.
    pub last_move_loss: Option<i32>,
    /// Whether the mover stands better than on its last turn.
    pub is_improving: bool,
    /// Whether it is a PV node, or was one in an earlier search.
    pub was_pv: bool,
}

impl Visit<'_> {
    /// Whether the node may be settled without a search of its moves.
    #[inline]
    pub(crate) fn may_be_pruned(&self) -> bool {
        !self.query.is_pv()
            && !self.node.is_check
            && self.excluded.is_none()
            && !is_proven(self.query.window.beta)
    }

    /// The static value, or a stored one that is known to be nearer the truth.
    #[inline]
    pub fn estimate(&self) -> i32 {
        let stored = self.entry.and_then(|entry| entry.verdict(self.static_value));
        stored.filter(|&value| !is_proven(value)).unwrap_or(self.static_value)
    }

    /// The size of the correction: where it is large, the evaluation is a poor guide.
    pub(crate) fn uncertainty(&self) -> i32 {
        (self.static_value - self.raw_value).abs()
    }
}

/// A move and its place in the order, from 0.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub mv: FlatMove,
    pub order: usize,
    pub history: i32,
    /// Whether it is a capture that is known not to lose material.
    pub is_winning: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pruned {
    No,
    This,
    /// This move and all later quiet ones or drops.
    AllQuiets,
}
