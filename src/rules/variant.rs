//! The games that are built in.

use shakmaty::CastlingMode;

use super::RuleSet;

/// A built-in game. Its rules are a [`RuleSet`], as those of a rule file are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Variant {
    /// Ordinary chess and Chess960, with no drop phase.
    #[default]
    Chess,
    /// Random Opening Chess: pieces go almost anywhere.
    RandomOpening,
    /// Equinox chess: each side fills its own half, under quotas.
    Equinox,
    /// Equinox with the king's-side castling rook on the g-file.
    EquinoxG1,
    /// Placement chess: only the first ranks are placed.
    Placement,
}

impl Variant {
    /// Every variant.
    pub const ALL: &[Self] =
        &[Self::Chess, Self::RandomOpening, Self::Equinox, Self::EquinoxG1, Self::Placement];

    /// Whether games start with a drop phase.
    pub fn has_drops(self) -> bool {
        self != Self::Chess
    }

    /// How other programs must read this variant's castling rights.
    pub fn castling_mode(self) -> CastlingMode {
        RuleSet::from(self).castling_mode()
    }
}
