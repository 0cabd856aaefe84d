//! One side's men, and whether there are files for the rest once each has a rank.

use shakmaty::{Bitboard, Board, ByRole, Color, Role, Square, attacks};

use crate::threats::{whole_colours, whole_files};
use crate::{DropRules, Hand, Quota, Ranks};

/// How many men of each kind are to go on each rank: a byte for each, the first rank's lowest.
#[derive(Clone, Copy, Default)]
pub(super) struct Plan(ByRole<u64>);

impl Plan {
    pub(super) fn add(&mut self, role: Role, rank: u8) {
        self.0[role] += 1 << (8 * (rank - 1));
    }

    fn without(mut self, role: Role, square: Square) -> Self {
        self.0[role] -= 1 << (8 * square.rank().to_u32());
        self
    }

    fn count(self, role: Role, square: Square) -> u8 {
        self.0[role].to_le_bytes()[square.rank().to_usize()]
    }

    /// The lowest rank that awaits such a man.
    fn next_rank(self, role: Role) -> Option<Bitboard> {
        Bitboard(self.0[role]).first().map(|byte| byte.rank().into())
    }
}

/// The board as one side sees it from its own edge.
#[derive(Clone, Copy)]
pub(super) struct Army<'r> {
    pub rules: &'r DropRules,
    pub hand: Hand,
    /// By either side.
    pub occupied: Bitboard,
    men: ByRole<Bitboard>,
}

impl<'r> Army<'r> {
    pub(super) fn of(rules: &'r DropRules, board: &Board, color: Color, hand: Hand) -> Self {
        let own_view = |squares: Bitboard| color.fold_wb(squares, squares.flip_vertical());
        let men = ByRole::new_with(|role| own_view(board.by_piece(role.of(color))));
        Self { rules, hand, occupied: own_view(board.occupied()), men }
    }

    pub(super) fn at_start(rules: &'r DropRules) -> Self {
        let placed = if rules.has_placed_pawns { rules.zones.pawn } else { Ranks::default() };
        let [ours, theirs] = Color::ALL.map(|color| placed.of(color));
        let men = ByRole { pawn: ours, ..ByRole::default() };
        Self { rules, hand: rules.army, occupied: ours | theirs, men }
    }

    pub(super) fn with(mut self, role: Role, square: Square) -> Self {
        self.hand.remove(role);
        self.occupied.add(square);
        self.men[role].add(square);
        self
    }

    pub(super) fn counted_by(&self, quota: Quota) -> u8 {
        let men = quota.men.iter().fold(Bitboard::EMPTY, |men, role| men | self.men[role]);
        (men & quota.ranks.of(Color::White)).count() as u8
    }

    /// Whether a ban cares on which file such a man stands.
    pub(super) fn is_choosy(&self, role: Role) -> bool {
        match role {
            Role::Pawn => !self.rules.allow.doubled_pawns,
            Role::Bishop => !self.rules.allow.same_colour_bishops,
            Role::Rook => !self.rules.allow.connected_rooks,
            _ => false,
        }
    }

    /// Whether the plan, which crowds no rank, can keep the bans. Only the choosy men are given
    /// squares, since the others take what is left. Unless the plan `is_whole`, a man that is not
    /// in it may yet part the rooks.
    pub(super) fn fits(&self, plan: Plan, is_whole: bool) -> bool {
        let fits_on = |role: Role, squares: Bitboard| {
            let mut open = (squares & self.open_to(role)).into_iter();
            open.any(|square| {
                plan.count(role, square) > 0
                    && self.with(role, square).fits(plan.without(role, square), is_whole)
            })
        };
        if !self.pawns_fit(plan) {
            return false;
        }
        for role in [Role::Bishop, Role::Rook] {
            if let Some(rank) = plan.next_rank(role).filter(|_| self.is_choosy(role)) {
                return fits_on(role, rank);
            }
        }
        match self.gap_between_rooks().filter(|_| self.is_choosy(Role::Rook)) {
            Some(gap) if is_whole => Role::ALL.into_iter().rev().any(|role| fits_on(role, gap)),
            Some(gap) => gap.any(),
            None => true,
        }
    }

    /// The rooks may be connected for now, since whatever parts them can be dropped first.
    fn open_to(&self, role: Role) -> Bitboard {
        let banned = match role {
            Role::Pawn if self.is_choosy(role) => whole_files(self.men.pawn),
            Role::Bishop if self.is_choosy(role) => whole_colours(self.men.bishop),
            _ => Bitboard::EMPTY,
        };
        !(self.occupied | banned)
    }

    /// By Hall's theorem each pawn gets a file of its own if every set of ranks has, between them,
    /// as many open files as it is to have pawns.
    fn pawns_fit(&self, plan: Plan) -> bool {
        fn every_set_fits(open: u64, pawns: u64, set_files: u8, set_pawns: u8) -> bool {
            let Some(lowest) = Bitboard(pawns).first() else { return true };
            let shift = 8 * lowest.rank().to_u32();
            let (files, count) =
                (set_files | (open >> shift) as u8, set_pawns + (pawns >> shift) as u8);
            let higher = pawns & !(0xff << shift);
            files.count_ones() >= count.into()
                && every_set_fits(open, higher, files, count)
                && every_set_fits(open, higher, set_files, set_pawns)
        }
        !self.is_choosy(Role::Pawn) || every_set_fits(self.open_to(Role::Pawn).0, plan.0.pawn, 0, 0)
    }

    /// The squares between them, if they are connected.
    fn gap_between_rooks(&self) -> Option<Bitboard> {
        let (one, other) = (self.men.rook.first()?, self.men.rook.last()?);
        attacks::rook_attacks(one, self.occupied)
            .contains(other)
            .then(|| attacks::between(one, other))
    }
}
