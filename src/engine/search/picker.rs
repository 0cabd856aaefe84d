//! Yields a node's moves likeliest first, generating each kind only when it is needed.

use arrayvec::ArrayVec;
use multiversion::multiversion;
use shakmaty::{ByRole, Chess, Position as _, attacks};
use tabiya_rules::{FlatMove, MAX_MOVES, Position, Setup};

use super::history::{History, MoveContext};
use super::moves::{for_each_noisy, for_each_quiet};
use super::node::Node;
use super::see::{material_gain, see_reaches};
use super::tunables as tuned;
use super::worker::ThreadData;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    Generate,
    WinningNoisy,
    /// Or drops.
    Quiets,
    LosingNoisy,
}

/// Which moves are still of interest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    All,
    /// No more quiet moves or drops.
    Noisy,
}

pub struct MovePicker {
    stage: Stage,
    scope: Scope,
    table_move: Option<FlatMove>,
    queue: Queue,
    /// Captures that lose material. Any that find no room here are tried at once.
    losing: ArrayVec<FlatMove, 16>,
    /// The drop after the one just yielded, already taken from the queue.
    pub upcoming_drop: Option<FlatMove>,
}

impl MovePicker {
    #[inline]
    pub fn new(table_move: Option<FlatMove>, scope: Scope) -> Self {
        Self {
            stage: Stage::TableMove,
            scope,
            table_move,
            queue: Queue::default(),
            losing: ArrayVec::new(),
            upcoming_drop: None,
        }
    }

    pub fn skip_quiets(&mut self) {
        self.scope = Scope::Noisy;
    }

    pub fn next(
        &mut self,
        data: &mut ThreadData,
        node: &Node,
        context: &MoveContext,
        ply: usize,
    ) -> Option<FlatMove> {
        if self.stage == Stage::TableMove {
            self.stage = Stage::Generate;
            if self.table_move.is_some() {
                return self.table_move;
            }
        }
        match &node.position {
            Position::Play(chess) => self.next_move(data, chess, node.is_check, context, ply),
            Position::Drops(setup) => self.next_drop(data, setup, context, ply),
        }
    }

    #[inline(never)]
    fn next_drop(
        &mut self,
        data: &mut ThreadData,
        setup: &Setup,
        context: &MoveContext,
        ply: usize,
    ) -> Option<FlatMove> {
        if self.scope == Scope::Noisy {
            return None;
        }
        if std::mem::replace(&mut self.stage, Stage::Quiets) == Stage::Generate {
            // The prior costs as much as several nodes, and the drop that refuted a sibling often
            // makes it needless.
            let killer = data.frames[ply].killer.filter(|_| self.table_move.is_none());
            if killer.is_some_and(|mv| mv.is_drop() && setup.targets(mv.role()).contains(mv.to())) {
                (self.stage, self.table_move) = (Stage::Generate, killer);
                return killer;
            }
            let history = &data.history;
            data.evaluator.rate_drops(setup, |drop, prior| {
                let drop = drop.into();
                let record = history.of_drop(context.mover, drop) / tuned::drop_history_divisor();
                self.push(drop, prior.clamp(-Queue::LIMIT, Queue::LIMIT) + record);
            });
            self.upcoming_drop = self.queue.pop();
        }
        std::mem::replace(&mut self.upcoming_drop, self.queue.pop())
    }

    /// Whether the move just yielded is a capture that loses material, or comes after those that win it.
    pub fn is_past_winning_noisy(&self) -> bool {
        matches!(self.stage, Stage::Quiets | Stage::LosingNoisy)
    }

    /// Whether the move just yielded is a capture that was found not to lose material.
    pub fn is_at_winning_noisy(&self) -> bool {
        self.stage == Stage::WinningNoisy
    }

    fn next_move(
        &mut self,
        data: &ThreadData,
        chess: &Chess,
        is_check: bool,
        context: &MoveContext,
        ply: usize,
    ) -> Option<FlatMove> {
        let history = &data.history;
        if self.stage == Stage::Generate {
            self.stage = Stage::WinningNoisy;
            for_each_noisy(chess, is_check, |mv| {
                self.push(
                    mv,
                    tuned::victim_weight() * material_gain(mv) + history.noisy(context.mover, mv),
                );
            });
        }
        if self.stage == Stage::WinningNoisy {
            while let Some(mv) = self.queue.pop() {
                // A capture with a good record may give up a little.
                let slack = history.noisy(context.mover, mv) / tuned::good_noisy_history_divisor();
                if see_reaches(chess, mv, -slack) || self.losing.try_push(mv).is_err() {
                    return Some(mv);
                }
            }
            self.stage = Stage::Quiets;
            if self.scope == Scope::All {
                self.push_quiets(chess, history, context, data.frames[ply].killer);
            }
        }
        if self.stage == Stage::Quiets {
            if self.scope == Scope::All
                && let Some(mv) = self.queue.pop()
            {
                return Some(mv);
            }
            self.stage = Stage::LosingNoisy;
            self.losing.reverse();
        }
        self.losing.pop()
    }

    #[inline(never)]
    fn push_quiets(
        &mut self,
        chess: &Chess,
        history: &History,
        context: &MoveContext,
        killer: Option<FlatMove>,
    ) {
        history.prefetch_quiets(context);
        let (board, them) = (chess.board(), !chess.turn());
        let king = board.king_of(them).expect("legal chess has both kings");
        let checks = ByRole::new_with(|role| {
            attacks::attacks(king, role.of(them), board.occupied()) & !context.threats.all
        });
        for_each_quiet(
            chess,
            context.threats.all,
            #[inline(always)]
            |mv| {
                let (role, to) = (mv.role(), mv.to());
                let costly = context.threats.costly_for(role);
                let bonus = tuned::killer_bonus() * i32::from(Some(mv) == killer)
                    + tuned::escape_bonus() * i32::from(costly.contains(mv.origin()))
                    - tuned::danger_penalty() * i32::from(costly.contains(to))
                    + tuned::check_bonus() * i32::from(checks[role].contains(to));
                self.push(mv, history.quiet(context, mv) + bonus);
            },
        );
    }

    #[inline]
    fn push(&mut self, mv: FlatMove, score: i32) {
        if Some(mv) != self.table_move {
            self.queue.push(mv, score);
        }
    }
}

/// Moves by score. Most nodes take only a few, so finding the best each time beats sorting.
#[derive(Default)]
struct Queue {
    moves: ArrayVec<FlatMove, MAX_MOVES>,
    /// A move's score with its index in the low bits, so that a plain maximum finds both.
    ranks: ArrayVec<i32, MAX_MOVES>,
}

impl Queue {
    /// A score within twice this, in either direction, leaves room for its index.
    const LIMIT: i32 = 1 << 20;
    const INDICES: i32 = MAX_MOVES.next_power_of_two() as i32;

    #[inline]
    fn push(&mut self, mv: FlatMove, score: i32) {
        self.ranks.push(score * Self::INDICES + self.moves.len() as i32);
        self.moves.push(mv);
    }

    #[inline]
    fn pop(&mut self) -> Option<FlatMove> {
        let last = self.ranks.pop()?;
        let best = highest(last, &self.ranks);
        let index = best.rem_euclid(Self::INDICES);
        if let Some(gap) = self.ranks.get_mut(index as usize) {
            *gap = last & -Self::INDICES | index;
        }
        Some(self.moves.swap_remove(index as usize))
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn highest(first: i32, others: &[i32]) -> i32 {
    others.iter().fold(first, |best, &rank| best.max(rank))
}
