//! One search thread: its stack and histories, the line that it is in, and what it learns there.

use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;
use shakmaty::{Color, Move, Position as _};
use tabiya_rules::{FlatMove, Position, Threats};

use super::history::{CorrectionHistory, History, MoveContext, PieceTo, history_bonus};
use super::node::{Node, Query, Visit, Window};
use super::report::Bound;
use super::shared::Shared;
use super::transposition::Entry;
use super::tunables as tuned;
use crate::eval::Evaluator;
use crate::eval::value::{DRAW, MAX_PLY, is_proven, mate_in, mated_in};

/// Nodes between looks at the clock and the stop signal: well under a millisecond.
pub const POLL_INTERVAL: u64 = 256;
/// With more drops left than this, it is too rare for a side to be stuck to pay for asking.
const CROWDED_DROPS: usize = 4;

/// The search was stopped, or another worker finished this root move. Nothing partial is stored.
#[derive(Debug)]
pub struct Aborted;

pub type Searched = Result<i32, Aborted>;

#[repr(align(128))]
pub struct Worker<'a> {
    pub shared: &'a Shared<'a>,
    pub data: &'a mut ThreadData,
    /// The game's positions that could recur, then those of the current line.
    keys: Vec<u64>,
    game_length: usize,
    root_move: usize,
    is_root_a_setup: bool,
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
            is_root_a_setup: root.is_drop_phase(),
            game_length: game_keys.len(),
            root_move: 0,
            root_depth: 0,
            deepest_ply: 0,
            nodes: 0,
            nodes_reported: 0,
            next_poll: 0,
        }
    }

    pub fn begin_root_move(&mut self, index: usize, depth: i32) {
        (self.root_move, self.root_depth, self.deepest_ply) = (index, depth, 1);
    }

    /// Whether a node of play is the very first, straight after the root's drop. No search has
    /// seen its like, so it may hold a mate in one that no static value hints at.
    #[inline]
    pub fn starts_play(&self, ply: usize) -> bool {
        ply == 1 && self.is_root_a_setup
    }

    /// Turns a copy of the node at `ply` into its child, while what that will look up is on its way
    /// from memory. A child returned by value would be copied twice more.
    #[inline]
    pub fn make_move(&self, node: &mut Node, mv: FlatMove, ply: usize) {
        let last_moves = [PieceTo::of(node.turn(), mv), self.data.frames[ply].piece_to];
        node.play(mv, |key, men| {
            self.shared.table.prefetch(key);
            self.data.correction.prefetch(men, last_moves);
        });
    }

    /// Searches the child that a move leads to, and returns the value for the mover. The child is
    /// at `ply`.
    #[inline]
    pub fn with_child(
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
    fn poll(&mut self) -> Result<(), Aborted> {
        let total = self.report_nodes();
        if self.shared.is_settled[self.root_move].load(Relaxed) || self.shared.must_stop() {
            return Err(Aborted);
        }
        let until_limit = self.shared.node_limit.checked_sub(total).filter(|&left| left > 0);
        self.next_poll =
            self.nodes + until_limit.map_or(POLL_INTERVAL, |left| left.min(POLL_INTERVAL));
        Ok(())
    }

    /// Adds this worker's latest nodes to the shared count, which it returns.
    pub fn report_nodes(&mut self) -> u64 {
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
        if let Some(setup) = node.position.setup().filter(|it| it.drops_left() <= CROWDED_DROPS) {
            if setup.is_stuck() {
                return Some(mated_in(query.ply));
            }
            // A PV node is searched, for its line.
            if (!query.is_pv() || query.depth == 0) && setup.has_mating_drop() {
                return Some(mate_in(query.ply + 1));
            }
        }
        if query.ply >= MAX_PLY - 1 {
            return Some(self.evaluate(node));
        }
        let Window { alpha, beta } = &mut query.window;
        (*alpha, *beta) = ((*alpha).max(mated_in(query.ply)), (*beta).min(mate_in(query.ply + 1)));
        (alpha >= beta).then_some(*alpha)
    }

    #[inline]
    pub fn visit<'n>(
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
    pub fn raw_value(&mut self, node: &Node, entry: Option<Entry>) -> i32 {
        match entry {
            _ if node.is_check => DRAW,
            Some(entry) => entry.static_value,
            None if node.is_drop_phase() => self.evaluate_and_store(node),
            None => self.evaluate(node),
        }
    }

    /// A setup costs far more to evaluate than to look up, and many orders of drops lead to it.
    fn evaluate_and_store(&mut self, node: &Node) -> i32 {
        let value = self.evaluate(node);
        self.shared.table.store(node.key, 0, Entry::unsearched(value));
        value
    }

    /// The network's value for the current line's last position, which this must be.
    #[inline]
    pub fn evaluate(&mut self, node: &Node) -> i32 {
        self.data.evaluator.evaluate(&node.position)
    }

    pub fn context(&self, node: &Node, ply: usize, threats: Threats) -> MoveContext {
        let piece_to = |back: usize| {
            ply.checked_sub(back).map_or(PieceTo::NONE, |at| self.data.frames[at].piece_to)
        };
        MoveContext { mover: node.turn(), threats, earlier: [0, 1, 3].map(piece_to) }
    }

    /// The two moves that led to a ply below the root, the latest first.
    pub fn last_moves(&self, ply: usize) -> [PieceTo; 2] {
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

/// What a node teaches the histories.
impl Worker<'_> {
    pub fn learn_from_cutoff(&mut self, visit: &Visit, best: FlatMove, failures: &[FlatMove]) {
        let Query { depth, ply, window, .. } = visit.query;
        let frame = &mut self.data.frames[ply];
        frame.cutoffs += 1;
        if !best.is_noisy() {
            frame.killer = Some(best);
        }
        // A cutoff that the evaluation did not foresee says more.
        let depth = depth + i32::from(visit.static_value <= window.alpha);
        self.data.history.learn(&frame.context, best, failures, depth);
    }

    /// A quiet move that the evaluation liked is likely to be good elsewhere too.
    #[inline]
    pub fn learn_from_static_value(&mut self, visit: &Visit) {
        let (ply, data) = (visit.query.ply, &mut *self.data);
        if let (Some(mv), Some(loss), None) =
            (data.frames[ply].quiet_move, visit.last_move_loss, visit.excluded)
        {
            let limit = tuned::static_gain_limit();
            let bonus =
                (tuned::tempo_swing() - loss).clamp(-limit, limit) * tuned::static_gain_bonus();
            data.history.reward_quiet_alone(&data.frames[ply - 1].context, mv, bonus);
        }
    }

    /// The move that led to `ply` beat alpha though it was reduced.
    pub fn learn_from_research(&mut self, depth: i32, ply: usize) {
        let data = &mut *self.data;
        if let Some(mv) = data.frames[ply].quiet_move {
            let bonus = history_bonus(depth) * tuned::research_bonus_percent() / 100;
            data.history.reward_continuations(&data.frames[ply - 1].context, mv, bonus);
        }
    }

    #[inline]
    pub fn learn_from_value(
        &mut self,
        visit: &Visit,
        best: Option<FlatMove>,
        value: i32,
        bound: Bound,
    ) {
        if bound == Bound::Upper {
            self.reward_refutation(visit, value);
        }
        let (node, Query { depth, ply, .. }) = (visit.node, visit.query);
        let is_positional = !node.is_check && !best.is_some_and(FlatMove::is_noisy);
        if is_positional && !is_proven(value) && bound.decides(value, visit.static_value) {
            let last_moves = self.last_moves(ply);
            self.data.correction.learn(node, last_moves, value - visit.static_value, depth);
        }
    }

    /// No move was good enough, so the one that led here was: the more so, the less it looked it.
    fn reward_refutation(&mut self, visit: &Visit, value: i32) {
        let (Query { depth, ply, .. }, data) = (visit.query, &mut *self.data);
        let Some(mv) = data.frames[ply].quiet_move else { return };
        let is_surprise =
            !visit.node.is_check && value < visit.static_value - tuned::surprise_margin();
        let percent = if is_surprise {
            tuned::surprise_bonus_percent()
        } else {
            tuned::refutation_bonus_percent()
        };
        let bonus = history_bonus(depth) * percent / 100;
        data.history.reward_quiet(&data.frames[ply - 1].context, mv, bonus);
    }
}

/// What a worker keeps from one search to the next. It is written at every node, so it is aligned
/// to share no cache line with another thread's.
#[repr(align(128))]
pub struct ThreadData {
    pub history: Box<History>,
    pub correction: Box<CorrectionHistory>,
    pub evaluator: Evaluator,
    pub frames: [Frame; MAX_PLY + 3],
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
pub struct Frame {
    /// The move that led here.
    pub piece_to: PieceTo,
    /// That move, if it was a quiet one.
    pub quiet_move: Option<FlatMove>,
    /// The plies by which it is being reduced.
    pub reduction: i32,
    /// What the moves from here are chosen in.
    pub context: MoveContext,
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
            context: MoveContext { mover: Color::White, threats, earlier },
            static_value: None,
            killer: None,
            cutoffs: 0,
        }
    }
}

/// For each ply, the best line found from there.
pub struct PvTable(Vec<ArrayVec<Move, MAX_PLY>>);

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
