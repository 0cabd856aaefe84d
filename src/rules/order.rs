//! Who drops when: the pattern that a rule file gives, and the turns that follow from it.

use std::fmt;

use shakmaty::{ByColor, Color};

/// Who drops, over and over. It prints as in `WBBW`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Order {
    /// A bit for each of White's turns, the first one's lowest.
    white: u32,
    len: u8,
}

impl Order {
    pub(crate) const ALTERNATING: Self = Self { white: 0b01, len: 2 };
    /// No game has more drops.
    #[doc(hidden)]
    pub const LONGEST: usize = 32;

    /// `None` if a side never drops, or if there are too many turns.
    pub(crate) fn new(turns: &[Color]) -> Option<Self> {
        let has_both = Color::ALL.iter().all(|side| turns.contains(side));
        let white = turns.iter().rev().fold(0, |bits, side| bits << 1 | u32::from(side.is_white()));
        (has_both && turns.len() <= Self::LONGEST).then_some(Self { white, len: turns.len() as u8 })
    }

    /// One round of it.
    pub(crate) fn turns(self) -> impl Iterator<Item = Color> + Clone {
        (0..self.len).map(move |turn| Color::from_white(self.white >> turn & 1 == 1))
    }
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.turns().try_for_each(|side| f.write_str(side.fold_wb("W", "B")))
    }
}

/// Every turn up to the first move of play. No drop changes it, so the number of drops left tells
/// whose turn it is, and a board tells that number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Schedule {
    /// Bit `n` is set if it is White's turn with `n` drops left.
    pub white: u64,
    pub drops: u8,
}

impl Schedule {
    /// For hands of these sizes. A side with an empty hand is passed over.
    pub(crate) fn new(order: Order, mut held: ByColor<usize>, first: Color) -> Self {
        let drops = held.white + held.black;
        let droppers = order.turns().cycle().filter(|&side| {
            let left = held[side];
            held[side] = left.saturating_sub(1);
            left > 0
        });
        let turns = droppers.take(drops).chain([first]);
        let white = turns.fold(0, |bits, side| bits << 1 | u64::from(side.is_white()));
        Self { white, drops: drops as u8 }
    }

    #[inline]
    pub(crate) fn turn(self, drops_left: u8) -> Color {
        Color::from_white(self.white >> drops_left & 1 == 1)
    }

    /// How many of the drops left are White's.
    pub(crate) fn white_drops(self, drops_left: u8) -> usize {
        (self.white >> 1 & lowest(drops_left)).count_ones() as usize
    }

    /// Whether no side has two turns running from here on.
    pub(crate) fn alternates(self, drops_left: u8) -> bool {
        !(self.white ^ self.white >> 1) & lowest(drops_left) == 0
    }

    /// Each turn has a new number, but for Black's straight after White's.
    pub(crate) fn move_number(self, drops_left: u8) -> u32 {
        let replies = self.white >> 1 & !self.white;
        1 + u32::from(self.drops - drops_left) - (replies >> drops_left).count_ones()
    }
}

fn lowest(bits: u8) -> u64 {
    (1 << bits) - 1
}

#[cfg(test)]
mod tests {
    use shakmaty::Color::{Black, White};

    use super::*;

    #[test]
    fn an_empty_hand_is_passed_over_and_no_side_has_a_number_twice() {
        let order = Order::new(&[White, Black, Black, White]).unwrap();
        let schedule = Schedule::new(order, ByColor { white: 3, black: 5 }, White);
        let label = |left| format!("{}{}", schedule.move_number(left), schedule.turn(left).char());
        let labels: Vec<String> = (0..=8).rev().map(label).collect();
        assert_eq!(labels.join(" "), "1w 1b 2b 3w 4w 4b 5b 6b 7w");
        assert_eq!([8, 4, 3].map(|left| schedule.white_drops(left)), [3, 1, 0]);
        assert_eq!([2, 1].map(|left| schedule.alternates(left)), [false, true]);
    }
}
