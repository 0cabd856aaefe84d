//! The principal variation search, for drops and moves alike.

use shakmaty::Move;

use super::moves::PackedMove;
use super::node::Node;
use super::query::{Expect, Query, Visit, Window};
use super::table::Entry;
use super::worker::{Searched, Worker};
use crate::eval::value::{DRAW, MAX_PLY, mate_in, mated_in};
use crate::rules::Setup;

/// With more drops left than this, it is too rare for a side to be stuck to pay for asking.
const CROWDED_DROPS: usize = 4;

impl Worker<'_> {
    /// The value of a child for its parent, in the parent's window.
    #[inline]
    pub(super) fn search_child(
        &mut self,
        child: &Node,
        window: Window,
        depth: i32,
        ply: usize,
        expect: Expect,
    ) -> Searched {
        let query = Query { window: window.flipped(), depth, ply, expect };
        let value = if depth > 0 {
            self.search(child, query, None)
        } else {
            self.search_horizon(child, query)
        };
        Ok(-value?)
    }

    pub(super) fn search(
        &mut self,
        node: &Node,
        mut query: Query,
        excluded: Option<Move>,
    ) -> Searched {
        if let Some(value) = self.settle_by_rule(node, &mut query) {
            return Ok(value);
        }
        let entry = self.shared.table.probe(node.key, query.ply).filter(|_| excluded.is_none());
        if let Some(value) = entry.and_then(|entry| table_cutoff(node, query, &entry)) {
            return Ok(value);
        }
        if let Some(value) = self.probe_tablebases(node, query).filter(|_| excluded.is_none()) {
            return Ok(value);
        }
        let mut visit = self.appraise(node, query, entry, excluded);
        self.learn_from_static_value(&visit);
        visit.reconsider_reduction(self.memory.frames[query.ply].reduction);
        if let Some(value) = self.prune_node(&visit)? {
            return Ok(value);
        }
        visit.reduce_if_unexplored();
        self.search_moves(&visit)
    }

    /// Ends the line where the game does, at the deepest ply, or where no mate could beat one
    /// already found.
    #[inline]
    pub(super) fn settle_by_rule(&mut self, node: &Node, query: &mut Query) -> Option<i32> {
        if query.is_principal() {
            self.clear_line(query.ply);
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

    fn probe_tablebases(&mut self, node: &Node, query: Query) -> Option<i32> {
        let value = self.shared.tablebases?.value(node.position.chess()?, query.ply)?;
        self.shared.tablebase_hits.add(1);
        Some(value)
    }

    fn appraise<'n>(
        &mut self,
        node: &'n Node,
        query: Query,
        entry: Option<Entry>,
        excluded: Option<Move>,
    ) -> Visit<'n> {
        let ply = query.ply;
        let was_principal = query.is_principal() || entry.is_some_and(|entry| entry.was_principal);
        let raw_value = self.raw_value(node, ply, entry, was_principal, excluded.is_none());
        let static_value = self.memory.correction.apply(node, self.last_moves(ply), raw_value);
        self.memory.frames[ply].static_value = (!node.is_check).then_some(static_value);
        self.memory.frames[ply + 1].killer = None;
        self.memory.frames[ply + 2].cutoffs = 0;

        let earlier = |back: usize| self.memory.frames[ply.checked_sub(back)?].static_value;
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
            was_principal,
        }
    }

    /// The network's value, from the hash table if it is there. A node in check has none.
    #[inline]
    pub(super) fn raw_value(
        &mut self,
        node: &Node,
        ply: usize,
        entry: Option<Entry>,
        was_principal: bool,
        may_store: bool,
    ) -> i32 {
        if node.is_check {
            return DRAW;
        }
        if let Some(entry) = entry {
            return entry.static_value;
        }
        let static_value = self.evaluate(node);
        if may_store {
            let best_move = PackedMove::NONE;
            let entry = Entry {
                best_move,
                value: DRAW,
                bound: None,
                static_value,
                depth: -1,
                was_principal,
            };
            self.shared.table.store(node.key, ply, entry);
        }
        static_value
    }
}

/// The stored value, if it answers the query. Principal nodes are always searched, for their line.
#[inline]
pub(super) fn table_cutoff(node: &Node, query: Query, entry: &Entry) -> Option<i32> {
    // The key knows nothing of the fifty-move count.
    let is_usable =
        !query.is_principal() && entry.depth >= query.depth && node.position.halfmove_clock() < 90;
    entry.verdict(query.window.beta).filter(|_| is_usable)
}
