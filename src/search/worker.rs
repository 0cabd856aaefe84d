//! What one thread keeps while it searches.

use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;
use shakmaty::{Move, Position as _};

use super::correction::Correction;
use super::frame::Frame;
use super::history::{Arrival, History, Situation};
use super::moves::is_noisy;
use super::node::Node;
use super::shared::Shared;
use crate::eval::Evaluator;
use crate::eval::value::MAX_PLY;
use crate::rules::{Position, Setup, Threats};

/// Nodes between looks at the clock and the stop signal: well under a millisecond.
const POLL_INTERVAL: u64 = 256;

/// The search was stopped, or another worker finished this root move. Nothing partial is stored.
#[derive(Debug)]
pub(super) struct CalledOff;

pub(super) type Searched = Result<i32, CalledOff>;

/// What a worker keeps from one search to the next. Like [`Worker`], it is written at every node,
/// so it is aligned to share no cache line with another thread's.
#[repr(align(128))]
pub(crate) struct Memory {
    pub(super) history: Box<History>,
    pub(super) correction: Box<Correction>,
    pub evaluator: Evaluator,
    pub(super) frames: [Frame; MAX_PLY + 3],
    /// For each ply, the best line found from there.
    lines: Vec<ArrayVec<Move, MAX_PLY>>,
}

impl Memory {
    pub(crate) fn new(evaluator: Evaluator) -> Self {
        Self {
            history: bytemuck::zeroed_box(),
            correction: bytemuck::zeroed_box(),
            evaluator,
            frames: [Frame::default(); MAX_PLY + 3],
            lines: vec![ArrayVec::new(); MAX_PLY + 2],
        }
    }

    /// Forgets what earlier searches learned. The rest is scratch space.
    pub(crate) fn clear(&mut self) {
        bytemuck::write_zeroes(&mut *self.history);
        bytemuck::write_zeroes(&mut *self.correction);
    }
}

#[repr(align(128))]
pub(super) struct Worker<'a> {
    pub shared: &'a Shared<'a>,
    pub memory: &'a mut Memory,
    /// The game's positions that could recur, then those of the current line.
    keys: Vec<u64>,
    game_length: usize,
    root_move: usize,
    pub root_depth: i32,
    pub deepest_ply: usize,
    pub nodes: u64,
    nodes_reported: u64,
    next_poll: u64,
}

impl<'a> Worker<'a> {
    pub(super) fn new(shared: &'a Shared<'a>, memory: &'a mut Memory, game_keys: &[u64]) -> Self {
        memory.evaluator.play.reset();
        memory.frames.fill(Frame::default());
        let mut keys = Vec::with_capacity(game_keys.len() + 2 * MAX_PLY);
        keys.extend_from_slice(game_keys);
        Self {
            shared,
            memory,
            keys,
            game_length: game_keys.len(),
            root_move: 0,
            root_depth: 0,
            deepest_ply: 0,
            nodes: 0,
            nodes_reported: 0,
            next_poll: 0,
        }
    }

    pub(super) fn begin_root_move(&mut self, index: usize, depth: i32) {
        (self.root_move, self.root_depth, self.deepest_ply) = (index, depth, 1);
    }

    /// Makes a move from the node at `ply`, while what the child will look up is on its way from
    /// memory.
    #[inline]
    pub(super) fn child(&self, node: &Node, mv: Move, ply: usize) -> Node {
        node.after_announcing(mv, |key, men| {
            self.shared.table.prefetch(key);
            let last_moves = [Arrival::of(node.turn(), mv), self.memory.frames[ply].arrival];
            self.memory.correction.prefetch(men, last_moves);
        })
    }

    /// Searches the child that a move leads to, and returns the value for the mover. The child is
    /// at `ply`.
    #[inline]
    pub(super) fn within(
        &mut self,
        child: &Node,
        mv: Option<Move>,
        ply: usize,
        search: impl FnOnce(&mut Self) -> Searched,
    ) -> Searched {
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll()?;
        }
        let mover = !child.turn();
        let frame = &mut self.memory.frames[ply];
        frame.arrival = mv.map_or(Arrival::NONE, |mv| Arrival::of(mover, mv));
        frame.quiet_move = mv.filter(|&mv| !mv.is_put() && !is_noisy(mv));
        frame.reduction = 0;
        self.keys.push(child.key);
        mv.inspect(|&mv| self.memory.evaluator.play.push(mover, mv));
        let value = search(self);
        mv.inspect(|_| self.memory.evaluator.play.pop());
        self.keys.pop();
        value
    }

    #[cold]
    fn poll(&mut self) -> Result<(), CalledOff> {
        let total = self.report_nodes();
        if self.shared.is_settled[self.root_move].load(Relaxed) || self.shared.must_stop() {
            return Err(CalledOff);
        }
        let until_limit = self.shared.node_limit.checked_sub(total).filter(|&left| left > 0);
        self.next_poll =
            self.nodes + until_limit.map_or(POLL_INTERVAL, |left| left.min(POLL_INTERVAL));
        Ok(())
    }

    /// Adds this worker's latest nodes to the shared count, which it returns.
    pub(super) fn report_nodes(&mut self) -> u64 {
        let new = self.nodes - std::mem::replace(&mut self.nodes_reported, self.nodes);
        self.shared.nodes.add(new)
    }

    /// The network's value for the current line's last position, which this must be.
    #[inline]
    pub(super) fn evaluate(&mut self, node: &Node) -> i32 {
        self.memory.evaluator.evaluate(&node.position)
    }

    pub(super) fn rate_drops(&mut self, setup: &Setup, mut visit: impl FnMut(&History, Move, i32)) {
        let Memory { evaluator, history, .. } = &mut *self.memory;
        evaluator.rate_drops(setup, |drop, prior| visit(history, drop, prior));
    }

    pub(super) fn situation(&self, node: &Node, ply: usize, threats: Threats) -> Situation {
        let arrival = |back: usize| {
            ply.checked_sub(back).map_or(Arrival::NONE, |at| self.memory.frames[at].arrival)
        };
        Situation { mover: node.turn(), threats, earlier: [0, 1, 3].map(arrival) }
    }

    /// The opponent's, as far as the order of moves cares.
    pub(super) fn threats(node: &Node) -> Threats {
        let chess = node.position.chess();
        chess.map_or_else(Threats::default, |chess| Threats::of(chess.board(), !chess.turn()))
    }

    /// The two moves that led to a ply below the root, the latest first.
    pub(super) fn last_moves(&self, ply: usize) -> [Arrival; 2] {
        [self.memory.frames[ply].arrival, self.memory.frames[ply - 1].arrival]
    }

    /// Whether the current line's last position is drawn by rule. One repetition inside the search
    /// is enough, since what can be repeated once can be repeated again.
    #[inline]
    pub(super) fn is_draw(&self, node: &Node) -> bool {
        let Position::Play(chess) = &node.position else { return false };
        let last = self.keys.len() - 1;
        let mut was_seen_in_game = false;
        for back in (4..=node.reversible_plies).step_by(2) {
            if self.keys[last - back] == node.key {
                if last - back >= self.game_length || was_seen_in_game {
                    return true;
                }
                was_seen_in_game = true;
            }
        }
        let board = chess.board();
        (chess.halfmoves() >= 100 && !(node.is_check && chess.is_checkmate()))
            || ((board.pawns() | board.rooks_and_queens()).is_empty()
                && chess.is_insufficient_material())
    }

    pub(super) fn line(&self, ply: usize) -> &[Move] {
        &self.memory.lines[ply]
    }

    pub(super) fn clear_line(&mut self, ply: usize) {
        self.memory.lines[ply].clear();
    }

    /// Makes this ply's line the move and then the child's line.
    pub(super) fn extend_line(&mut self, ply: usize, mv: Move) {
        let (ours, childs) = self.memory.lines[ply..].split_at_mut(1);
        ours[0].clear();
        ours[0].push(mv);
        ours[0].extend(childs[0].iter().copied());
    }
}
