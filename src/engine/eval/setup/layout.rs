//! The numbering of a setup network's inputs and heads.
//!
//! It is part of the file format, so new groups go at the end.

use shakmaty::Piece;

/// A run of numbers, with one for each combination of `N` small ones.
#[derive(Clone, Copy)]
pub(super) struct Group<const N: usize> {
    start: usize,
    sizes: [usize; N],
}

impl<const N: usize> Group<N> {
    const fn end(self) -> usize {
        let (mut count, mut index) = (1, 0);
        while index < N {
            count *= self.sizes[index];
            index += 1;
        }
        self.start + count
    }

    const fn then<const M: usize>(self, sizes: [usize; M]) -> Group<M> {
        Group { start: self.end(), sizes }
    }

    const fn holds(self, number: usize) -> bool {
        self.start <= number && number < self.end()
    }

    /// The inverse of [`at`](Self::at).
    fn numbers(self, number: usize) -> Option<[usize; N]> {
        let place = |at: usize| {
            let step: usize = self.sizes[at + 1..].iter().product();
            (number - self.start) / step % self.sizes[at]
        };
        self.holds(number).then(|| std::array::from_fn(place))
    }

    /// The same for the other colour, in a group whose first number is a colour or a man.
    fn other_half(self, number: usize) -> Option<usize> {
        let count = self.end() - self.start;
        self.holds(number).then(|| self.start + (number - self.start + count / 2) % count)
    }

    /// A number too large for its place counts as the largest that fits.
    #[inline]
    pub(super) fn at(self, numbers: [usize; N]) -> u16 {
        let places = self.sizes.into_iter().zip(numbers);
        (self.start + places.fold(0, |index, (size, n)| index * size + n.min(size - 1))) as u16
    }
}

const KINDS: usize = 12;

#[inline]
pub(super) fn kind(piece: Piece) -> usize {
    6 * piece.color as usize + piece.role as usize - 1
}

/// A man and its square.
pub(super) const PLACED: Group<2> = Group { start: 0, sizes: [KINDS, 64] };
/// A kind of man and how many more than one are in hand.
pub(super) const HELD: Group<2> = PLACED.then([KINDS, 8]);
/// A man, its cheapest attacker, whether it has several, and its guards.
pub(super) const ATTACKED: Group<4> = HELD.then([KINDS, 6, 2, 3]);
/// A man that is neither attacked nor guarded.
pub(super) const LOOSE: Group<1> = ATTACKED.then([KINDS]);
/// A piece and how many squares it could safely go to.
pub(super) const MOBILITY: Group<2> = LOOSE.then([KINDS, 12]);
/// A king's colour, a direction from it, and what is there: our pawn, our piece or an enemy.
pub(super) const SHELTER: Group<3> = MOBILITY.then([2, 9, 3]);
/// A king's colour and how many squares around it are attacked.
pub(super) const SIEGE: Group<2> = SHELTER.then([2, 8]);
/// A piece that could check on its first move, and whether safely.
pub(super) const CHECKER: Group<2> = SIEGE.then([KINDS, 2]);
/// The colour of a king or queen, which of the two, and the lone man between it and an enemy slider.
pub(super) const SCREEN: Group<3> = CHECKER.then([2, 2, KINDS]);
/// The colour of a king in hand, and the safe squares on its first two ranks.
pub(super) const HAVENS: Group<2> = SCREEN.then([2, 12]);
/// A colour and how many of its pawns are doubled.
pub(super) const DOUBLED: Group<2> = HAVENS.then([2, 5]);
/// A colour and a wing on which it could castle.
pub(super) const CASTLING: Group<2> = DOUBLED.then([2, 2]);
/// The drops left, in pairs.
pub(super) const STAGE: Group<1> = CASTLING.then([17]);

pub(crate) const VERSION_1_INPUTS: usize = STAGE.end();

/// A colour, a wing on which it may yet earn castling, and whether its king is placed.
pub(super) const CASTLING_HOPE: Group<3> = STAGE.then([2, 2, 2]);
/// Castling alone tells left from right, so in the mirror it has inputs of its own.
const CASTLING_IMAGE: Group<2> = CASTLING_HOPE.then(CASTLING.sizes);
const CASTLING_HOPE_IMAGE: Group<3> = CASTLING_IMAGE.then(CASTLING_HOPE.sizes);
/// A colour, the rank of one of its three largest losses to a capture, and that loss's class.
pub(super) const EN_PRISE: Group<3> = CASTLING_HOPE_IMAGE.then([2, 3, 6]);
/// The classes of Black's largest loss, White's largest and Black's second largest.
pub(super) const MELEE: Group<3> = EN_PRISE.then([6, 6, 6]);
/// A piece en prise, and the most valuable man that it could take first.
pub(super) const DESPERADO: Group<2> = MELEE.then([KINDS, 5]);
/// A piece, and the cheapest man in the enemy's hand that could safely threaten to win it.
pub(super) const EXPOSED: Group<2> = DESPERADO.then([KINDS, 5]);
/// A man in hand that could threaten two pieces at once.
pub(super) const FORK: Group<1> = EXPOSED.then([KINDS]);
/// A piece in hand, and on how many unguarded squares its like would give check.
pub(super) const OPEN_CHECKS: Group<2> = FORK.then([KINDS, 4]);
/// A piece with a safe check, and the king's flight squares.
pub(super) const MATING_NET: Group<2> = OPEN_CHECKS.then([KINDS, 4]);
/// A piece, and its distance from the enemy king in files and, from -4 up, in ranks.
pub(super) const TROPISM: Group<4> = MATING_NET.then([2, 4, 5, 9]);
/// As `MELEE` with the colours exchanged, and only in a game that Black starts.
pub(super) const BLACKS_MELEE: Group<3> = TROPISM.then(MELEE.sizes);

pub(crate) const INPUTS: usize = BLACKS_MELEE.end();

// The general network alone has these, for the rules.

/// A kind of man, and how many the army has.
pub(super) const MEN: Group<2> = BLACKS_MELEE.then([KINDS, 9]);
/// A man in hand, and the farthest rank of its zone.
pub(super) const REACH: Group<2> = MEN.then([KINDS, 8]);
/// A man in hand whose zone lacks some files.
pub(super) const NARROW: Group<1> = REACH.then([KINDS]);
/// A man in hand whose zone lacks its usual rank.
pub(super) const EXILED: Group<1> = NARROW.then([KINDS]);
/// A colour, whether a quota counts pawns, its nearest rank, and how many it takes.
pub(super) const QUOTA: Group<4> = EXILED.then([2, 2, 6, 5]);
/// A ban or the look-ahead, and its setting.
pub(super) const SWITCH: Group<2> = QUOTA.then([6, 2]);
pub(super) const CASTLING_RULE: Group<1> = SWITCH.then([4]);
/// White's lead in material, in pawns from -6 up.
pub(super) const LEAD: Group<1> = CASTLING_RULE.then([13]);
/// Whose the last three drops are.
pub(super) const LAST_DROPS: Group<3> = LEAD.then([2, 2, 2]);
/// How many of the last eight are White's.
pub(super) const LATE_DROPS: Group<1> = LAST_DROPS.then([9]);
/// How many drops the game has, in fours.
pub(super) const LENGTH: Group<1> = LATE_DROPS.then([9]);

pub(crate) const GENERAL_INPUTS: usize = LENGTH.end();

/// What an input becomes when the colours, and the ends of the board, change places.
pub(super) fn recoloured_input(input: usize) -> usize {
    let changed = if let Some([kind, square]) = PLACED.numbers(input) {
        PLACED.at([other_kind(kind), square ^ 0o70])
    } else if let Some([color, direction, man]) = SHELTER.numbers(input) {
        SHELTER.at([1 - color, (2 - direction / 3) * 3 + direction % 3, man])
    } else if let Some([color, target, kind]) = SCREEN.numbers(input) {
        SCREEN.at([1 - color, target, other_kind(kind)])
    } else if let Some([color, piece, files, ranks]) = TROPISM.numbers(input) {
        TROPISM.at([1 - color, piece, files, 8 - ranks])
    } else if let Some(losses) = MELEE.numbers(input) {
        BLACKS_MELEE.at(losses)
    } else if let Some(losses) = BLACKS_MELEE.numbers(input) {
        MELEE.at(losses)
    } else {
        let images = [
            [LOOSE, FORK].iter().find_map(|it| it.other_half(input)),
            [HELD, MOBILITY, SIEGE, CHECKER, HAVENS, DOUBLED, CASTLING, CASTLING_IMAGE]
                .iter()
                .chain(&[DESPERADO, EXPOSED, OPEN_CHECKS, MATING_NET])
                .find_map(|it| it.other_half(input)),
            [CASTLING_HOPE, CASTLING_HOPE_IMAGE, EN_PRISE]
                .iter()
                .find_map(|it| it.other_half(input)),
            ATTACKED.other_half(input),
        ];
        return images.into_iter().flatten().next().unwrap_or(input);
    };
    changed.into()
}

fn other_kind(kind: usize) -> usize {
    (kind + KINDS / 2) % KINDS
}

/// What each input becomes when left and right change places.
pub(super) static MIRRORED_INPUT: [u16; INPUTS] = {
    let (mut images, mut input) = ([0; INPUTS], 0);
    while input < INPUTS {
        images[input] = if PLACED.holds(input) {
            input ^ 7
        } else if SHELTER.holds(input) {
            let file = (input - SHELTER.start) / 3 % 3;
            input + 3 * (2 - file) - 3 * file
        } else if CASTLING.holds(input) {
            input + CASTLING_IMAGE.start - CASTLING.start
        } else if CASTLING_HOPE.holds(input) {
            input + CASTLING_HOPE_IMAGE.start - CASTLING_HOPE.start
        } else {
            input
        } as u16;
        input += 1;
    }
    images
};

/// White's value, for each number of drops left.
pub(super) const VALUE: Group<1> = Group { start: 0, sizes: [32] };
/// A drop's prior is the sum of three heads. The first is for its man and square.
pub(super) const DROP: Group<2> = VALUE.then([KINDS, 64]);
/// Its man; whether nothing, a pawn, a minor piece or else attacks the square; whether that is
/// guarded; and whether from there the man attacks nothing, a pawn, an attacked friend, a minor
/// piece or better.
pub(super) const EXCHANGE: Group<4> = DROP.then([KINDS, 4, 2, EFFECTS]);
pub(super) const EFFECTS: usize = 5;

pub(crate) const VERSION_1_HEADS: usize = EXCHANGE.end();

/// Its man, and a bit each for whether it would shield, fork, besiege the enemy king, prepare a safe
/// check, and defend its own king.
pub(super) const MOTIF: Group<2> = EXCHANGE.then([KINDS, 32]);

pub(crate) const HEADS: usize = MOTIF.end();
pub const VALUE_HEADS: usize = VALUE.end();

/// What a head becomes when the colours change places.
pub(super) fn recoloured_head(head: usize) -> usize {
    match DROP.numbers(head) {
        Some([kind, square]) => DROP.at([other_kind(kind), square ^ 0o70]).into(),
        None => EXCHANGE.other_half(head).or_else(|| MOTIF.other_half(head)).unwrap_or(head ^ 1),
    }
}

/// The head that must say of the mirror image what this one says of the setup.
pub fn mirrored_head(head: usize) -> usize {
    if DROP.holds(head) { DROP.start + ((head - DROP.start) ^ 7) } else { head }
}
