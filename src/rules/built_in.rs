//! The rules of the built-in games.

use shakmaty::{ByRole, Color};

use super::drop_rules::MOST_QUOTAS;
use super::{Allow, Castling, DropRules, Hand, Quota, Ranks, Roles, Rule, Variant};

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

pub(super) const EQUINOX: DropRules = DropRules {
    army: Hand::ARMY,
    zones: ByRole {
        king: Ranks::only(1),
        queen: Ranks::only(1),
        ..zones(Ranks::span(2, 4), Ranks::span(1, 4))
    },
    quotas: {
        let (mut quotas, most) = ([None; MOST_QUOTAS], Quotas::FULL);
        let advanced = Quota::new(Roles::PIECES, Ranks::span(2, 4), most.advanced_pieces as u8);
        quotas[0] = Some(Quota::new(Roles::PAWNS, Ranks::only(3), most.third_rank_pawns as u8));
        quotas[1] = Some(Quota::new(Roles::PAWNS, Ranks::only(4), most.fourth_rank_pawns as u8));
        quotas[2] = Some(Quota::new(Roles::PIECES, Ranks::only(4), most.fourth_rank_pieces as u8));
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

/// How many more men each of Equinox's limited areas takes. "Piece" means a non-pawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Quotas {
    /// Pawns on the side's third rank.
    pub third_rank_pawns: u32,
    /// Pawns on the side's fourth rank.
    pub fourth_rank_pawns: u32,
    /// Pieces on the side's fourth rank.
    pub fourth_rank_pieces: u32,
    /// Pieces anywhere off the side's first rank.
    pub advanced_pieces: u32,
}

impl Quotas {
    /// What a side starts with.
    pub const FULL: Self = Self {
        third_rank_pawns: 3,
        fourth_rank_pawns: 2,
        fourth_rank_pieces: 1,
        advanced_pieces: 4,
    };
}
