//! What a node of the search is asked, and what is known of it.

use shakmaty::Move;

use super::node::Node;
use super::table::Entry;

/// The values between which the caller needs an exact answer.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    /// Asks only whether the value is above `alpha`.
    pub(super) fn above(alpha: i32) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    /// The same question from the opponent's side.
    pub(super) fn flipped(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// What the caller expects of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Expect {
    /// It is on the best line, and needs an exact value.
    Principal,
    /// Some move will reach beta.
    Cutoff,
    /// No move will raise alpha.
    AllFail,
}

impl Expect {
    /// What to expect of the first child.
    pub(super) fn child(self) -> Self {
        match self {
            Self::Principal => Self::Principal,
            Self::Cutoff => Self::AllFail,
            Self::AllFail => Self::Cutoff,
        }
    }
}

/// What a node is asked.
#[derive(Clone, Copy)]
pub(super) struct Query {
    pub window: Window,
    pub depth: i32,
    pub ply: usize,
    pub expect: Expect,
}

impl Query {
    pub(super) fn is_principal(self) -> bool {
        self.expect == Expect::Principal
    }
}

/// What is known of a node before its moves are searched.
pub(super) struct Visit<'n> {
    pub node: &'n Node,
    pub query: Query,
    pub entry: Option<Entry>,
    pub table_move: Option<Move>,
    /// The move to leave out, when asking whether it is the only good one.
    pub excluded: Option<Move>,
    /// What the network says.
    pub raw_value: i32,
    /// That, corrected. It means nothing in check.
    pub static_value: i32,
    /// How much of its static value the opponent's move gave up, unless either side was in check.
    pub last_move_loss: Option<i32>,
    /// Whether the mover stands better than on its last turn.
    pub is_improving: bool,
    pub was_principal: bool,
}

impl Visit<'_> {
    /// The size of the correction: where it is large, the evaluation is a poor guide.
    pub(super) fn uncertainty(&self) -> i32 {
        (self.static_value - self.raw_value).abs()
    }
}

/// A move and its place in the order, from 0.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub mv: Move,
    pub order: usize,
    pub history: i32,
}
