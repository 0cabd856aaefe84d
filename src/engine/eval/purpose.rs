//! What a network evaluates, and the shape that this asks of it.

use tabiya_rules::{RuleSet, Variant};

use super::network::Shape;
use super::{play, setup};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Play,
    RandomOpening,
    Equinox,
    Placement,
    /// The drops of a rule file, whose rules have this fingerprint.
    OwnRules(u64),
    /// The drops of any rule file.
    General,
}

impl Purpose {
    /// Those with a built-in network.
    pub const BUILT_IN: [Self; 5] =
        [Self::Play, Self::RandomOpening, Self::Equinox, Self::Placement, Self::General];

    /// That of a network which is trained on this game.
    #[inline]
    pub fn of(rules: &RuleSet) -> Self {
        if rules.is_built_in() { rules.base().into() } else { Self::OwnRules(rules.fingerprint()) }
    }

    /// It is part of the file format.
    #[inline]
    pub fn number(self) -> usize {
        match self {
            Self::Play => 0,
            Self::RandomOpening => 1,
            Self::Equinox => 2,
            Self::Placement => 3,
            Self::OwnRules(_) => 4,
            Self::General => 5,
        }
    }

    pub fn name(self) -> &'static str {
        ["play", "randomopening", "equinox", "placement", "a rule file", "general"][self.number()]
    }

    pub fn shape(self, width: usize) -> Shape {
        let (inputs, heads) = match self {
            Self::Play => (play::INPUTS, play::HEADS),
            Self::General => (setup::GENERAL_INPUTS, setup::HEADS),
            _ => (setup::INPUTS, setup::HEADS),
        };
        Shape { inputs, width, heads, stack_width: 0 }
    }
}

impl From<Variant> for Purpose {
    #[inline]
    fn from(variant: Variant) -> Self {
        match variant {
            Variant::Chess => Self::Play,
            Variant::RandomOpening => Self::RandomOpening,
            Variant::Equinox | Variant::EquinoxG1 => Self::Equinox,
            Variant::Placement => Self::Placement,
        }
    }
}
