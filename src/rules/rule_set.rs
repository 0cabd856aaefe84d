//! The rules of a game as a value, whether built in or read from a rule file.

use std::sync::LazyLock;

use arrayvec::ArrayString;
use shakmaty::{ByColor, CastlingMode, Color, Role};

use super::look_ahead::LookAhead;
use super::order::Schedule;
use super::{DropRules, Ranks, Roles, SideRules, Variant, variant};

/// In bytes.
pub(crate) const LONGEST_NAME: usize = 48;

/// A game's name and all its rules. Make one from a [`Variant`], or from a
/// [rule file](crate::notation::rule_file). It prints as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RuleSet {
    fingerprint: u64,
    base: Variant,
    /// A built-in game has its base's.
    name: Option<ArrayString<LONGEST_NAME>>,
    drops: DropRules,
    schedule: Schedule,
    look_ahead: ByColor<LookAhead>,
    nearest_built_in: Variant,
}

impl RuleSet {
    /// A rule file's game. Look-ahead needs zones that the sides do not share.
    #[doc(hidden)]
    pub fn named(name: ArrayString<LONGEST_NAME>, base: Variant, drops: DropRules) -> Self {
        Self {
            name: Some(name),
            nearest_built_in: nearest_built_in(&drops),
            ..Self::new(base, drops)
        }
    }

    fn new(base: Variant, drops: DropRules) -> Self {
        Self {
            fingerprint: drops.fingerprint(),
            base,
            name: None,
            drops,
            schedule: drops.schedule(),
            look_ahead: ByColor::new_with(|color| LookAhead::suiting(&drops, color)),
            nearest_built_in: base,
        }
    }

    #[doc(hidden)]
    pub fn built_in() -> impl Iterator<Item = Self> {
        Variant::ALL.iter().copied().map(Self::from)
    }

    /// The built-in game that this is, or that its rule file starts from.
    pub fn base(&self) -> Variant {
        self.base
    }

    /// Whether this is one of [`Variant::ALL`], and not a rule file's game.
    pub fn is_built_in(&self) -> bool {
        self.name.is_none()
    }

    /// The built-in game with the very same rules.
    #[doc(hidden)]
    pub fn built_in_twin(&self) -> Option<Variant> {
        static ALL: LazyLock<Vec<RuleSet>> = LazyLock::new(|| RuleSet::built_in().collect());
        ALL.iter().find(|it| it.fingerprint == self.fingerprint).map(|it| it.base)
    }

    /// Whether games start with a drop phase.
    pub fn has_drops(&self) -> bool {
        self.base.has_drops()
    }

    /// How other programs must read this game's castling rights.
    pub fn castling_mode(&self) -> CastlingMode {
        self.drops.castling_mode()
    }

    /// A hash of the rules, the same in every version and under any name.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// Much quicker than `==`, which also tells apart two ways to state the same rules.
    #[inline]
    #[doc(hidden)]
    pub fn is_same_game(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint && self.base == other.base && self.name == other.name
    }

    pub(crate) fn own_name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    #[doc(hidden)]
    pub fn drops(&self) -> &DropRules {
        &self.drops
    }

    /// Whose turn it is with so many drops left.
    #[doc(hidden)]
    pub fn dropper(&self, drops_left: usize) -> Color {
        self.schedule.turn(drops_left as u8)
    }

    #[inline]
    pub(super) fn schedule(&self) -> Schedule {
        self.schedule
    }

    #[inline]
    pub(super) fn look_ahead(&self, color: Color) -> LookAhead {
        self.look_ahead[color]
    }

    /// The built-in game whose winning chances suit this one best.
    #[doc(hidden)]
    pub fn nearest_built_in(&self) -> Variant {
        self.nearest_built_in
    }
}

/// Men beyond their own half make a game sharp, and pieces on the first rank alone make it slow.
fn nearest_built_in(drops: &DropRules) -> Variant {
    let ranks = |side: &SideRules, kinds| Ranks::touching(side.territory(kinds));
    let arranges_first_rank = |side: &SideRules| {
        let has_placed_pawns = side.start.pawn.any() && !side.army.holds(Role::Pawn);
        has_placed_pawns && ranks(side, Roles::PIECES) == Ranks::only(1)
    };
    if drops.sides.iter().all(arranges_first_rank) {
        Variant::Placement
    } else if drops.sides.iter().any(|side| ranks(side, Roles::ALL).intersects(Ranks::span(5, 8))) {
        Variant::RandomOpening
    } else {
        Variant::Equinox
    }
}

impl From<Variant> for RuleSet {
    fn from(variant: Variant) -> Self {
        Self::new(variant, variant::drop_rules(variant))
    }
}

impl Default for RuleSet {
    fn default() -> Self {
        Variant::default().into()
    }
}

impl PartialEq<Variant> for RuleSet {
    fn eq(&self, variant: &Variant) -> bool {
        self.is_built_in() && self.base == *variant
    }
}
