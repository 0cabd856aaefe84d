//! The pieces that a side has yet to drop.

use shakmaty::{ByRole, Role};

/// The pieces that a side has yet to drop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Hand(ByRole<u8>);

impl Hand {
    /// A whole army of sixteen.
    pub const ARMY: Self =
        Self(ByRole { pawn: 8, knight: 2, bishop: 2, rook: 2, queen: 1, king: 1 });

    pub const EMPTY: Self =
        Self(ByRole { pawn: 0, knight: 0, bishop: 0, rook: 0, queen: 0, king: 0 });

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

    pub fn add(&mut self, role: Role) {
        self.0[role] = self.0[role].saturating_add(1);
    }

    pub fn remove(&mut self, role: Role) {
        self.0[role] -= 1;
    }
}
