//! Yields a node's moves likeliest first, generating each kind only when it is needed.

use shakmaty::{ByRole, Chess, Move, Position as _, attacks};

use super::queue::Queue;
use super::{History, Situation};
use crate::rules::{Position, Setup};
use crate::search::moves::{for_each_noisy, for_each_quiet, is_noisy, material_gain, see_reaches};
use crate::search::node::Node;
use crate::search::threads::ThreadData;
use crate::search::tunables as tuned;

/// Noisy moves that lose material sink below all quiet ones.
const LOSING: i32 = -(1 << 20);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    Generate,
    WinningNoisy,
    Rest,
}

/// Which moves are still of interest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    All,
    /// No more quiet moves or drops.
    Noisy,
}

pub(crate) struct MovePicker {
    stage: Stage,
    scope: Scope,
    table_move: Option<Move>,
    queue: Queue,
}

impl MovePicker {
    #[inline]
    pub(crate) fn new(table_move: Option<Move>, scope: Scope) -> Self {
        Self { stage: Stage::TableMove, scope, table_move, queue: Queue::default() }
    }

    pub(crate) fn skip_quiets(&mut self) {
        if self.scope == Scope::All {
            self.scope = Scope::Noisy;
            self.queue.discard_unless(is_noisy);
        }
    }

    pub(crate) fn next(
        &mut self,
        data: &mut ThreadData,
        node: &Node,
        situation: &Situation,
        ply: usize,
    ) -> Option<Move> {
        if self.stage == Stage::TableMove {
            self.stage = Stage::Generate;
            if self.table_move.is_some() {
                return self.table_move;
            }
        }
        match &node.position {
            Position::Play(chess) => self.next_move(data, chess, node.is_check, situation, ply),
            Position::Drops(setup) => self.next_drop(data, setup, situation, ply),
        }
    }

    #[inline(never)]
    fn next_drop(
        &mut self,
        data: &mut ThreadData,
        setup: &Setup,
        situation: &Situation,
        ply: usize,
    ) -> Option<Move> {
        if std::mem::replace(&mut self.stage, Stage::Rest) == Stage::Generate
            && self.scope == Scope::All
        {
            // The prior costs as much as several nodes, and the drop that refuted a sibling often
            // makes it needless.
            let killer = data.frames[ply].killer.filter(|_| self.table_move.is_none());
            if let Some(Move::Put { role, to }) = killer
                && setup.targets(role).contains(to)
            {
                (self.stage, self.table_move) = (Stage::Generate, killer);
                return killer;
            }
            let history = &data.history;
            data.evaluator.rate_drops(setup, |drop, prior| {
                let record = history.of_drop(situation.mover, drop) / tuned::drop_history_divisor();
                self.push(drop, prior.clamp(LOSING, -LOSING) + record);
            });
        }
        self.queue.pop_above(i32::MIN).map(|(drop, _)| drop)
    }

    /// Whether the move just yielded is a capture that loses material, or comes after those.
    pub(crate) fn is_past_winning_noisy(&self) -> bool {
        self.stage == Stage::Rest
    }

    fn next_move(
        &mut self,
        data: &ThreadData,
        chess: &Chess,
        is_check: bool,
        situation: &Situation,
        ply: usize,
    ) -> Option<Move> {
        let history = &data.history;
        if self.stage == Stage::Generate {
            self.stage = Stage::WinningNoisy;
            for_each_noisy(chess, is_check, |mv| {
                self.push(
                    mv,
                    tuned::victim_weight() * material_gain(mv) + history.noisy(situation.mover, mv),
                );
            });
        }
        if self.stage == Stage::WinningNoisy {
            while let Some((mv, score)) = self.queue.pop_above(LOSING / 2) {
                // A capture with a good record may give up a little.
                if see_reaches(
                    chess,
                    mv,
                    -history.noisy(situation.mover, mv) / tuned::good_noisy_history_divisor(),
                ) {
                    return Some(mv);
                }
                self.queue.put_back(LOSING + score);
            }
            self.stage = Stage::Rest;
            if self.scope == Scope::All {
                self.push_quiets(chess, history, situation, data.frames[ply].killer);
            }
        }
        self.queue.pop_above(i32::MIN).map(|(mv, _)| mv)
    }

    #[inline(never)]
    fn push_quiets(
        &mut self,
        chess: &Chess,
        history: &History,
        situation: &Situation,
        killer: Option<Move>,
    ) {
        let (board, them) = (chess.board(), !chess.turn());
        let king = board.king_of(them).expect("legal chess has both kings");
        let checks = ByRole::new_with(|role| {
            attacks::attacks(king, role.of(them), board.occupied()) & !situation.threats.all
        });
        for_each_quiet(
            chess,
            situation.threats.all,
            #[inline(always)]
            |mv| {
                let (role, to) = (mv.role(), mv.to());
                let costly = situation.threats.costly_for(role);
                let bonus = tuned::killer_bonus() * i32::from(Some(mv) == killer)
                    + tuned::escape_bonus() * i32::from(costly.contains(mv.from().unwrap_or(to)))
                    - tuned::danger_penalty() * i32::from(costly.contains(to))
                    + tuned::check_bonus() * i32::from(checks[role].contains(to));
                self.push(mv, history.quiet(situation, mv) + bonus);
            },
        );
    }

    #[inline]
    fn push(&mut self, mv: Move, score: i32) {
        if Some(mv) != self.table_move {
            self.queue.push(mv, score);
        }
    }
}
