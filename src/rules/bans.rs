//! Drop rules as sets of banned squares.
//!
//! Each rule is written once, as the squares that it bans. The generator takes what no rule bans,
//! and a refusal names the first rule that bans the square, so the two cannot disagree.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Board, Color, Role, Square};

/// A rule that refuses a drop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Drops happen in the drop phase alone, and nothing else does.
    Phase,
    /// The piece must be in the dropping side's hand.
    NotInHand,
    /// The square must be empty.
    Occupied,
    /// Each kind of piece keeps to its ranks.
    Zone,
    /// A side's bishops stand on different colours.
    BishopColour,
    /// One pawn a file.
    DoubledPawn,
    /// The third and fourth ranks take only so many pawns.
    PawnQuota,
    /// The fourth rank takes only so many pieces.
    PieceQuota,
    /// Only so many pieces stand off the first rank.
    FirstRank,
    /// A side's rooks never see each other.
    RooksConnected,
    /// The side must still be able to finish its army.
    DeadEnd,
    /// The side's own king may not be left attacked.
    KingAttacked,
    /// A drop may not attack the opponent's king.
    GivesCheck,
}

/// What each rule bans for one piece, in the order in which refusals are reported.
#[derive(Default)]
pub(super) struct Bans {
    by_rule: ArrayVec<(Rule, Bitboard), 10>,
    banned: Bitboard,
}

impl Bans {
    pub(super) fn ban(&mut self, rule: Rule, squares: Bitboard) {
        self.by_rule.push((rule, squares));
        self.banned |= squares;
    }

    /// For rules too costly to state as a set: asks only about the squares still allowed.
    pub(super) fn ban_where(&mut self, rule: Rule, is_banned: impl Fn(Square) -> bool) {
        self.ban(rule, self.allowed().into_iter().filter(|&square| is_banned(square)).collect());
    }

    pub(super) fn allowed(&self) -> Bitboard {
        !self.banned
    }

    pub(super) fn rule_against(&self, square: Square) -> Option<Rule> {
        self.by_rule.iter().find(|(_, squares)| squares.contains(square)).map(|&(rule, _)| rule)
    }
}

/// A span of ranks, counted from 1 on the dropping side's own edge.
#[derive(Clone, Copy)]
pub(super) struct Zone(Bitboard);

impl Zone {
    pub(super) const fn ranks(first: u32, last: u32) -> Self {
        Self(Bitboard((u64::MAX << (8 * (first - 1))) & (u64::MAX >> (8 * (8 - last)))))
    }

    pub(super) fn of(self, color: Color) -> Bitboard {
        color.fold_wb(self.0, self.0.flip_vertical())
    }
}

pub(super) const SQUARE_COLOURS: [Bitboard; 2] = [Bitboard::LIGHT_SQUARES, Bitboard::DARK_SQUARES];

/// The squares whose colour one of the side's bishops already has.
pub(super) fn colours_with_bishop(board: &Board, color: Color) -> Bitboard {
    let bishops = board.by_piece(Role::Bishop.of(color));
    let taken = SQUARE_COLOURS.into_iter().filter(|squares| squares.intersects(bishops));
    taken.fold(Bitboard::EMPTY, Bitboard::with)
}
