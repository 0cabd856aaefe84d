//! What the search learns on its way: which moves cause cutoffs, and how the evaluation errs.

use std::ops::Range;

use bytemuck::Zeroable;
use shakmaty::{Color, Role, Square};
use tabiya_rules::{FlatMove, Order, Threats};

use super::node::{MenKeys, Node};
use super::tunables as tuned;
use crate::eval::kernels::prefetch;
use crate::eval::value::MAX_EVAL;

/// No score leaves this range, in either direction.
const LIMIT: i32 = 16_384;

/// A man and the square that it goes to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PieceTo(u16);

impl PieceTo {
    /// Not all are used: a power of two spares the checks of bounds.
    pub const COUNT: usize = 2 * 8 * 64;
    pub const NONE: Self = Self(0);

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
pub struct MoveContext {
    pub mover: Color,
    /// The opponent's.
    pub threats: Threats,
    /// The moves one, two and four plies ago.
    pub earlier: [PieceTo; 3],
}

#[derive(Zeroable)]
pub struct History {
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
    pub fn of(&self, context: &MoveContext, mv: FlatMove) -> i32 {
        match mv {
            _ if mv.is_drop() => 0,
            _ if mv.is_noisy() => self.noisy(context.mover, mv),
            _ => self.quiet(context, mv),
        }
    }

    /// Rewards the move that caused a cutoff, at the cost of those that were tried before it.
    pub fn learn(
        &mut self,
        context: &MoveContext,
        best: FlatMove,
        failures: &[FlatMove],
        depth: i32,
    ) {
        let bonus = history_bonus(depth);
        let penalty = -bonus * tuned::history_penalty_percent() / 100;
        for (mv, bonus) in failures.iter().map(|&mv| (mv, penalty)).chain([(best, bonus)]) {
            if mv.is_noisy() {
                let bonus = bonus * tuned::noisy_history_percent() / 100;
                apply_bonus(
                    &mut self.noisy[PieceTo::of(context.mover, mv).index()][victim(mv)],
                    bonus,
                );
            } else if !best.is_noisy() {
                self.reward_quiet(context, mv, bonus);
            }
        }
    }

    #[inline(always)]
    #[expect(
        clippy::inline_always,
        reason = "each man's rows are then found once for all its moves"
    )]
    pub fn quiet(&self, context: &MoveContext, mv: FlatMove) -> i32 {
        let (mover, from, to, danger) = quiet_index(context, mv);
        let piece_to = PieceTo::of(context.mover, mv).index();
        let after =
            |back: usize| i32::from(self.continuations[context.earlier[back].index()][piece_to]);
        i32::from(self.quiets[mover][from][danger][to]) + after(0) + after(1) + after(2) / 2
    }

    /// The row of the last move is seldom in the cache, and its lines arrive faster together.
    #[inline]
    pub fn prefetch_quiets(&self, context: &MoveContext) {
        let row = &self.continuations[context.earlier[0].index()];
        prefetch(&row[PieceTo::indices_of(context.mover)]);
    }

    pub fn noisy(&self, mover: Color, mv: FlatMove) -> i32 {
        self.noisy[PieceTo::of(mover, mv).index()][victim(mv)].into()
    }

    pub fn of_drop(&self, mover: Color, mv: FlatMove) -> i32 {
        self.drops[PieceTo::of(mover, mv).index()].into()
    }

    /// For a quiet move or a drop. A negative bonus is a penalty.
    pub fn reward_quiet(&mut self, context: &MoveContext, mv: FlatMove, bonus: i32) {
        if mv.is_drop() {
            return apply_bonus(&mut self.drops[PieceTo::of(context.mover, mv).index()], bonus);
        }
        self.reward_quiet_alone(context, mv, bonus);
        self.reward_continuations(context, mv, bonus);
    }

    pub fn reward_continuations(&mut self, context: &MoveContext, mv: FlatMove, bonus: i32) {
        let piece_to = PieceTo::of(context.mover, mv).index();
        for earlier in context.earlier.into_iter().filter(|&earlier| earlier != PieceTo::NONE) {
            apply_bonus(&mut self.continuations[earlier.index()][piece_to], bonus);
        }
    }

    /// For evidence too slight to say anything about the moves before.
    pub fn reward_quiet_alone(&mut self, context: &MoveContext, mv: FlatMove, bonus: i32) {
        let (mover, from, to, danger) = quiet_index(context, mv);
        apply_bonus(&mut self.quiets[mover][from][danger][to], bonus);
    }
}

pub fn history_bonus(depth: i32) -> i32 {
    (tuned::history_bonus_slope() * (2 * depth - 1) / 2).min(tuned::history_bonus_limit())
}

#[inline]
fn quiet_index(context: &MoveContext, mv: FlatMove) -> (usize, usize, usize, usize) {
    let (from, to) = (mv.origin(), mv.to());
    let is_attacked = |square| usize::from(context.threats.all.contains(square));
    (
        context.mover as usize,
        from.to_usize(),
        to.to_usize(),
        2 * is_attacked(from) + is_attacked(to),
    )
}

fn victim(mv: FlatMove) -> usize {
    mv.capture().map_or(0, |role| role as usize)
}

/// The nearer a score is to its limit the less it gains, so that old evidence fades.
fn apply_bonus(score: &mut i16, bonus: i32) {
    let bonus = bonus.clamp(-LIMIT, LIMIT);
    *score += (bonus - i32::from(*score) * bonus.abs() / LIMIT) as i16;
}

const SLOTS: usize = 1 << 14;
/// Odd, so that every bit of a move counts among the slots.
const SPREAD: usize = 769;

/// How far the evaluation errs in positions with the same pawns, pieces or last two moves.
#[derive(Zeroable)]
pub struct CorrectionHistory {
    /// By kind of likeness, its key and the side to move.
    errors: [[[i16; 2]; SLOTS]; 4],
    /// By the drops left. A tactic that the setup network misses is in most setups of a tree, and
    /// drops that are judged by the network must compete with those that are searched into play.
    stages: [i16; Order::LONGEST + 1],
}

impl CorrectionHistory {
    /// The static value with the known error taken out, fading as the fifty-move draw nears.
    #[inline]
    pub fn apply(&self, node: &Node, last_moves: [PieceTo; 2], static_value: i32) -> i32 {
        let slots = slots(&node.men, last_moves);
        let [pawns, white, black, moves] = std::array::from_fn(|kind| {
            i32::from(self.errors[kind][slots[kind]][node.turn() as usize])
        });
        let stage = node.position.setup().map_or(0, |it| i32::from(self.stages[it.drops_left()]));
        let error = tuned::pawn_correction_weight() * pawns
            + tuned::piece_correction_weight() * (white + black)
            + tuned::move_correction_weight() * moves
            + tuned::stage_correction_weight() * stage;
        let (clock, span) =
            (node.position.halfmove_clock().min(100) as i32, tuned::fifty_move_fading());
        let faded = static_value * (span - clock) / span;
        (faded + error / 8192).clamp(-MAX_EVAL, MAX_EVAL)
    }

    /// `error` is what a search of this depth found, less the corrected static value.
    pub fn learn(&mut self, node: &Node, last_moves: [PieceTo; 2], error: i32, depth: i32) {
        let limit = tuned::correction_step_limit();
        let step = (tuned::correction_rate() * error * depth / 16).clamp(-limit, limit);
        for (table, slot) in self.errors.iter_mut().zip(slots(&node.men, last_moves)) {
            apply_bonus(&mut table[slot][node.turn() as usize], step);
        }
        if let Some(setup) = node.position.setup() {
            apply_bonus(&mut self.stages[setup.drops_left()], step);
        }
    }

    #[inline]
    pub fn prefetch(&self, men: &MenKeys, last_moves: [PieceTo; 2]) {
        for (table, slot) in self.errors.iter().zip(slots(men, last_moves)) {
            prefetch(&table[slot]);
        }
    }
}

#[inline]
fn slots(men: &MenKeys, [last, second]: [PieceTo; 2]) -> [usize; 4] {
    let moves = (second.index() * SPREAD + last.index()) as u64;
    let [black, white, pawns] = men.0;
    [pawns, white, black, moves].map(|key| key as usize % SLOTS)
}
