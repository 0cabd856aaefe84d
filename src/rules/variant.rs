//! The built-in games and their rules.

use shakmaty::{Bitboard, ByColor, ByRole, CastlingMode, Color};

use super::{
    Allow, Castling, DropRules, Hand, MOST_QUOTAS, Order, Quota, Ranks, Roles, Rule, SideRules,
};

/// A built-in game. Its rules are a [`RuleSet`](crate::RuleSet), as those of a rule file are.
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

const NO_MEN: SideRules = SideRules {
    army: Hand::EMPTY,
    start: squares(Bitboard::EMPTY, Bitboard::EMPTY),
    zones: squares(ranks(2, 2), ranks(1, 1)),
    quotas: [None; MOST_QUOTAS],
};

const NO_DROPS: DropRules = DropRules {
    sides: both(NO_MEN),
    order: Order::ALTERNATING,
    allow: ANYTHING,
    look_ahead: false,
    first: Color::White,
    castling: Castling::Corners,
};

const RANDOM_OPENING: DropRules = DropRules {
    sides: both(SideRules { army: Hand::ARMY, zones: squares(ranks(2, 4), ranks(1, 8)), ..NO_MEN }),
    allow: Allow { same_colour_bishops: false, attacks_on_kings: false, ..ANYTHING },
    ..NO_DROPS
};

// The quotas that Equinox's own look-ahead counts on.
pub(super) const THIRD_RANK_PAWNS: u8 = 3;
pub(super) const FOURTH_RANK_PAWNS: u8 = 2;
pub(super) const ADVANCED_PIECES: u8 = 4;

const EQUINOX_SIDE: SideRules = SideRules {
    army: Hand::ARMY,
    zones: ByRole { king: ranks(1, 1), queen: ranks(1, 1), ..squares(ranks(2, 4), ranks(1, 4)) },
    quotas: {
        let mut quotas = [None; MOST_QUOTAS];
        let advanced = Quota::new(Roles::PIECES, Ranks::span(2, 4), ADVANCED_PIECES);
        quotas[0] = Some(Quota::new(Roles::PAWNS, Ranks::only(3), THIRD_RANK_PAWNS));
        quotas[1] = Some(Quota::new(Roles::PAWNS, Ranks::only(4), FOURTH_RANK_PAWNS));
        quotas[2] = Some(Quota::new(Roles::PIECES, Ranks::only(4), 1));
        quotas[3] = Some(Quota { rule: Rule::FirstRank, ..advanced });
        quotas
    },
    ..NO_MEN
};

pub(super) const EQUINOX: DropRules = DropRules {
    sides: both(EQUINOX_SIDE),
    allow: Allow { doubled_pawns: false, connected_rooks: false, ..ANYTHING },
    look_ahead: true,
    ..NO_DROPS
};

pub(super) const PLACEMENT: DropRules = DropRules {
    sides: both(SideRules {
        army: Hand::ARMY.without_pawns(),
        start: squares(ranks(2, 2), Bitboard::EMPTY),
        ..NO_MEN
    }),
    allow: Allow { same_colour_bishops: false, ..ANYTHING },
    look_ahead: true,
    ..NO_DROPS
};

const fn both(side: SideRules) -> ByColor<SideRules> {
    ByColor { white: side, black: side }
}

const fn ranks(first: u8, last: u8) -> Bitboard {
    Ranks::span(first, last).of(Color::White)
}

const fn squares(pawn: Bitboard, piece: Bitboard) -> ByRole<Bitboard> {
    ByRole { pawn, knight: piece, bishop: piece, rook: piece, queen: piece, king: piece }
}
