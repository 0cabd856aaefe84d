//! One thread in one search: the line that it is in, and what it notes of each node on the way.

use std::sync::atomic::Ordering::Relaxed;

use shakmaty::Position as _;
use tabiya_rules::{FlatMove, Position, Setup, Threats};

use super::data::Frame;
use super::{Shared, ThreadData};
use crate::eval::value::{DRAW, MAX_PLY, mate_in, mated_in};
use crate::search::node::{Node, Query, Visit, Window};
use crate::search::ordering::{PieceTo, Situation};
use crate::search::tables::Entry;

/// Nodes between looks at the clock and the stop signal: well under a millisecond.
pub(crate) const POLL_INTERVAL: u64 = 256;
/// With more drops left than this, it is too rare for a side to be stuck to pay for asking.
const CROWDED_DROPS: usize = 4;

/// The search was stopped, or another worker finished this root move. Nothing partial is stored.
#[derive(Debug)]
pub(crate) struct CalledOff;

pub type Searched = Result<i32, CalledOff>;

#[repr(align(128))]
pub struct Worker<'a> {
    pub shared: &'a Shared<'a>,
    pub data: &'a mut ThreadData,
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
    pub fn new(
        shared: &'a Shared<'a>,
        data: &'a mut ThreadData,
        root: &Node,
        game_keys: &[u64],
    ) -> Self {
        data.evaluator.start(&root.position);
        data.frames.fill(Frame::default());
        let mut keys = Vec::with_capacity(game_keys.len() + 2 * MAX_PLY);
        keys.extend_from_slice(game_keys);
        Self {
            shared,
            data,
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

    pub(crate) fn begin_root_move(&mut self, index: usize, depth: i32) {
        (self.root_move, self.root_depth, self.deepest_ply) = (index, depth, 1);
    }

    /// Turns a copy of the node at `ply` into its child, while what that will look up is on its way
    /// from memory. A child returned by value would be copied twice more.
    #[inline]
    pub(crate) fn make_move(&self, node: &mut Node, mv: FlatMove, ply: usize) {
        let last_moves = [PieceTo::of(node.turn(), mv), self.data.frames[ply].piece_to];
        node.play(mv, |key, men| {
            self.shared.table.prefetch(key);
            self.data.correction.prefetch(men, last_moves);
        });
    }

    /// Searches the child that a move leads to, and returns the value for the mover. The child is
    /// at `ply`.
    #[inline]
    pub fn within(
        &mut self,
        child: &Node,
        mv: Option<FlatMove>,
        ply: usize,
        search: impl FnOnce(&mut Self) -> Searched,
    ) -> Searched {
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll()?;
        }
        let mover = child.turn() ^ !child.keeps_turn;
        let frame = &mut self.data.frames[ply];
        frame.piece_to = mv.map_or(PieceTo::NONE, |mv| PieceTo::of(mover, mv));
        frame.quiet_move = mv.filter(|&mv| !mv.is_drop() && !mv.is_noisy());
        frame.reduction = 0;
        self.keys.push(child.key);
        mv.inspect(|&mv| self.data.evaluator.push(mover, mv, &child.position));
        let value = search(self);
        mv.inspect(|_| self.data.evaluator.pop(&child.position));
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
    pub(crate) fn report_nodes(&mut self) -> u64 {
        let new = self.nodes - std::mem::replace(&mut self.nodes_reported, self.nodes);
        self.shared.nodes.add(new)
    }

    /// Ends the line where the game does, at the deepest ply, or where no mate could beat one
    /// already found.
    #[inline]
    pub fn enter(&mut self, node: &Node, query: &mut Query) -> Option<i32> {
        if query.is_pv() {
            self.data.pv.clear(query.ply);
            self.deepest_ply = self.deepest_ply.max(query.ply);
        }
        if self.is_draw(node) {
            return Some(DRAW);
        }
        // Pruning and the horizon trust the network, which cannot see that no drop is left.
        let is_lost = |setup: &Setup| setup.drops_left() <= CROWDED_DROPS && setup.is_stuck();
        if node.position.setup().is_some_and(is_lost) {
            return Some(mated_in(query.ply));
        }
        if query.ply >= MAX_PLY - 1 {
            return Some(self.evaluate(node));
        }
        let Window { alpha, beta } = &mut query.window;
        (*alpha, *beta) = ((*alpha).max(mated_in(query.ply)), (*beta).min(mate_in(query.ply + 1)));
        (alpha >= beta).then_some(*alpha)
    }

    #[inline]
    pub(crate) fn appraise<'n>(
        &mut self,
        node: &'n Node,
        query: Query,
        entry: Option<Entry>,
        excluded: Option<FlatMove>,
    ) -> Visit<'n> {
        let ply = query.ply;
        let was_pv = query.is_pv() || entry.is_some_and(|entry| entry.was_pv);
        let raw_value = self.raw_value(node, entry);
        let static_value = self.data.correction.apply(node, self.last_moves(ply), raw_value);
        self.data.frames[ply].static_value = (!node.is_check).then_some(static_value);
        self.data.frames[ply + 1].killer = None;
        self.data.frames[ply + 2].cutoffs = 0;

        let earlier = |back: usize| self.data.frames[ply.checked_sub(back)?].static_value;
        let is_improving = !node.is_check
            && earlier(2).or_else(|| earlier(4)).is_none_or(|then| static_value > then);
        let last_move_loss = earlier(1).zip(earlier(0)).map(|(theirs, ours)| theirs + ours);
        let table_move = entry.and_then(|entry| entry.best_move.unpack(&node.position));
        Visit {
            node,
            query,
            entry,
            table_move,
            excluded,
            raw_value,
            static_value,
            last_move_loss,
            is_improving,
            was_pv,
        }
    }

    /// The network's value, from the hash table if it is there. A node in check has none.
    #[inline]
    pub(crate) fn raw_value(&mut self, node: &Node, entry: Option<Entry>) -> i32 {
        match entry {
            _ if node.is_check => DRAW,
            Some(entry) => entry.static_value,
            None => self.evaluate(node),
        }
    }

    pub(crate) fn learn_from_cutoff(
        &mut self,
        visit: &Visit,
        best: FlatMove,
        failures: &[FlatMove],
    ) {
        let Query { depth, ply, window, .. } = visit.query;
        let frame = &mut self.data.frames[ply];
        frame.cutoffs += 1;
        if !best.is_noisy() {
            frame.killer = Some(best);
        }
        // A cutoff that the evaluation did not foresee says more.
        let depth = depth + i32::from(visit.static_value <= window.alpha);
        self.data.history.learn(&frame.situation, best, failures, depth);
    }

    /// The network's value for the current line's last position, which this must be.
    #[inline]
    pub fn evaluate(&mut self, node: &Node) -> i32 {
        self.data.evaluator.evaluate(&node.position)
    }

    pub(crate) fn situation(&self, node: &Node, ply: usize, threats: Threats) -> Situation {
        let piece_to = |back: usize| {
            ply.checked_sub(back).map_or(PieceTo::NONE, |at| self.data.frames[at].piece_to)
        };
        Situation { mover: node.turn(), threats, earlier: [0, 1, 3].map(piece_to) }
    }

    /// The two moves that led to a ply below the root, the latest first.
    pub(crate) fn last_moves(&self, ply: usize) -> [PieceTo; 2] {
        [self.data.frames[ply].piece_to, self.data.frames[ply - 1].piece_to]
    }

    /// Whether the current line's last position is drawn by rule. One repetition inside the search
    /// is enough, since what can be repeated once can be repeated again.
    #[inline]
    fn is_draw(&self, node: &Node) -> bool {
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
}
