//! The rules of a drop phase as plain data: what a rule file says.

use shakmaty::{Board, ByRole, CastlingMode, Color, File, Role};

use super::{Hand, Ranks, Roles};

pub(crate) const MOST_QUOTAS: usize = 16;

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
    /// Each kind of piece keeps to its ranks.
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

/// They are alike for both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DropRules {
    /// The hand at the start.
    pub army: Hand,
    /// Whether eight pawns start on their usual squares.
    pub has_placed_pawns: bool,
    /// Where each kind of man may go.
    pub zones: ByRole<Ranks>,
    pub(super) quotas: [Option<Quota>; MOST_QUOTAS],
    /// The bans that are lifted.
    pub allow: Allow,
    /// Whether a drop is refused after which the army could not be finished.
    pub look_ahead: bool,
    /// Who moves first after the drops.
    pub first: Color,
    /// Which rooks may castle.
    pub castling: Castling,
}

/// A side may have at most so many of these men on these ranks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Quota {
    /// The kinds that it counts.
    pub men: Roles,
    /// Where it counts them.
    pub ranks: Ranks,
    /// How many it takes.
    pub most: u8,
    /// What a drop beyond it is refused with.
    pub rule: Rule,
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

/// Where a rook must be dropped to castle with a king on the e-file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Castling {
    /// On the a-file or h-file.
    Corners,
    /// On the a-file or g-file.
    G1,
    /// Nowhere.
    None,
}

impl DropRules {
    /// By Hall's theorem, the zones hold both armies unless some set of ranks has fewer squares
    /// than the men that must go there.
    pub(crate) fn has_room_for_both_armies(&self) -> bool {
        let men = |role| {
            self.army.count(role) + if role == Role::Pawn && self.has_placed_pawns { 8 } else { 0 }
        };
        (0..=u8::MAX).map(Ranks).all(|ranks| {
            let confined = |ranks| {
                let roles = Role::ALL.into_iter();
                roles
                    .filter(|&role| self.zones[role].without(ranks).is_empty())
                    .map(men)
                    .sum::<u8>()
            };
            usize::from(confined(ranks) + confined(ranks.flipped())) <= 8 * ranks.numbers().count()
        })
    }

    /// In the order in which refusals are reported.
    #[inline]
    pub fn quotas(&self) -> impl Iterator<Item = Quota> {
        self.quotas.iter().map_while(|&quota| quota)
    }

    /// Replaces them all, with [`MOST_QUOTAS`] at most.
    pub(crate) fn set_quotas(&mut self, quotas: &[Quota]) {
        self.quotas = std::array::from_fn(|index| quotas.get(index).copied());
        self.quotas[..quotas.len()].sort_by_key(|quota| quota.map(|it| it.rule as u8));
    }

    /// A side's whole army, placed pawns included.
    pub fn men(&self) -> Hand {
        let placed = Hand::ARMY.pieces().filter(|&it| self.has_placed_pawns && it == Role::Pawn);
        Hand::of(self.army.pieces().chain(placed))
    }

    /// The ranks that any of these men of the army may stand on.
    pub(crate) fn territory(&self, kinds: Roles) -> Ranks {
        let men = self.men();
        let zones = kinds.iter().filter(|&role| men.holds(role)).map(|role| self.zones[role]);
        zones.fold(Ranks::default(), Ranks::with)
    }

    pub(crate) fn castling_mode(&self) -> CastlingMode {
        CastlingMode::from_chess960(self.castling == Castling::G1)
    }

    /// The ranks that both sides may use.
    pub(crate) fn shared_ranks(&self) -> Ranks {
        let ours = self.territory(Roles::ALL);
        Ranks(ours.0 & ours.flipped().0)
    }

    /// Trained networks are kept under it, so it must never change.
    pub(super) fn fingerprint(&self) -> u64 {
        let Self { army, has_placed_pawns, zones, allow, look_ahead, first, castling, .. } = *self;
        let mut quotas: Vec<_> = self.quotas().map(|it| [it.men.0, it.ranks.0, it.most]).collect();
        quotas.sort_unstable();
        quotas.dedup();
        let switches = [
            has_placed_pawns,
            allow.doubled_pawns,
            allow.connected_rooks,
            allow.same_colour_bishops,
            allow.attacks_on_kings,
            allow.attacking_drops,
            look_ahead,
            first.is_white(),
        ];
        let men = Role::ALL.into_iter().flat_map(|role| [army.count(role), zones[role].0]);
        let bytes = men.chain(switches.map(u8::from)).chain([castling as u8]);
        bytes.chain(quotas.concat()).fold(1, |hash, byte| scramble(hash ^ u64::from(byte)))
    }
}

impl Quota {
    /// Its usual code goes with it.
    pub const fn new(men: Roles, ranks: Ranks, most: u8) -> Self {
        let rule = if men.0 == Roles::PAWNS.0 { Rule::PawnQuota } else { Rule::PieceQuota };
        Self { men, ranks, most, rule }
    }

    /// How many more men it takes of this side's.
    #[inline]
    pub fn left(self, board: &Board, color: Color) -> u8 {
        let counted = self.men.on(board) & board.by_color(color) & self.ranks.of(color);
        self.most.saturating_sub(counted.count() as u8)
    }
}

impl Castling {
    /// The queen's side first.
    pub fn rook_files(self) -> Option<[File; 2]> {
        match self {
            Self::Corners => Some([File::A, File::H]),
            Self::G1 => Some([File::A, File::G]),
            Self::None => None,
        }
    }
}

/// A bijection that spreads every input bit over the whole word.
pub(super) const fn scramble(bits: u64) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = (bits ^ bits >> 31).wrapping_mul(GOLDEN_RATIO);
    (mixed ^ mixed >> 29).wrapping_mul(GOLDEN_RATIO)
}
