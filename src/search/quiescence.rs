//! The search at its horizon: captures are played out until the position is quiet.

use shakmaty::{Chess, Move};

use super::alpha_beta::table_cutoff;
use super::moves::{PackedMove, exchange_reaches, is_noisy};
use super::node::Node;
use super::picker::{Picker, Scope};
use super::query::{Query, Window};
use super::selectivity::toward_beta;
use super::table::Entry;
use super::worker::{Searched, Worker};
use super::{Bound, tunables as tuned};
use crate::eval::value::{is_loss, is_proven, mated_in};
use crate::rules::{Position, Threats};

impl Worker<'_> {
    /// Nothing is captured in the drop phase, so there the network's value stands.
    #[inline]
    pub(super) fn search_horizon(&mut self, node: &Node, mut query: Query) -> Searched {
        query.depth = 0;
        match &node.position {
            Position::Drops(_) => {
                Ok(self.settle_by_rule(node, &mut query).unwrap_or_else(|| self.evaluate(node)))
            }
            Position::Play(chess) => self.quiesce(node, chess, query),
        }
    }

    fn quiesce(&mut self, node: &Node, chess: &Chess, mut query: Query) -> Searched {
        if let Some(value) = self.settle_by_rule(node, &mut query) {
            return Ok(value);
        }
        let Query { window: Window { mut alpha, beta }, ply, .. } = query;
        let entry = self.shared.table.probe(node.key, ply);
        if let Some(value) = entry.and_then(|entry| table_cutoff(node, query, &entry)) {
            return Ok(value);
        }
        let was_principal = entry.is_some_and(|entry| entry.was_principal);
        let raw_value = self.raw_value(node, ply, entry, was_principal, true);

        // The mover need not capture, unless it is in check.
        let mut best_value = mated_in(ply);
        if !node.is_check {
            let static_value = self.memory.correction.apply(node, self.last_moves(ply), raw_value);
            let stored = entry.and_then(|entry| entry.verdict(static_value));
            best_value = stored.filter(|&value| !is_proven(value)).unwrap_or(static_value);
            if best_value >= beta {
                return Ok(toward_beta(node, best_value, beta, tuned::horizon_doubt_percent()));
            }
        }
        alpha = alpha.max(best_value);
        let hope = best_value + tuned::quiescence_futility_margin();

        let stored_move = entry.and_then(|entry| entry.best_move.unpack(&node.position));
        let scope = if node.is_check { Scope::All } else { Scope::Noisy };
        let mut picker =
            Picker::new(stored_move.filter(|&mv| node.is_check || is_noisy(mv)), scope);
        let threats = if node.is_check { Self::threats(node) } else { Threats::default() };
        let situation = self.situation(node, ply, threats);
        let (mut best_move, mut tried) = (None, 0);
        while alpha < beta
            && let Some(mv) = picker.next(self, node, &situation, ply)
        {
            if !is_loss(best_value) {
                if picker.is_past_winning_noisy() {
                    break;
                }
                if tried >= tuned::quiescence_free_captures() && !self.is_forcing(mv, ply) {
                    continue;
                }
                if !node.is_check && hope <= alpha && !exchange_reaches(chess, mv, 1) {
                    best_value = best_value.max(hope);
                    continue;
                }
            }
            tried += 1;
            let child = self.child(node, mv, ply);
            let value = self.within(&child, Some(mv), ply + 1, |worker| {
                worker.search_child(
                    &child,
                    Window { alpha, beta },
                    0,
                    ply + 1,
                    query.expect.child(),
                )
            })?;
            best_value = best_value.max(value);
            if value > alpha {
                (alpha, best_move) = (value, Some(mv));
                if query.is_principal() {
                    self.extend_line(ply, mv);
                }
            }
            if !is_loss(best_value) {
                picker.skip_quiets();
            }
        }

        if best_value >= beta {
            best_value = toward_beta(node, best_value, beta, tuned::horizon_doubt_percent());
        }
        let entry = Entry {
            best_move: best_move.map_or(PackedMove::NONE, PackedMove::of),
            value: best_value,
            bound: Some(if best_value >= beta { Bound::Lower } else { Bound::Upper }),
            static_value: raw_value,
            depth: 0,
            was_principal,
        };
        self.shared.table.store(node.key, ply, entry);
        Ok(best_value)
    }

    /// After the first few captures, only recaptures and promotions are tried.
    fn is_forcing(&self, mv: Move, ply: usize) -> bool {
        mv.is_promotion() || self.memory.frames[ply].arrival.is_on(mv.to())
    }
}
