//! The drops and moves that a node leaves out.

use shakmaty::{Chess, Move, Position as _, Role, attacks};

use super::depth::{PLY, base_reduction};
use crate::eval::value::is_proven;
use crate::rules::Threats;
use crate::search::moves::{exchange_reaches, is_noisy, material_gain};
use crate::search::query::{Candidate, Visit};
use crate::search::tunables as tuned;

pub(in crate::search) enum Pruned {
    No,
    This,
    /// This move and all later quiet ones or drops.
    AllQuiets,
}

impl Visit<'_> {
    #[inline]
    pub(in crate::search) fn prune_move(
        &self,
        candidate: Candidate,
        threats: &Threats,
        alpha: i32,
    ) -> Pruned {
        match self.node.position.chess() {
            Some(chess) => self.prune_chess_move(chess, candidate, threats, alpha),
            None => self.prune_drop(candidate),
        }
    }

    /// The prior is trusted to have the best drop among its first few, and more so near the leaves.
    fn prune_drop(&self, candidate: Candidate) -> Pruned {
        let depth = self.query.depth;
        let width = tuned::drop_width_base() + tuned::drop_width_slope() * depth * (depth + 1) / 2;
        let factor = if self.query.is_principal() { tuned::drop_principal_width() } else { 1 };
        if candidate.order as i32 >= width * factor { Pruned::AllQuiets } else { Pruned::No }
    }

    fn prune_chess_move(
        &self,
        chess: &Chess,
        candidate: Candidate,
        threats: &Threats,
        alpha: i32,
    ) -> Pruned {
        let (Candidate { mv, order, history }, depth) = (candidate, self.query.depth);
        let unless_reaches = |threshold| {
            if exchange_reaches(chess, mv, threshold) { Pruned::No } else { Pruned::This }
        };
        if is_noisy(mv) {
            let hope = self.static_value
                + material_gain(mv) * 5 / 2
                + tuned::noisy_futility_margin() * depth
                + history / 32;
            if !self.node.is_check && hope <= alpha && !is_proven(alpha) && !may_check(chess, mv) {
                return Pruned::This;
            }
            return unless_reaches(-tuned::noisy_exchange_margin() * depth - history / 64);
        }
        let share = if self.is_improving {
            tuned::late_moves_when_improving()
        } else {
            tuned::late_moves()
        };
        if order as i32 >= (tuned::late_move_base() + depth * depth) * share / 100 {
            return Pruned::AllQuiets;
        }
        let likely_depth = (depth - (base_reduction(mv, depth, order) - history / 8) / PLY).max(0);
        let hope =
            self.static_value + tuned::futility_base() + tuned::futility_margin() * likely_depth;
        if !self.node.is_check
            && likely_depth <= tuned::futility_depth()
            && hope <= alpha
            && !is_proven(alpha)
            && !may_check(chess, mv)
        {
            return Pruned::AllQuiets;
        }
        if history < -tuned::history_pruning_margin() * depth {
            return Pruned::This;
        }
        if !threats.all.contains(mv.to()) {
            return Pruned::No;
        }
        unless_reaches(-tuned::quiet_exchange_margin() * likely_depth * likely_depth)
    }
}

/// Whether the man that moves attacks the king. Discovered checks are too rare to look for.
#[inline]
fn may_check(chess: &Chess, mv: Move) -> bool {
    let (board, piece) = (chess.board(), mv.role().of(chess.turn()));
    attacks::attacks(mv.to(), piece, board.occupied()).intersects(chess.their(Role::King))
}
