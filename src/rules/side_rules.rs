//! What a rule file can say of each side on its own: its men, its zones and its quotas.

use shakmaty::{Bitboard, Board, ByRole, Color, Role};

use super::{Hand, Ranks, Roles, Rule};

pub(crate) const MOST_QUOTAS: usize = 16;

/// Turns squares of the board into those that a side sees from its own edge, or back.
#[inline]
pub(crate) fn own_view(color: Color, squares: Bitboard) -> Bitboard {
    color.fold_wb(squares, squares.flip_vertical())
}

/// All squares are as the side sees them from its own edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SideRules {
    /// The hand at the start.
    pub army: Hand,
    /// Its men on the board before the first drop.
    pub start: ByRole<Bitboard>,
    /// Where each kind of man may be dropped.
    pub zones: ByRole<Bitboard>,
    pub(super) quotas: [Option<Quota>; MOST_QUOTAS],
}

impl SideRules {
    /// In the order in which refusals are reported.
    #[inline]
    pub fn quotas(&self) -> impl Iterator<Item = Quota> {
        self.quotas.iter().map_while(|&quota| quota)
    }

    /// Replaces them all, with [`MOST_QUOTAS`] at most.
    pub(crate) fn set_quotas(&mut self, quotas: &[Quota]) {
        self.quotas = std::array::from_fn(|index| quotas.get(index).copied());
        self.quotas[..quotas.len()].sort_by_key(|quota| quota.map(|it| it.rule as u8));
    }

    /// The quotas as upper limits alone.
    #[doc(hidden)]
    pub fn caps(&self) -> impl Iterator<Item = Quota> {
        let mosts = self.quotas().filter(|quota| quota.has_most());
        mosts.chain(self.quotas().filter_map(|quota| self.cap_elsewhere(quota)))
    }

    /// A quota's `least` as a limit on the other ranks, if its men can stand on any.
    pub(crate) fn cap_elsewhere(&self, quota: Quota) -> Option<Quota> {
        (quota.least > 0).then_some(())?;
        let ranks = Ranks::touching(self.territory(quota.men)).without(quota.ranks);
        let most = self.men().count_of(quota.men).saturating_sub(quota.least);
        let cap = Quota { rule: Rule::DeadEnd, ..Quota::new(quota.men, ranks, most) };
        (!ranks.is_empty()).then_some(cap)
    }

    /// The men that start on the board.
    pub(crate) fn starters(&self) -> Hand {
        Hand::of(Role::ALL.into_iter().flat_map(|it| self.start[it].into_iter().map(move |_| it)))
    }

    /// The whole army, with those that start on the board.
    pub fn men(&self) -> Hand {
        Hand::of(self.army.pieces().chain(self.starters().pieces()))
    }

    /// The squares that any of these men in hand may be dropped on.
    pub(crate) fn landings(&self, kinds: Roles) -> Bitboard {
        let held = kinds.iter().filter(|&role| self.army.holds(role));
        held.fold(Bitboard::EMPTY, |squares, role| squares | self.zones[role])
    }

    /// The squares that any of these men may stand on.
    pub(crate) fn territory(&self, kinds: Roles) -> Bitboard {
        kinds.iter().fold(self.landings(kinds), |squares, role| squares | self.start[role])
    }

    pub(crate) fn has_zones_of_whole_ranks(&self) -> bool {
        self.zones.iter().all(|&zone| Ranks::within(zone) == Ranks::touching(zone))
    }
}

/// A side may have so many of these men on these ranks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Quota {
    /// The kinds that it counts.
    pub men: Roles,
    /// Where it counts them.
    pub ranks: Ranks,
    /// How many the finished army must have there.
    pub least: u8,
    /// How many it takes.
    pub most: u8,
    /// What a drop beyond it is refused with.
    pub rule: Rule,
}

impl Quota {
    /// One with no `least`. Its usual code goes with it.
    pub const fn new(men: Roles, ranks: Ranks, most: u8) -> Self {
        let rule = if men.0 == Roles::PAWNS.0 { Rule::PawnQuota } else { Rule::PieceQuota };
        Self { men, ranks, least: 0, most, rule }
    }

    /// How many more men it takes of this side's.
    #[inline]
    pub fn left(self, board: &Board, color: Color) -> u8 {
        let counted = self.men.on(board) & board.by_color(color) & self.ranks.of(color);
        self.most.saturating_sub(counted.count() as u8)
    }

    /// False if a `least` is all that it states.
    pub(crate) fn has_most(self) -> bool {
        self.most < u8::MAX || self.least == 0
    }
}
