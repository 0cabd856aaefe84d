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
}

impl Purpose {
    /// Those with a built-in network, each with the game that it is trained on. The order is part
    /// of the file format.
    pub const BUILT_IN: [(Self, Variant); 4] = [
        (Self::Play, Variant::Chess),
        (Self::RandomOpening, Variant::RandomOpening),
        (Self::Equinox, Variant::Equinox),
        (Self::Placement, Variant::Placement),
    ];

    /// That of a network which is trained on this game.
    #[inline]
    pub fn of(rules: &RuleSet) -> Self {
        if rules.is_built_in() { Self::nearest(rules) } else { Self::OwnRules(rules.fingerprint()) }
    }

    /// That of the built-in network which suits this game best.
    #[inline]
    pub fn nearest(rules: &RuleSet) -> Self {
        match rules.nearest_built_in() {
            Variant::Chess => Self::Play,
            Variant::RandomOpening => Self::RandomOpening,
            Variant::Equinox | Variant::EquinoxG1 => Self::Equinox,
            Variant::Placement => Self::Placement,
        }
    }

    /// Its place among the built-in ones, or the next after them.
    #[inline]
    pub fn number(self) -> usize {
        Self::BUILT_IN.iter().take_while(|&&(purpose, _)| purpose != self).count()
    }

    pub fn name(self) -> &'static str {
        ["play", "randomopening", "equinox", "placement", "a rule file"][self.number()]
    }

    pub fn shape(self, width: usize) -> Shape {
        match self {
            Self::Play => Shape { inputs: play::INPUTS, width, heads: play::HEADS, stack_width: 0 },
            _ => Shape { inputs: setup::INPUTS, width, heads: setup::HEADS, stack_width: 0 },
        }
    }
}
