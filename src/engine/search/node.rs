//! A node: its position and keys, what it is asked, and what is known of it before its moves.

use shakmaty::{Color, Move, Piece, Position as _, Role, Square};
use tabiya_rules::{FlatMove, Position, Threats, key, pass};

use super::transposition::Entry;
use super::tunables as tuned;
use crate::eval::value::is_proven;

#[derive(Clone)]
pub struct Node {
    pub position: Position,
    pub key: u64,
    pub men: MenKeys,
    pub is_check: bool,
    /// Whether the side that has just dropped is to drop or move again.
    pub keeps_turn: bool,
    /// How many plies back this position could have stood before.
    pub reversible_plies: usize,
}

/// The keys of the men, in the groups whose evaluation errors are learned apart: Black's pieces,
/// White's, and all pawns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MenKeys(pub [u64; 3]);

impl MenKeys {
    fn all(&self) -> u64 {
        self.0.iter().fold(0, |all, key| all ^ key)
    }

    #[inline]
    fn toggle(&mut self, piece: Piece, square: Square) {
        let group = if piece.role == Role::Pawn { 2 } else { piece.color as usize };
        self.0[group] ^= key::piece(piece, square);
    }

    #[inline]
    fn play(&mut self, mover: Color, mv: FlatMove) {
        if !mv.is_drop() {
            self.toggle(mv.role().of(mover), mv.origin());
        }
        if let Some(wing) = mv.castling_side() {
            self.toggle(mover.king(), wing.king_to(mover));
            self.toggle(mover.rook(), mv.to());
            return self.toggle(mover.rook(), wing.rook_to(mover));
        }
        self.toggle(mv.final_role().of(mover), mv.to());
        if let Some(victim) = mv.capture() {
            self.toggle(victim.of(!mover), mv.victim_square());
        }
    }
}

impl Node {
    /// A root that has this many earlier positions to repeat.
    pub fn root(position: Position, reversible_plies: usize) -> Self {
        let mut men = MenKeys::default();
        position.board().iter().for_each(|(square, piece)| men.toggle(piece, square));
        Self::new(position, men, reversible_plies)
    }

    #[inline]
    fn new(position: Position, men: MenKeys, reversible_plies: usize) -> Self {
        let key = men.all() ^ key::state(&position);
        Self {
            is_check: position.is_check(),
            keeps_turn: false,
            position,
            key,
            men,
            reversible_plies,
        }
    }

    pub fn after(&self, mv: Move) -> Self {
        let mut child = self.clone();
        child.play(mv.into(), |_, _| {});
        child
    }

    /// First calls `announce` with what is known long before the rest: the new key if the move
    /// changes no rights, and the men's keys.
    #[inline]
    pub fn play(&mut self, mv: FlatMove, announce: impl FnOnce(u64, &MenKeys)) {
        let (mover, state) = (self.turn(), self.key ^ self.men.all());
        self.men.play(mover, mv);
        let men = self.men.all();
        let turn = if self.is_drop_phase() { 0 } else { key::WHITE_TO_MOVE };
        announce(men ^ state ^ turn, &self.men);
        self.position.play_unchecked(mv.into());
        self.key = men ^ key::state(&self.position);
        self.is_check = self.position.is_check();
        self.keeps_turn = mv.is_drop() && self.turn() == mover;
        self.reversible_plies = if mv.is_reversible() { self.reversible_plies + 1 } else { 0 };
    }

    /// The key after a drop that is not the last.
    #[inline]
    pub fn likely_key_after(&self, drop: FlatMove) -> u64 {
        self.key ^ key::piece(drop.role().of(self.turn()), drop.to())
    }

    /// The position after a null move.
    pub fn passed(&self) -> Option<Self> {
        let passed = pass(self.position.chess()?)?;
        Some(Self::new(Position::Play(passed), self.men, 0))
    }

    /// The opponent's, as far as the order of moves cares.
    pub fn threats(&self) -> Threats {
        let chess = self.position.chess();
        chess.map_or_else(Threats::default, |chess| Threats::of(chess.board(), !chess.turn()))
    }

    pub fn turn(&self) -> Color {
        self.position.turn()
    }

    pub fn is_drop_phase(&self) -> bool {
        self.position.is_drop_phase()
    }

    /// Whether so few drops are left that every one of them is searched.
    #[inline]
    pub fn is_near_play(&self) -> bool {
        self.position.setup().is_some_and(|it| it.drops_left() as i32 <= tuned::exact_drops())
    }
}

/// The values between which the caller needs an exact answer.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    /// Asks only whether the value is above `alpha`.
    pub fn above(alpha: i32) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    /// The same question from the opponent's side.
    pub fn flipped(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }

    /// A value at or above beta, less a share of its excess, which little search has tested.
    #[inline]
    pub fn damped(self, value: i32, percent: i32) -> i32 {
        let is_estimate = !is_proven(value) && !is_proven(self.beta);
        if is_estimate { value - (value - self.beta) * percent / 100 } else { value }
    }
}

/// What the caller expects of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NodeType {
    /// It is on the best line, and needs an exact value.
    Pv,
    /// Some move will reach beta.
    Cut,
    /// No move will raise alpha.
    All,
}

impl NodeType {
    pub fn first_child(self) -> Self {
        match self {
            Self::Pv => Self::Pv,
            Self::Cut => Self::All,
            Self::All => Self::Cut,
        }
    }
}

/// What a node is asked.
#[derive(Clone, Copy)]
pub struct Query {
    pub window: Window,
    pub depth: i32,
    pub ply: usize,
    pub node_type: NodeType,
}

impl Query {
    pub fn is_pv(self) -> bool {
        self.node_type == NodeType::Pv
    }

    /// The stored value, if it is an answer. PV nodes are always searched, for their line.
    #[inline]
    pub fn table_cutoff(self, node: &Node, entry: &Entry) -> Option<i32> {
        // The key knows nothing of the fifty-move count.
        let is_usable =
            !self.is_pv() && entry.depth >= self.depth && node.position.halfmove_clock() < 90;
        entry.value_against(self.window.beta).filter(|_| is_usable)
    }
}

pub struct Visit<'n> {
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
    pub fn may_be_pruned(&self) -> bool {
        !self.query.is_pv()
            && !self.node.is_check
            && self.excluded.is_none()
            && !is_proven(self.query.window.beta)
    }

    /// The static value, or a stored one that is known to be nearer the truth.
    #[inline]
    pub fn estimate(&self) -> i32 {
        let stored = self.entry.and_then(|entry| entry.value_against(self.static_value));
        stored.filter(|&value| !is_proven(value)).unwrap_or(self.static_value)
    }

    /// The size of the correction: where it is large, the evaluation is a poor guide.
    pub fn uncertainty(&self) -> i32 {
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

#[cfg(test)]
mod tests {
    use tabiya_rules::random_positions;

    use super::*;

    #[test]
    fn updated_keys_equal_fresh_ones() {
        for position in random_positions(3).take(5000) {
            let node = Node::root(position, 0);
            for child in node.position.legal_moves().into_iter().map(|mv| node.after(mv)) {
                assert_eq!(child.key, key::of(&child.position));
                assert_eq!(child.men, Node::root(child.position, 0).men);
            }
        }
    }
}
