//! The built-in games and their rules.

use shakmaty::{ByRole, CastlingMode, Color};

use super::drop_rules::MOST_QUOTAS;
use super::{Allow, Castling, DropRules, Hand, Quota, Ranks, Roles, Rule};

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
        drop_rules(self).castling_mode()
    }
}

pub(super) fn drop_rules(variant: Variant) -> DropRules {
    match variant {
        Variant::Chess => NO_DROPS,
        Variant::RandomOpening => RANDOM_OPENING,
        Variant::Equinox => EQUINOX,
        Variant::EquinoxG1 => DropRules { castling: Castling::G1, ..EQUINOX },
        Variant::Placement => PLACEMENT,
    }
}

const ANYTHING: Allow = Allow {
    doubled_pawns: true,
    connected_rooks: true,
    same_colour_bishops: true,
    attacks_on_kings: true,
    attacking_drops: true,
};

const NO_DROPS: DropRules = DropRules {
    army: Hand::EMPTY,
    has_placed_pawns: false,
    zones: zones(Ranks::only(2), Ranks::only(1)),
    quotas: [None; MOST_QUOTAS],
    allow: ANYTHING,
    look_ahead: false,
    first: Color::White,
    castling: Castling::Corners,
};

const RANDOM_OPENING: DropRules = DropRules {
    army: Hand::ARMY,
    zones: zones(Ranks::span(2, 4), Ranks::span(1, 8)),
    allow: Allow { same_colour_bishops: false, attacks_on_kings: false, ..ANYTHING },
    ..NO_DROPS
};

// The quotas that Equinox's own look-ahead counts on.
pub(super) const THIRD_RANK_PAWNS: u8 = 3;
pub(super) const FOURTH_RANK_PAWNS: u8 = 2;
pub(super) const ADVANCED_PIECES: u8 = 4;

pub(super) const EQUINOX: DropRules = DropRules {
    army: Hand::ARMY,
    zones: ByRole {
        king: Ranks::only(1),
        queen: Ranks::only(1),
        ..zones(Ranks::span(2, 4), Ranks::span(1, 4))
    },
    quotas: {
        let mut quotas = [None; MOST_QUOTAS];
        let advanced = Quota::new(Roles::PIECES, Ranks::span(2, 4), ADVANCED_PIECES);
        quotas[0] = Some(Quota::new(Roles::PAWNS, Ranks::only(3), THIRD_RANK_PAWNS));
        quotas[1] = Some(Quota::new(Roles::PAWNS, Ranks::only(4), FOURTH_RANK_PAWNS));
        quotas[2] = Some(Quota::new(Roles::PIECES, Ranks::only(4), 1));
        quotas[3] = Some(Quota { rule: Rule::FirstRank, ..advanced });
        quotas
    },
    allow: Allow { doubled_pawns: false, connected_rooks: false, ..ANYTHING },
    look_ahead: true,
    ..NO_DROPS
};

pub(super) const PLACEMENT: DropRules = DropRules {
    army: Hand::ARMY.without_pawns(),
    has_placed_pawns: true,
    allow: Allow { same_colour_bishops: false, ..ANYTHING },
    look_ahead: true,
    ..NO_DROPS
};

const fn zones(pawn: Ranks, piece: Ranks) -> ByRole<Ranks> {
    ByRole { pawn, knight: piece, bishop: piece, rook: piece, queen: piece, king: piece }
}
