//! Which drops and moves have caused cutoffs so far, to try them early elsewhere.

use std::ops::Range;

use bytemuck::Zeroable;
use shakmaty::{Color, Role, Square};
use tabiya_rules::{FlatMove, Threats};

use crate::search::tables::prefetch;
use crate::search::tunables as tuned;

/// No score leaves this range, in either direction.
const LIMIT: i32 = 16_384;

/// A man and the square that it goes to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct PieceTo(u16);

impl PieceTo {
    /// Not all are used: a power of two spares the checks of bounds.
    pub(crate) const COUNT: usize = 2 * 8 * 64;
    pub(crate) const NONE: Self = Self(0);

    #[inline]
    pub fn of(mover: Color, mv: FlatMove) -> Self {
        Self(8 * 64 * mover as u16 + mv.role_and_target())
    }

    /// Those of all one side's men.
    fn indices_of(mover: Color) -> Range<usize> {
        let start = 64 * (8 * mover as usize + Role::Pawn as usize);
        start..start + 64 * Role::ALL.len()
    }

    pub fn is_on(self, square: Square) -> bool {
        self != Self::NONE && self.0 % 64 == square as u16
    }

    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0) % Self::COUNT
    }
}

/// What a move's record depends on besides the move.
#[derive(Clone, Copy)]
pub(crate) struct Situation {
    pub mover: Color,
    /// The opponent's.
    pub threats: Threats,
    /// The moves one, two and four plies ago.
    pub earlier: [PieceTo; 3],
}

#[derive(Zeroable)]
pub(crate) struct History {
    /// Butterfly history: by mover, origin, whether origin and target are attacked, and target.
    quiets: [[[[i16; 64]; 4]; 64]; 2],
    /// Continuation history: by an earlier move and this one.
    continuations: [[i16; PieceTo::COUNT]; PieceTo::COUNT],
    /// Capture history: by man, target and victim.
    noisy: [[i16; 7]; PieceTo::COUNT],
    drops: [i16; PieceTo::COUNT],
}

impl History {
    /// The record by which a move is pruned and reduced. A drop goes by its place in the order.
    #[inline]
    pub fn of(&self, situation: &Situation, mv: FlatMove) -> i32 {
        match mv {
            _ if mv.is_drop() => 0,
            _ if mv.is_noisy() => self.noisy(situation.mover, mv),
            _ => self.quiet(situation, mv),
        }
    }

    /// Rewards the move that caused a cutoff, at the cost of those that were tried before it.
    pub fn learn(
        &mut self,
        situation: &Situation,
        best: FlatMove,
        failures: &[FlatMove],
        depth: i32,
    ) {
        let bonus = history_bonus(depth);
        let penalty = -bonus * tuned::history_penalty_percent() / 100;
        for (mv, bonus) in failures.iter().map(|&mv| (mv, penalty)).chain([(best, bonus)]) {
            if mv.is_noisy() {
                let bonus = bonus * tuned::noisy_history_percent() / 100;
                nudge(&mut self.noisy[PieceTo::of(situation.mover, mv).index()][victim(mv)], bonus);
            } else if !best.is_noisy() {
                self.reward_quiet(situation, mv, bonus);
            }
        }
    }

    #[inline(always)]
    #[expect(
        clippy::inline_always,
        reason = "each man's rows are then found once for all its moves"
    )]
    pub fn quiet(&self, situation: &Situation, mv: FlatMove) -> i32 {
        let (mover, from, to, danger) = quiet_index(situation, mv);
        let piece_to = PieceTo::of(situation.mover, mv).index();
        let after =
            |back: usize| i32::from(self.continuations[situation.earlier[back].index()][piece_to]);
        i32::from(self.quiets[mover][from][danger][to]) + after(0) + after(1) + after(2) / 2
    }

    /// The row of the last move is seldom in the cache, and its lines arrive faster together.
    #[inline]
    pub(crate) fn prefetch_quiets(&self, situation: &Situation) {
        const IN_A_LINE: usize = 32;
        let row = &self.continuations[situation.earlier[0].index()];
        row[PieceTo::indices_of(situation.mover)].iter().step_by(IN_A_LINE).for_each(prefetch);
    }

    pub fn noisy(&self, mover: Color, mv: FlatMove) -> i32 {
        self.noisy[PieceTo::of(mover, mv).index()][victim(mv)].into()
    }

    pub(crate) fn of_drop(&self, mover: Color, mv: FlatMove) -> i32 {
        self.drops[PieceTo::of(mover, mv).index()].into()
    }

    /// For a quiet move or a drop. A negative bonus is a penalty.
    pub(crate) fn reward_quiet(&mut self, situation: &Situation, mv: FlatMove, bonus: i32) {
        if mv.is_drop() {
            return nudge(&mut self.drops[PieceTo::of(situation.mover, mv).index()], bonus);
        }
        self.reward_quiet_alone(situation, mv, bonus);
        self.reward_continuations(situation, mv, bonus);
    }

    pub(crate) fn reward_continuations(&mut self, situation: &Situation, mv: FlatMove, bonus: i32) {
        let piece_to = PieceTo::of(situation.mover, mv).index();
        for earlier in situation.earlier.into_iter().filter(|&earlier| earlier != PieceTo::NONE) {
            nudge(&mut self.continuations[earlier.index()][piece_to], bonus);
        }
    }

    /// For evidence too slight to say anything about the moves before.
    pub(crate) fn reward_quiet_alone(&mut self, situation: &Situation, mv: FlatMove, bonus: i32) {
        let (mover, from, to, danger) = quiet_index(situation, mv);
        nudge(&mut self.quiets[mover][from][danger][to], bonus);
    }
}

pub(crate) fn history_bonus(depth: i32) -> i32 {
    (tuned::history_bonus_slope() * (2 * depth - 1) / 2).min(tuned::history_bonus_limit())
}

#[inline]
fn quiet_index(situation: &Situation, mv: FlatMove) -> (usize, usize, usize, usize) {
    let (from, to) = (mv.origin(), mv.to());
    let is_attacked = |square| usize::from(situation.threats.all.contains(square));
    (
        situation.mover as usize,
        from.to_usize(),
        to.to_usize(),
        2 * is_attacked(from) + is_attacked(to),
    )
}

fn victim(mv: FlatMove) -> usize {
    mv.capture().map_or(0, |role| role as usize)
}

/// The nearer a score is to its limit the less it gains, so that old evidence fades.
pub(crate) fn nudge(score: &mut i16, bonus: i32) {
    let bonus = bonus.clamp(-LIMIT, LIMIT);
    *score += (bonus - i32::from(*score) * bonus.abs() / LIMIT) as i16;
}
