//! One side's men, and whether there are files for the rest once each has a rank.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Board, ByRole, Color, Rank, Role, Square, attacks};

use crate::threats::{whole_colours, whole_files};
use crate::{Allow, DropRules, Hand, MOST_QUOTAS, Quota, own_view};

/// A quota may have both a `most` and a `least`.
pub(super) const MOST_CAPS: usize = 2 * MOST_QUOTAS;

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

    fn count(self, role: Role, rank: Rank) -> u8 {
        self.0[role].to_le_bytes()[rank.to_usize()]
    }

    /// Those that await such a man, the lowest first.
    fn ranks(self, role: Role) -> impl Iterator<Item = Rank> {
        counted_ranks(self.0[role])
    }
}

/// The ranks whose byte is not zero.
fn counted_ranks(mut counts: u64) -> impl Iterator<Item = Rank> {
    std::iter::from_fn(move || {
        let rank = Bitboard(counts).first()?.rank();
        counts &= !Bitboard::from(rank).0;
        Some(rank)
    })
}

/// One side's rules, as the search needs them.
pub(super) struct Terms {
    pub zones: ByRole<Bitboard>,
    pub caps: ArrayVec<Quota, MOST_CAPS>,
    allow: Allow,
    /// Whether some zone has only a part of a rank.
    pub has_partial_ranks: bool,
    /// Whether finding files can be a search of its own, whose steps must count.
    is_intricate: bool,
}

impl Terms {
    pub(super) fn of(rules: &DropRules, color: Color) -> Self {
        let side = &rules.sides[color];
        let has_partial_ranks = !side.has_zones_of_whole_ranks();
        Self {
            zones: side.zones,
            caps: side.caps().collect(),
            allow: rules.allow,
            has_partial_ranks,
            is_intricate: has_partial_ranks || side.army.count(Role::Rook) > 2,
        }
    }
}

/// The board as one side sees it from its own edge.
#[derive(Clone, Copy)]
pub(super) struct Army<'t> {
    pub terms: &'t Terms,
    pub hand: Hand,
    /// By either side.
    pub occupied: Bitboard,
    /// What the bans on pawns and bishops leave of each zone, empty or not.
    pub open: ByRole<Bitboard>,
    men: ByRole<Bitboard>,
    /// Those that the search has placed, and that may see no other. Rooks that start on the board
    /// may see each other.
    new_rooks: Bitboard,
}

impl<'t> Army<'t> {
    pub(super) fn of(terms: &'t Terms, board: &Board, color: Color, hand: Hand) -> Self {
        let mut army = Self {
            terms,
            hand,
            occupied: own_view(color, board.occupied()),
            open: terms.zones,
            men: ByRole::new_with(|role| own_view(color, board.by_piece(role.of(color)))),
            new_rooks: Bitboard::EMPTY,
        };
        army.apply_bans(Role::Pawn);
        army.apply_bans(Role::Bishop);
        army
    }

    pub(super) fn with(mut self, role: Role, square: Square) -> Self {
        self.hand.remove(role);
        self.occupied.add(square);
        self.men[role].add(square);
        self.new_rooks.set(square, role == Role::Rook && self.is_choosy(role));
        self.apply_bans(role);
        self
    }

    /// The rooks may be connected for now, since whatever parts them can be dropped first.
    fn apply_bans(&mut self, role: Role) {
        match role {
            Role::Pawn if self.is_choosy(role) => self.open.pawn &= !whole_files(self.men.pawn),
            Role::Bishop if self.is_choosy(role) => {
                self.open.bishop &= !whole_colours(self.men.bishop);
            }
            _ => {}
        }
    }

    pub(super) fn counted_by(&self, quota: Quota) -> u8 {
        let men = quota.men.iter().fold(Bitboard::EMPTY, |men, role| men | self.men[role]);
        (men & quota.ranks.of(Color::White)).count() as u8
    }

    /// Whether a ban cares on which file such a man stands.
    pub(super) fn is_choosy(&self, role: Role) -> bool {
        match role {
            Role::Pawn => !self.terms.allow.doubled_pawns,
            Role::Bishop => !self.terms.allow.same_colour_bishops,
            Role::Rook => !self.terms.allow.connected_rooks,
            _ => false,
        }
    }

    fn free(&self, role: Role) -> Bitboard {
        self.open[role] & !self.occupied
    }

    /// Refutes at once what the planner would find out only plan by plan.
    pub(super) fn has_squares_for_hand(&self) -> bool {
        !self.terms.has_partial_ranks
            || has_room(&Role::ALL.map(|role| (self.free(role), self.hand.count(role))))
    }

    /// Whether the plan, which crowds no rank, can keep the zones and the bans. Men are given
    /// squares only until counting settles the rest. Unless the plan `is_whole`, a man that is not
    /// in it may yet part the rooks.
    pub(super) fn fits(&self, plan: Plan, is_whole: bool, steps_left: &mut u64) -> bool {
        let Some(left) = steps_left.checked_sub(self.terms.is_intricate.into()) else {
            return false;
        };
        *steps_left = left;
        if !self.pawns_fit(plan) || !self.ranks_have_room(plan) {
            return false;
        }
        for gap in self.gaps_between_rooks() {
            let mut screens = Role::ALL.into_iter().rev().filter(|&role| role != Role::Rook);
            if is_whole {
                return screens.any(|role| self.fits_on(gap, role, plan, true, steps_left));
            } else if !screens.any(|role| self.hand.holds(role) && gap.intersects(self.free(role)))
            {
                return false;
            }
        }
        self.next_to_place(plan)
            .is_none_or(|(role, rank)| self.fits_on(rank.into(), role, plan, is_whole, steps_left))
    }

    /// Whether the plan fits with such a man on one of these squares.
    fn fits_on(
        mut self,
        squares: Bitboard,
        role: Role,
        plan: Plan,
        is_whole: bool,
        steps_left: &mut u64,
    ) -> bool {
        (squares & self.free(role)).into_iter().filter(|at| plan.count(role, at.rank()) > 0).any(
            |at| {
                let fits = self.with(role, at).fits(plan.without(role, at), is_whole, steps_left);
                // Men of a kind are alike, so no other need try that square.
                self.open[role].discard(at);
                fits
            },
        )
    }

    /// A man whose square cannot be left to counting: a choosy piece, or one that could take from
    /// a choosy pawn a square that it needs, and cannot simply take what the pawns leave.
    fn next_to_place(&self, plan: Plan) -> Option<(Role, Rank)> {
        let mut choosy =
            [Role::Bishop, Role::Rook].into_iter().filter(|&role| self.is_choosy(role));
        choosy.find_map(|role| Some((role, plan.ranks(role).next()?))).or_else(|| {
            (self.terms.has_partial_ranks && self.is_choosy(Role::Pawn)).then_some(())?;
            plan.ranks(Role::Pawn).find_map(|rank| {
                let is_confined = |&role: &Role| {
                    let barred = !self.terms.zones[role] & !self.occupied & rank;
                    role != Role::Pawn && plan.count(role, rank) > 0 && barred.any()
                };
                Some((Role::ALL.into_iter().find(is_confined)?, rank))
            })
        })
    }

    /// Whether each pawn can have a file of its own.
    fn pawns_fit(&self, plan: Plan) -> bool {
        let claim = |rank: Rank| {
            let files = self.free(Role::Pawn).0.to_le_bytes()[rank.to_usize()];
            (Bitboard(files.into()), plan.count(Role::Pawn, rank))
        };
        !self.is_choosy(Role::Pawn)
            || has_room(&plan.ranks(Role::Pawn).map(claim).collect::<ArrayVec<_, 8>>())
    }

    /// Whether on each rank every man can have a square of its zone.
    fn ranks_have_room(&self, plan: Plan) -> bool {
        let claims = |rank| Role::ALL.map(|role| (self.free(role) & rank, plan.count(role, rank)));
        !self.terms.has_partial_ranks
            || counted_ranks(plan.0.into_iter().sum()).all(|rank| has_room(&claims(rank)))
    }

    /// The squares between each new rook and each rook that it sees.
    fn gaps_between_rooks(&self) -> impl Iterator<Item = Bitboard> {
        self.new_rooks.into_iter().flat_map(|rook| {
            let seen = attacks::rook_attacks(rook, self.occupied) & self.men.rook;
            seen.into_iter().map(move |other| attacks::between(rook, other))
        })
    }
}

/// Each claim is for so many of some squares. By Hall's theorem, all can be met at once if every
/// set of them has as many squares between them as it asks for.
pub(super) fn has_room(claims: &[(Bitboard, u8)]) -> bool {
    fn with_any_of(claims: &[(Bitboard, u8)], set_squares: Bitboard, set_men: u8) -> bool {
        claims.iter().enumerate().filter(|(_, (_, men))| *men > 0).all(
            |(index, &(squares, men))| {
                let (squares, men) = (set_squares | squares, set_men + men);
                squares.count() >= men.into() && with_any_of(&claims[index + 1..], squares, men)
            },
        )
    }
    with_any_of(claims, Bitboard::EMPTY, 0)
}
