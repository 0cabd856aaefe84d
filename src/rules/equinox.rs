//! The drop rules of Equinox chess.

use shakmaty::{Bitboard, Color, Piece, Role, Square, attacks};

use super::bans::{Bans, Rule, Zone};
use super::{Setup, attacked_by};

pub(super) fn zone(role: Role) -> Zone {
    match role {
        Role::Pawn => Zone::ranks(2, 4),
        Role::King | Role::Queen => Zone::ranks(1, 1),
        Role::Knight | Role::Bishop | Role::Rook => Zone::ranks(1, 4),
    }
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

pub(super) fn quotas_left(setup: &Setup, color: Color) -> Quotas {
    Army::of(setup, color).quotas_left()
}

pub(super) fn ban(setup: &Setup, piece: Piece, bans: &mut Bans) {
    let Piece { color, role } = piece;
    let army = Army::of(setup, color);
    let left = army.quotas_left();
    let if_spent =
        |quota: u32, zone: Zone| if quota == 0 { zone.of(color) } else { Bitboard::EMPTY };

    if role == Role::Pawn {
        bans.ban(Rule::DoubledPawn, whole_files(army.pawn_files()));
        bans.ban(Rule::PawnQuota, if_spent(left.third_rank_pawns, Zone::ranks(3, 3)));
        bans.ban(Rule::PawnQuota, if_spent(left.fourth_rank_pawns, Zone::ranks(4, 4)));
    } else {
        bans.ban(Rule::PieceQuota, if_spent(left.fourth_rank_pieces, Zone::ranks(4, 4)));
        bans.ban(Rule::FirstRank, if_spent(left.advanced_pieces, Zone::ranks(2, 4)));
    }
    if role == Role::Rook
        && let Some(first_rook) = setup.board().by_piece(piece).first()
    {
        bans.ban(Rule::RooksConnected, attacks::rook_attacks(first_rook, setup.board().occupied()));
    }
    bans.ban_where(Rule::DeadEnd, |square| {
        !army.with(role, color.fold_wb(square, square.flip_vertical())).can_finish()
    });
    if setup.drops_left() == 1 {
        bans.ban(Rule::KingAttacked, leaving_king_attacked(setup, piece));
    }
}

fn leaving_king_attacked(setup: &Setup, Piece { color, .. }: Piece) -> Bitboard {
    let board = setup.board();
    let Some(king) = board.king_of(color) else { return attacked_by(board, !color) };
    let checkers = board.attacks_to(king, !color, board.occupied());
    checkers.into_iter().fold(Bitboard::EMPTY, |bans, from| bans | !attacks::between(king, from))
}

fn whole_files(files: u8) -> Bitboard {
    Bitboard(u64::from(files) * 0x0101_0101_0101_0101)
}

/// One side's men, seen from its own edge: a byte for each of its four ranks, a bit for each file.
#[derive(Clone, Copy)]
struct Army {
    pawns: [u8; 4],
    pieces: [u8; 4],
    rooks: [u8; 4],
}

impl Army {
    fn of(setup: &Setup, color: Color) -> Self {
        let board = setup.board();
        let ranks = |men: Bitboard| {
            let ours = men & board.by_color(color);
            (color.fold_wb(ours, ours.flip_vertical()).0 as u32).to_le_bytes()
        };
        Self {
            pawns: ranks(board.pawns()),
            pieces: ranks(!board.pawns()),
            rooks: ranks(board.rooks()),
        }
    }

    fn with(self, role: Role, square: Square) -> Self {
        let add_if = |is_added: bool, ranks: [u8; 4]| {
            (u32::from_le_bytes(ranks) | u32::from(is_added) << square.to_u32()).to_le_bytes()
        };
        Self {
            pawns: add_if(role == Role::Pawn, self.pawns),
            pieces: add_if(role != Role::Pawn, self.pieces),
            rooks: add_if(role == Role::Rook, self.rooks),
        }
    }

    fn pawn_files(self) -> u8 {
        self.pawns[1] | self.pawns[2] | self.pawns[3]
    }

    fn advanced_pieces(self) -> u32 {
        (u32::from_le_bytes(self.pieces) >> 8).count_ones()
    }

    fn quotas_left(self) -> Quotas {
        let full = Quotas::FULL;
        let less = |quota: u32, rank: u8| quota.saturating_sub(rank.count_ones());
        Quotas {
            third_rank_pawns: less(full.third_rank_pawns, self.pawns[2]),
            fourth_rank_pawns: less(full.fourth_rank_pawns, self.pawns[3]),
            fourth_rank_pieces: less(full.fourth_rank_pieces, self.pieces[3]),
            advanced_pieces: full.advanced_pieces.saturating_sub(self.advanced_pieces()),
        }
    }

    /// The exact dead-end test. The first rank has a square for every piece, so only the pawns and
    /// the rook rule can make an army impossible, and the two never compete for a square.
    fn can_finish(self) -> bool {
        self.pawns_fit() && self.rooks_can_part()
    }

    /// A pawn costs no quota on the second rank, so only files blocked there matter.
    fn pawns_fit(self) -> bool {
        let pushed = !self.pawn_files() & self.pieces[1];
        if pushed == 0 {
            return true;
        }
        let (need_fourth, need_third) = (pushed & self.pieces[2], pushed & self.pieces[3]);
        let left = self.quotas_left();
        need_fourth & need_third == 0
            && need_third.count_ones() <= left.third_rank_pawns
            && need_fourth.count_ones() <= left.fourth_rank_pawns
            && pushed.count_ones() <= left.third_rank_pawns + left.fourth_rank_pawns
    }

    fn rooks_can_part(self) -> bool {
        // With one rook advanced, the first rank has a spare square on another file. If one may
        // still advance, some file has no piece, and so has room for both that rook and its pawn.
        let has_advanced_rook = self.rooks[1..] != [0; 3];
        if has_advanced_rook || self.advanced_pieces() < Quotas::FULL.advanced_pieces {
            return true;
        }
        let (placed, open) = (self.rooks[0], !self.pieces[0]);
        if placed.count_ones() == 2 {
            return true;
        }
        // Both go on the first rank, and the widest pair is the easiest to part.
        let placed_others = self.pieces[0] & !placed;
        let holds_separator = placed_others.count_ones() + self.advanced_pieces() < 6;
        let separators = placed_others | if holds_separator { open } else { 0 };
        let (leftmost, rightmost) = (open.trailing_zeros(), open.ilog2());
        let is_parted = |one: u32, other: u32| {
            let between = (1u32 << one.max(other)).saturating_sub(2 << one.min(other));
            between & u32::from(separators) != 0
        };
        match placed.checked_ilog2() {
            Some(rook) => is_parted(rook, leftmost) || is_parted(rook, rightmost),
            None => is_parted(leftmost, rightmost),
        }
    }
}
