//! What a node of the search is asked.

use std::sync::LazyLock;

use tabiya_rules::MAX_MOVES;

use super::Node;
use crate::eval::value::is_proven;
use crate::search::tables::Entry;

/// The values between which the caller needs an exact answer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    /// Asks only whether the value is above `alpha`.
    pub fn above(alpha: i32) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    /// The same question from the opponent's side.
    pub(crate) fn flipped(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }

    /// A value at or above beta, less a share of its excess, which little search has tested.
    #[inline]
    pub(crate) fn damped(self, value: i32, percent: i32) -> i32 {
        let is_estimate = !is_proven(value) && !is_proven(self.beta);
        if is_estimate { value - (value - self.beta) * percent / 100 } else { value }
    }
}

/// What the caller expects of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NodeType {
    /// It is on the best line, and needs an exact value.
    Pv,
    /// Some move will reach beta.
    Cut,
    /// No move will raise alpha.
    All,
}

impl NodeType {
    pub(crate) fn first_child(self) -> Self {
        match self {
            Self::Pv => Self::Pv,
            Self::Cut => Self::All,
            Self::All => Self::Cut,
        }
    }
}

/// What a node is asked.
#[derive(Clone, Copy)]
pub(crate) struct Query {
    pub window: Window,
    pub depth: i32,
    pub ply: usize,
    pub node_type: NodeType,
}

impl Query {
    pub(crate) fn is_pv(self) -> bool {
        self.node_type == NodeType::Pv
    }

    /// The stored value, if it is an answer. PV nodes are always searched, for their line.
    #[inline]
    pub(crate) fn table_cutoff(self, node: &Node, entry: &Entry) -> Option<i32> {
        // The key knows nothing of the fifty-move count.
        let is_usable =
            !self.is_pv() && entry.depth >= self.depth && node.position.halfmove_clock() < 90;
        entry.verdict(self.window.beta).filter(|_| is_usable)
    }
}

/// Reductions are counted in fractions of a ply.
pub const PLY: i32 = 1024;

/// The product of the two logarithms, times `slope`: late moves at high depth lose the most.
#[inline]
pub(crate) fn log_product(depth: i32, order: usize, slope: i32) -> i32 {
    static LOGARITHMS: LazyLock<[i32; MAX_MOVES + 1]> =
        LazyLock::new(|| std::array::from_fn(|n| ((n.max(1) as f64).ln() * 64.0) as i32));
    let logarithms = &*LOGARITHMS;
    logarithms[depth as usize] * logarithms[order + 1] * slope / (64 * 64)
}
