//! Yields a node's moves likeliest first, generating each kind only when it is needed.

use arrayvec::ArrayVec;
use shakmaty::{ByRole, Chess, Move, Position as _, attacks};

use super::history::{History, Situation};
use super::moves::{exchange_reaches, for_each_noisy, for_each_quiet, is_noisy, material_gain};
use super::node::Node;
use super::tunables as tuned;
use super::worker::Worker;
use crate::rules::{MAX_MOVES, Position, Setup};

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
pub(super) enum Scope {
    All,
    /// No more quiet moves or drops.
    Noisy,
}

pub(super) struct Picker {
    stage: Stage,
    scope: Scope,
    table_move: Option<Move>,
    queue: Queue,
}

impl Picker {
    #[inline]
    pub(super) fn new(table_move: Option<Move>, scope: Scope) -> Self {
        Self { stage: Stage::TableMove, scope, table_move, queue: Queue::default() }
    }

    pub(super) fn skip_quiets(&mut self) {
        if self.scope == Scope::All {
            self.scope = Scope::Noisy;
            self.queue.discard_unless(is_noisy);
        }
    }

    pub(super) fn next(
        &mut self,
        worker: &mut Worker,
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
            Position::Play(chess) => self.next_move(worker, chess, node.is_check, situation, ply),
            Position::Drops(setup) => self.next_drop(worker, setup, situation, ply),
        }
    }

    #[inline(never)]
    fn next_drop(
        &mut self,
        worker: &mut Worker,
        setup: &Setup,
        situation: &Situation,
        ply: usize,
    ) -> Option<Move> {
        if std::mem::replace(&mut self.stage, Stage::Rest) == Stage::Generate
            && self.scope == Scope::All
        {
            // The prior costs as much as several nodes, and the drop that refuted a sibling often
            // makes it needless.
            let killer = worker.memory.frames[ply].killer.filter(|_| self.table_move.is_none());
            if let Some(Move::Put { role, to }) = killer
                && setup.targets(role).contains(to)
            {
                (self.stage, self.table_move) = (Stage::Generate, killer);
                return killer;
            }
            worker.rate_drops(setup, |history, drop, prior| {
                let record = history.drop(situation.mover, drop) / tuned::drop_history_divisor();
                self.push(drop, prior.clamp(LOSING, -LOSING) + record);
            });
        }
        self.queue.pop_above(i32::MIN).map(|(drop, _)| drop)
    }

    /// Whether the move just yielded is a capture that loses material, or comes after those.
    pub(super) fn is_past_winning_noisy(&self) -> bool {
        self.stage == Stage::Rest
    }

    fn next_move(
        &mut self,
        worker: &Worker,
        chess: &Chess,
        is_check: bool,
        situation: &Situation,
        ply: usize,
    ) -> Option<Move> {
        let history = &worker.memory.history;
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
                if exchange_reaches(chess, mv, -history.noisy(situation.mover, mv) / 64) {
                    return Some(mv);
                }
                self.queue.put_back(LOSING + score);
            }
            self.stage = Stage::Rest;
            if self.scope == Scope::All {
                self.push_quiets(chess, history, situation, worker.memory.frames[ply].killer);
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

/// Moves by score. Most nodes take only a few, so finding the best each time beats sorting.
#[derive(Default)]
struct Queue {
    moves: ArrayVec<Move, MAX_MOVES>,
    /// A move's score with its index in the low bits, so that a plain maximum finds both.
    ranks: ArrayVec<i32, MAX_MOVES>,
    last_taken: usize,
}

impl Queue {
    const INDEX_BITS: u32 = MAX_MOVES.next_power_of_two().ilog2();
    const TAKEN: i32 = i32::MIN;

    #[inline]
    fn push(&mut self, mv: Move, score: i32) {
        self.ranks.push(score << Self::INDEX_BITS | self.moves.len() as i32);
        self.moves.push(mv);
    }

    #[inline]
    fn pop_above(&mut self, floor: i32) -> Option<(Move, i32)> {
        let rank = self.ranks.iter().fold(Self::TAKEN, |best, &rank| best.max(rank));
        let score = rank >> Self::INDEX_BITS;
        (rank != Self::TAKEN && score > floor).then(|| {
            self.last_taken = rank as usize % (1 << Self::INDEX_BITS);
            self.ranks[self.last_taken] = Self::TAKEN;
            (self.moves[self.last_taken], score)
        })
    }

    fn put_back(&mut self, score: i32) {
        self.ranks[self.last_taken] = score << Self::INDEX_BITS | self.last_taken as i32;
    }

    fn discard_unless(&mut self, is_kept: impl Fn(Move) -> bool) {
        // Noisy moves are pushed first, so the rest can be cut off without moving an index.
        let kept = self.moves.iter().take_while(|&&mv| is_kept(mv)).count();
        self.moves.truncate(kept);
        self.ranks.truncate(kept);
    }
}
