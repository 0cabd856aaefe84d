//! The small sets in which rules are stated: ranks, kinds of men, and hands.

use shakmaty::{Bitboard, Board, ByRole, Color, Role};

/// Some ranks, numbered from 1 on the dropping side's own edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Ranks(pub(super) u8);

impl Ranks {
    /// From the first to the last, inclusive.
    pub const fn span(first: u8, last: u8) -> Self {
        Self((u8::MAX << (first - 1)) & (u8::MAX >> (8 - last)))
    }

    /// One rank.
    pub const fn only(number: u8) -> Self {
        Self::span(number, number)
    }

    /// Those that hold any of these squares, as White numbers them.
    pub(crate) fn touching(squares: Bitboard) -> Self {
        (1..).zip(squares.0.to_le_bytes()).filter(|&(_, files)| files != 0).map(|it| it.0).collect()
    }

    /// Those that lie wholly within these squares.
    pub(crate) fn within(squares: Bitboard) -> Self {
        Self(!Self::touching(!squares).0)
    }

    /// Whether this rank is among them.
    pub fn contains(self, number: u8) -> bool {
        self.intersects(Self::only(number))
    }

    /// Whether they share a rank.
    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether there is none.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Those in either.
    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Those that the other lacks.
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The same ranks as the other side numbers them.
    pub fn flipped(self) -> Self {
        Self(self.0.reverse_bits())
    }

    /// In rising order.
    pub fn numbers(self) -> impl Iterator<Item = u8> {
        Bitboard(self.0.into()).into_iter().map(|bit| bit as u8 + 1)
    }

    /// The squares of these ranks, for one side.
    #[inline]
    pub const fn of(self, color: Color) -> Bitboard {
        static SQUARES: [Bitboard; 256] = {
            let (mut squares, mut ranks) = ([Bitboard::EMPTY; 256], 1);
            while ranks < 256 {
                squares[ranks] = Bitboard(squares[ranks / 2].0 << 8 | (0xff * (ranks as u64 % 2)));
                ranks += 1;
            }
            squares
        };
        let squares = SQUARES[self.0 as usize];
        if color.is_white() { squares } else { squares.flip_vertical() }
    }
}

impl FromIterator<u8> for Ranks {
    fn from_iter<I: IntoIterator<Item = u8>>(numbers: I) -> Self {
        numbers.into_iter().map(Self::only).fold(Self::default(), Self::with)
    }
}

/// Some kinds of men.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Roles(pub(super) u8);

impl Roles {
    /// Every kind.
    pub const ALL: Self = Self(0b11_1111);
    pub(crate) const PAWNS: Self = Self::only(Role::Pawn);
    /// All but pawns.
    pub const PIECES: Self = Self(Self::ALL.0 & !Self::PAWNS.0);

    pub(crate) const fn only(role: Role) -> Self {
        Self(1 << (role as u8 - 1))
    }

    /// Whether this kind is among them.
    #[inline]
    pub fn contains(self, role: Role) -> bool {
        self.0 & Self::only(role).0 != 0
    }

    /// From the king down to the pawn.
    pub fn iter(self) -> impl Iterator<Item = Role> {
        Role::ALL.into_iter().rev().filter(move |&role| self.contains(role))
    }

    /// Where such men of either side stand.
    #[inline]
    pub(super) fn on(self, board: &Board) -> Bitboard {
        self.iter().fold(Bitboard::EMPTY, |men, role| men | board.by_role(role))
    }
}

impl FromIterator<Role> for Roles {
    fn from_iter<I: IntoIterator<Item = Role>>(roles: I) -> Self {
        Self(roles.into_iter().fold(0, |bits, role| bits | Self::only(role).0))
    }
}

/// The pieces that a side has yet to drop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
// As six bytes, two hands become a vector of 48-bit lanes, on which LLVM 22 crashes with AVX-512.
#[repr(align(8))]
pub struct Hand(ByRole<u8>);

impl Hand {
    /// A whole army of sixteen.
    pub const ARMY: Self =
        Self(ByRole { pawn: 8, knight: 2, bishop: 2, rook: 2, queen: 1, king: 1 });

    #[doc(hidden)]
    pub const EMPTY: Self =
        Self(ByRole { pawn: 0, knight: 0, bishop: 0, rook: 0, queen: 0, king: 0 });

    #[doc(hidden)]
    pub fn of(men: impl IntoIterator<Item = Role>) -> Self {
        let mut hand = Self::EMPTY;
        men.into_iter().for_each(|role| hand.add(role));
        hand
    }

    pub(crate) const fn without_pawns(self) -> Self {
        Self(ByRole { pawn: 0, ..self.0 })
    }

    /// How many pieces of this kind are held.
    pub fn count(self, role: Role) -> u8 {
        self.0[role]
    }

    /// How many are held of any of these kinds.
    pub fn count_of(self, kinds: Roles) -> u8 {
        kinds.iter().map(|role| self.count(role)).sum()
    }

    /// Whether a piece of this kind is held.
    pub fn holds(self, role: Role) -> bool {
        self.count(role) > 0
    }

    /// How many pieces are held in all.
    pub fn len(self) -> usize {
        self.0.into_iter().map(usize::from).sum()
    }

    /// Whether everything has been dropped.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Every piece held, from the king down to the pawns.
    pub fn pieces(self) -> impl Iterator<Item = Role> {
        let roles = Role::ALL.into_iter().rev();
        roles.flat_map(move |role| std::iter::repeat_n(role, self.count(role).into()))
    }

    #[doc(hidden)]
    pub fn add(&mut self, role: Role) {
        self.0[role] = self.0[role].saturating_add(1);
    }

    #[doc(hidden)]
    pub fn remove(&mut self, role: Role) {
        self.0[role] -= 1;
    }
}
