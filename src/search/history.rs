//! Which drops and moves have caused cutoffs so far, to try them early elsewhere.

use bytemuck::Zeroable;
use shakmaty::{Color, Move, Square};

use crate::rules::Threats;

/// No score leaves this range, in either direction.
const LIMIT: i32 = 16_384;

/// A man and the square that it goes to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Arrival(u16);

impl Arrival {
    /// One of them stands for no move.
    pub(super) const COUNT: usize = 12 * 64 + 1;
    pub(super) const NONE: Self = Self(Self::COUNT as u16 - 1);

    pub(super) fn of(mover: Color, mv: Move) -> Self {
        Self((6 * mover as u16 + mv.role() as u16 - 1) * 64 + mv.to() as u16)
    }

    pub(super) fn is_on(self, square: Square) -> bool {
        self != Self::NONE && self.0 % 64 == square as u16
    }

    pub(super) fn index(self) -> usize {
        self.0.into()
    }
}

/// What a move's record depends on besides the move.
#[derive(Clone, Copy)]
pub(super) struct Situation {
    pub mover: Color,
    /// The opponent's.
    pub threats: Threats,
    /// The moves one, two and four plies ago.
    pub earlier: [Arrival; 3],
}

#[derive(Zeroable)]
pub(super) struct History {
    /// By mover, origin, whether origin and target are attacked, and target.
    quiets: [[[[i16; 64]; 4]; 64]; 2],
    /// By an earlier move and this one.
    continuations: [[i16; Arrival::COUNT]; Arrival::COUNT],
    /// By arrival and victim.
    noisy: [[i16; 7]; Arrival::COUNT],
    drops: [i16; Arrival::COUNT],
}

impl History {
    #[inline(always)]
    #[expect(
        clippy::inline_always,
        reason = "each man's rows are then found once for all its moves"
    )]
    pub(super) fn quiet(&self, situation: &Situation, mv: Move) -> i32 {
        let (mover, from, to, danger) = quiet_index(situation, mv);
        let arrival = Arrival::of(situation.mover, mv).index();
        let after =
            |back: usize| i32::from(self.continuations[situation.earlier[back].index()][arrival]);
        i32::from(self.quiets[mover][from][danger][to]) + after(0) + after(1) + after(2) / 2
    }

    pub(super) fn noisy(&self, mover: Color, mv: Move) -> i32 {
        self.noisy[Arrival::of(mover, mv).index()][victim(mv)].into()
    }

    pub(super) fn drop(&self, mover: Color, mv: Move) -> i32 {
        self.drops[Arrival::of(mover, mv).index()].into()
    }

    /// For a quiet move or a drop. A negative bonus is a penalty.
    pub(super) fn reward_quiet(&mut self, situation: &Situation, mv: Move, bonus: i32) {
        let arrival = Arrival::of(situation.mover, mv).index();
        if mv.is_put() {
            return nudge(&mut self.drops[arrival], bonus);
        }
        self.reward_quiet_alone(situation, mv, bonus);
        for earlier in situation.earlier.into_iter().filter(|&earlier| earlier != Arrival::NONE) {
            nudge(&mut self.continuations[earlier.index()][arrival], bonus);
        }
    }

    /// For evidence too slight to say anything about the moves before.
    pub(super) fn reward_quiet_alone(&mut self, situation: &Situation, mv: Move, bonus: i32) {
        let (mover, from, to, danger) = quiet_index(situation, mv);
        nudge(&mut self.quiets[mover][from][danger][to], bonus);
    }

    pub(super) fn reward_noisy(&mut self, mover: Color, mv: Move, bonus: i32) {
        nudge(&mut self.noisy[Arrival::of(mover, mv).index()][victim(mv)], bonus);
    }
}

#[inline]
fn quiet_index(situation: &Situation, mv: Move) -> (usize, usize, usize, usize) {
    let (from, to) = (mv.from().unwrap_or(mv.to()), mv.to());
    let is_attacked = |square| usize::from(situation.threats.all.contains(square));
    (
        situation.mover as usize,
        from.to_usize(),
        to.to_usize(),
        2 * is_attacked(from) + is_attacked(to),
    )
}

fn victim(mv: Move) -> usize {
    mv.capture().map_or(0, |role| role as usize)
}

/// The nearer a score is to its limit the less it gains, so that old evidence fades.
pub(super) fn nudge(score: &mut i16, bonus: i32) {
    let bonus = bonus.clamp(-LIMIT, LIMIT);
    *score += (bonus - i32::from(*score) * bonus.abs() / LIMIT) as i16;
}
