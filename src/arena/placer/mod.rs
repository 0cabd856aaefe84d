//! Placers that follow a rule of thumb and never search: opponents to measure and harden against.

mod fixed;

use fastrand::Rng;
use shakmaty::{Bitboard, Color, Move, Rank, Role, Square};

pub(crate) use fixed::FixedSetup;

use super::run::pick;
use crate::rules::{Game, Setup};

/// A way of placing that needs no program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Habit {
    /// Any legal drop.
    Random,
    /// The opponent's last drop, reflected, or the nearest thing to it.
    Mirror,
    /// At random, after the king.
    KingFirst,
    /// At random, before the king.
    KingLast,
    /// At random on the farthest rank that takes a drop.
    Forward,
    /// The same army whatever the opponent does.
    Fixed(FixedSetup),
}

impl Habit {
    const NAMED: [Self; 5] =
        [Self::Random, Self::Mirror, Self::KingFirst, Self::KingLast, Self::Forward];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::NAMED.into_iter().find(|habit| habit.name() == name)
    }

    pub(super) fn name(&self) -> &str {
        match self {
            Self::Random => "random",
            Self::Mirror => "mirror",
            Self::KingFirst => "king-first",
            Self::KingLast => "king-last",
            Self::Forward => "forward",
            Self::Fixed(setup) => &setup.name,
        }
    }

    /// A legal drop, if there is one. Where the habit cannot be followed, it is a random one.
    pub(super) fn choose(&self, game: &Game, rng: &mut Rng) -> Option<Move> {
        let setup = game.position().setup()?;
        let mut drops = game.position().legal_moves();
        let planned = match self {
            Self::Mirror => game.moves().last().and_then(|last| {
                nearest_drop(setup, last.role(), last.to().flip_vertical(), Bitboard::EMPTY)
            }),
            Self::Fixed(fixed) => fixed.choose(setup),
            _ => None,
        };
        let appeal = |drop: Move| match self {
            Self::KingFirst => u32::from(drop.role() == Role::King),
            Self::KingLast => u32::from(drop.role() != Role::King),
            Self::Forward => own_rank(setup.turn(), drop.to()).to_u32(),
            _ => 0,
        };
        let best = drops.iter().copied().map(appeal).max()?;
        drops.retain(|drop| appeal(*drop) == best);
        planned.or_else(|| pick(&drops, rng))
    }
}

fn own_rank(color: Color, square: Square) -> Rank {
    color.relative_rank(square.rank())
}

/// The legal drop of a piece nearest to a square. Failing that square, it avoids `reserved` and
/// attacked ones, and leans towards home.
fn nearest_drop(setup: &Setup, role: Role, wanted: Square, reserved: Bitboard) -> Option<Move> {
    let color = setup.turn();
    let attacked = crate::rules::attacked_by(setup.board(), !color);
    let to = setup.targets(role).into_iter().min_by_key(|&to| {
        let drawbacks = (reserved.contains(to), attacked.contains(to));
        (to != wanted, drawbacks, remoteness(to, wanted), own_rank(color, to))
    })?;
    Some(Move::Put { role, to })
}

/// Files count before ranks, so that a pawn keeps its file and a king its wing.
fn remoteness(one: Square, other: Square) -> u32 {
    3 * one.file().distance(other.file()) + 2 * one.rank().distance(other.rank())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Variant;

    fn drops(habit: &Habit, variant: Variant) -> Vec<Move> {
        let (mut game, mut rng) = (Game::new(variant), Rng::with_seed(1));
        while let Some(drop) = habit.choose(&game, &mut rng) {
            game.play(drop).unwrap();
        }
        game.moves().to_vec()
    }

    #[test]
    fn each_habit_does_as_its_name_says() {
        let kings = |habit| {
            let drops = drops(&habit, Variant::Equinox).into_iter().enumerate();
            drops
                .filter(|(_, drop)| drop.role() == Role::King)
                .map(|(ply, _)| ply)
                .collect::<Vec<_>>()
        };
        assert_eq!(kings(Habit::KingFirst), [0, 1]);
        assert_eq!(kings(Habit::KingLast), [30, 31]);

        let forward = drops(&Habit::Forward, Variant::RandomOpening);
        assert_eq!([forward[0].to().rank(), forward[1].to().rank()], [Rank::Eighth, Rank::First]);

        let mirrored = drops(&Habit::Mirror, Variant::Placement);
        assert_eq!(mirrored.len(), 16);
        for pair in mirrored.chunks(2) {
            assert_eq!(
                pair[1],
                Move::Put { role: pair[0].role(), to: pair[0].to().flip_vertical() }
            );
        }
    }
}
