//! Who attacks what in an unfinished setup.

use std::iter::zip;

use arrayvec::ArrayVec;
use bytemuck::cast;
use shakmaty::{Bitboard, ByColor, ByRole, Color, Piece, Role, Square, attacks};
use tabiya_rules::{Setup, pawn_attacks};

/// The roles that can give check or be forked.
pub(super) const OFFICERS: [Role; 4] = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen];

/// What one side attacks.
#[derive(Clone, Copy, Default)]
pub(super) struct Attacks {
    pub by_role: ByRole<Bitboard>,
    pub once: Bitboard,
    pub twice: Bitboard,
}

impl Attacks {
    fn add(&mut self, role: Role, squares: Bitboard) {
        self.by_role[role] |= squares;
        self.twice |= self.once & squares;
        self.once |= squares;
    }

    pub(super) fn count(&self, square: Square) -> usize {
        usize::from(self.once.contains(square)) + usize::from(self.twice.contains(square))
    }

    /// The cheapest attacker's place in [`Role::ALL`].
    #[inline]
    pub(super) fn cheapest(&self, square: Square) -> usize {
        first_holding(Role::ALL.map(|role| self.by_role[role]), square)
    }
}

/// A piece on the board.
#[derive(Clone, Copy)]
pub(super) struct Post {
    pub piece: Piece,
    pub square: Square,
    pub attacks: Bitboard,
}

pub struct AttackMap<'a> {
    pub(super) setup: &'a Setup,
    pub(super) by: ByColor<Attacks>,
    pub(super) posts: ArrayVec<Post, 32>,
}

impl<'a> AttackMap<'a> {
    pub fn of(setup: &'a Setup) -> Self {
        let board = setup.board();
        let mut map = Self { setup, by: ByColor::default(), posts: ArrayVec::new() };
        for color in Color::ALL {
            for squares in pawn_attacks(color, board.by_piece(color.pawn())) {
                map.by[color].add(Role::Pawn, squares);
            }
            for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King] {
                let piece = role.of(color);
                for square in board.by_piece(piece) {
                    let attacks = attacks::attacks(square, piece, board.occupied());
                    map.by[color].add(role, attacks);
                    map.posts.push(Post { piece, square, attacks });
                }
            }
        }
        map
    }

    /// The squares from which the piece would attack this one: those that its enemy twin would
    /// attack from there.
    #[inline]
    pub(super) fn attacking(&self, piece: Piece, target: Square) -> Bitboard {
        attacks::attacks(target, piece.role.of(!piece.color), self.setup.board().occupied())
    }

    /// For each role, the squares from which this side's man would attack any of the targets.
    #[inline]
    pub(super) fn attacking_any(&self, color: Color, targets: Bitboard) -> ByRole<Bitboard> {
        let (occupied, [left, right]) =
            (self.setup.board().occupied(), pawn_attacks(!color, targets));
        let mut from = ByRole { pawn: left | right, ..ByRole::default() };
        for target in targets {
            from.knight |= attacks::knight_attacks(target);
            from.bishop |= attacks::bishop_attacks(target, occupied);
            from.rook |= attacks::rook_attacks(target, occupied);
            from.king |= attacks::king_attacks(target);
        }
        ByRole { queen: from.bishop | from.rook, ..from }
    }

    /// The squares on which a man that checks this king could be taken.
    #[inline]
    pub(super) fn guarded_against_checks(&self, color: Color, king: Square) -> Bitboard {
        let (ours, ring) = (&self.by[color], attacks::king_attacks(king));
        ours.twice | (ours.once & !ring) | (ring & !self.by[!color].twice)
    }

    /// The enemy's pieces that this man would threaten to win: dearer ones, and unguarded ones.
    #[inline]
    pub(super) fn prey(&self, Piece { color, role }: Piece) -> Bitboard {
        let board = self.setup.board();
        let officers = board.by_color(!color) & !board.pawns() & !board.kings();
        let dearer = match role {
            Role::Pawn => Bitboard::FULL,
            Role::Knight | Role::Bishop => board.rooks_and_queens(),
            Role::Rook => board.queens(),
            Role::Queen | Role::King => Bitboard::EMPTY,
        };
        officers & (dearer | !self.by[!color].once)
    }
}

/// The index of the first set that holds the square, or `N`. It has no branch to mispredict.
#[inline]
pub(super) fn first_holding<const N: usize>(sets: [Bitboard; N], square: Square) -> usize {
    (membership(sets, square) | 1 << N).trailing_zeros() as usize
}

/// A bit for each set that holds the square, the first set's lowest.
#[inline]
fn membership<const N: usize>(sets: [Bitboard; N], square: Square) -> usize {
    sets.into_iter().rev().fold(0, |bits, set| bits << 1 | usize::from(set.contains(square)))
}

/// The same for every square at once, by transposing the bits of each rank.
#[inline(always)]
#[expect(clippy::inline_always, reason = "it must take on the instruction set of its caller")]
pub(super) fn memberships<const N: usize>(sets: [Bitboard; N]) -> [u8; 64] {
    let mut ranks = [[0; 8]; 8];
    for (index, set) in sets.into_iter().enumerate() {
        zip(&mut ranks, set.0.to_le_bytes()).for_each(|(rank, byte)| rank[index] = byte);
    }
    for rank in &mut ranks {
        *rank = Bitboard(u64::from_le_bytes(*rank)).flip_diagonal().0.to_le_bytes();
    }
    cast(ranks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_memberships_at_once_are_those_of_each_square() {
        let mut rng = fastrand::Rng::with_seed(1);
        let sets: [Bitboard; 8] = std::array::from_fn(|_| Bitboard(rng.u64(..)));
        assert_eq!(memberships(sets).map(usize::from), Square::ALL.map(|it| membership(sets, it)));
    }
}
