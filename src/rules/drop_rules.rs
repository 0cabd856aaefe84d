//! The rules of a drop phase as plain data: what a rule file says.

use shakmaty::{Bitboard, Board, ByColor, CastlingMode, Color, File, Piece, Role};

use super::order::Schedule;
use super::{Order, Ranks, Roles, SideRules, own_view, variant};

/// A rule that refuses a drop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Drops happen in the drop phase alone, and nothing else does.
    Phase,
    /// The piece must be in the dropping side's hand.
    NotInHand,
    /// The square must be empty.
    Occupied,
    /// Each kind of piece keeps to its squares.
    Zone,
    /// A side's bishops stand on different colours.
    BishopColour,
    /// One pawn a file.
    DoubledPawn,
    /// Some ranks take only so many pawns.
    PawnQuota,
    /// Some ranks take only so many men of some kinds, not all of them pawns.
    PieceQuota,
    /// Only so many pieces stand off the first rank.
    FirstRank,
    /// A side's rooks never see each other.
    RooksConnected,
    /// The side must still be able to finish its army.
    DeadEnd,
    /// A king may not be dropped into an attack, nor be left in one as play starts against it.
    KingAttacked,
    /// A drop may not attack the opponent's king.
    GivesCheck,
    /// A drop may not attack any of the opponent's men.
    Attacks,
}

/// All that a rule file says but its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DropRules {
    /// The men, zones and quotas.
    pub sides: ByColor<SideRules>,
    /// Who drops when.
    pub order: Order,
    /// The bans that are lifted.
    pub allow: Allow,
    /// Whether a drop is refused after which the army could not be finished.
    pub look_ahead: bool,
    /// Who moves first after the drops.
    pub first: Color,
    /// Which rooks may castle.
    pub castling: Castling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(clippy::struct_excessive_bools, reason = "each lifts a ban of its own")]
pub struct Allow {
    pub doubled_pawns: bool,
    pub connected_rooks: bool,
    pub same_colour_bishops: bool,
    pub attacks_on_kings: bool,
    pub attacking_drops: bool,
}

/// Where a rook must stand to castle. Its number is part of the fingerprint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Castling {
    /// On the a-file or h-file, with the king on the e-file.
    Corners,
    /// On the a-file or g-file, with the king on the e-file.
    G1,
    /// Nowhere.
    None,
    /// Outermost on either side of a king on its first rank, as in Chess960.
    Any,
}

impl DropRules {
    /// Where a piece could be dropped if the board were empty.
    #[inline]
    pub fn zone(&self, piece: Piece) -> Bitboard {
        own_view(piece.color, self.sides[piece.color].zones[piece.role])
    }

    /// The board before the first drop.
    pub fn start(&self) -> Board {
        let squares =
            |piece: Piece| own_view(piece.color, self.sides[piece.color].start[piece.role]);
        pieces().flat_map(|piece| squares(piece).into_iter().map(move |at| (at, piece))).collect()
    }

    pub(crate) fn set_start(&mut self, board: &Board) {
        for piece in pieces() {
            self.sides[piece.color].start[piece.role] =
                own_view(piece.color, board.by_piece(piece));
        }
    }

    /// How many drops both sides make together.
    pub fn drops(&self) -> usize {
        self.sides.iter().map(|side| side.army.len()).sum()
    }

    pub(crate) fn schedule(&self) -> Schedule {
        Schedule::new(self.order, self.sides.map(|side| side.army.len()), self.first)
    }

    /// Whether left and right are alike, castling aside.
    pub fn is_mirror_symmetric(&self) -> bool {
        let mut sets =
            self.sides.iter().flat_map(|side| side.zones.iter().chain(side.start.iter()));
        sets.all(|&squares| squares == squares.flip_horizontal())
    }

    pub(crate) fn castling_mode(&self) -> CastlingMode {
        CastlingMode::from_chess960(matches!(self.castling, Castling::G1 | Castling::Any))
    }

    /// The squares that both sides may drop on.
    pub(crate) fn shared_squares(&self) -> Bitboard {
        let ByColor { white, black } = self.sides.map(|side| side.landings(Roles::ALL));
        white & black.flip_vertical() & !self.start().occupied()
    }

    /// Trained networks are kept under it, so it must never change. Any game that its first part
    /// describes in full has no other.
    pub(super) fn fingerprint(&self) -> u64 {
        let Self { sides: ByColor { white, black }, allow, look_ahead, first, castling, .. } = self;
        let has_pawn_rank = white.start == variant::PLACEMENT.sides.white.start;
        let switches = [
            has_pawn_rank,
            allow.doubled_pawns,
            allow.connected_rooks,
            allow.same_colour_bishops,
            allow.attacks_on_kings,
            allow.attacking_drops,
            *look_ahead,
            first.is_white(),
        ];
        let men = Role::ALL.map(|it| [white.army.count(it), Ranks::touching(white.zones[it]).0]);
        let mosts = as_set(white.quotas().map(|it| [it.men.0, it.ranks.0, it.most]));
        let mut bytes =
            [men.as_flattened(), &switches.map(u8::from), &[*castling as u8], &mosts].concat();

        let is_described = white == black
            && (has_pawn_rank || white.starters().is_empty())
            && white.has_zones_of_whole_ranks()
            && white.quotas().all(|quota| quota.least == 0)
            && self.schedule() == Self { order: Order::ALTERNATING, ..*self }.schedule();
        if !is_described {
            bytes.extend(self.schedule().white.to_le_bytes());
            bytes.extend([white, black].into_iter().flat_map(side_bytes));
        }
        bytes.into_iter().fold(1, |hash, byte| scramble(hash ^ u64::from(byte)))
    }
}

/// Every kind of man of either side.
pub(crate) fn pieces() -> impl Iterator<Item = Piece> {
    Color::ALL.into_iter().flat_map(|color| Role::ALL.map(|role| role.of(color)))
}

fn side_bytes(side: &SideRules) -> Vec<u8> {
    let squares = Role::ALL.into_iter().flat_map(|role| [side.start[role], side.zones[role]]);
    let quotas = as_set(side.quotas().map(|it| [it.men.0, it.ranks.0, it.least, it.most]));
    let counts =
        Role::ALL.map(|role| side.army.count(role)).into_iter().chain([quotas.len() as u8]);
    counts.chain(squares.flat_map(|squares| squares.0.to_le_bytes())).chain(quotas).collect()
}

/// The same bytes in whatever order the items come, and however often.
fn as_set<const N: usize>(items: impl Iterator<Item = [u8; N]>) -> Vec<u8> {
    let mut items: Vec<_> = items.collect();
    items.sort_unstable();
    items.dedup();
    items.into_flattened()
}

impl Castling {
    /// The queen's side first, if the files are fixed.
    pub fn rook_files(self) -> Option<[File; 2]> {
        match self {
            Self::Corners => Some([File::A, File::H]),
            Self::G1 => Some([File::A, File::G]),
            Self::None | Self::Any => None,
        }
    }
}

/// A bijection that spreads every input bit over the whole word.
pub(super) const fn scramble(bits: u64) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = (bits ^ bits >> 31).wrapping_mul(GOLDEN_RATIO);
    (mixed ^ mixed >> 29).wrapping_mul(GOLDEN_RATIO)
}
