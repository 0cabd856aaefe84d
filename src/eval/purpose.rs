//! What a network evaluates, and the shape that this asks of it.

use std::str::FromStr;

use super::network::Shape;
use super::{play, setup};
use crate::rules::Variant;

/// The numbers are part of the file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Play = 0,
    RandomOpening = 1,
    Equinox = 2,
    Placement = 3,
}

impl Purpose {
    pub(crate) const ALL: [Self; 4] =
        [Self::Play, Self::RandomOpening, Self::Equinox, Self::Placement];

    pub(crate) fn name(self) -> &'static str {
        ["play", "randomopening", "equinox", "placement"][self as usize]
    }

    pub(crate) fn for_drops(variant: Variant) -> Self {
        match variant {
            Variant::Chess => Self::Play,
            Variant::RandomOpening => Self::RandomOpening,
            Variant::Equinox | Variant::EquinoxG1 => Self::Equinox,
            Variant::Placement => Self::Placement,
        }
    }

    /// The game that such a network is trained on.
    #[cfg(any(test, feature = "training", feature = "fuzzing"))]
    pub(crate) fn variant(self) -> Variant {
        [Variant::Chess, Variant::RandomOpening, Variant::Equinox, Variant::Placement]
            [self as usize]
    }

    pub(crate) fn shape(self, width: usize) -> Shape {
        match self {
            Self::Play => Shape { inputs: play::INPUTS, width, heads: play::HEADS },
            _ => Shape { inputs: setup::INPUTS, width, heads: setup::HEADS },
        }
    }
}

impl FromStr for Purpose {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let named = Self::ALL.into_iter().find(|purpose| purpose.name() == name);
        named.ok_or_else(|| format!("choose from {}", Self::ALL.map(Self::name).join(", ")))
    }
}
