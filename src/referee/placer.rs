//! Placers that follow a rule of thumb and never search: opponents to measure and harden against.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use fastrand::Rng;
use shakmaty::{Bitboard, Color, Move, Rank, Role, Square};
use tabiya_rules::notation::text;
use tabiya_rules::{FixedSetup, Game, nearest_drop};

use super::Error;
use super::run::pick;

const LARGEST_FILE: u64 = 64 * 1024;

/// A way of placing that needs no program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Habit {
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

    pub fn named(name: &str) -> Option<Self> {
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

/// Reads an army from its file, which names it. Without such a file it may be a built-in one.
pub fn load_army(path: &Path) -> Result<FixedSetup, Error> {
    let is_meant = |army: &FixedSetup| path == Path::new(&army.name) && !path.is_file();
    if let Some(army) = FixedSetup::built_in().map(|(_, army)| army).find(is_meant) {
        return Ok(army);
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
        .map_err(Error::file(path))?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(Error::content(path, "a fixed setup may take 64 KiB at most"));
    }
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    FixedSetup::parse(&name, &text::decode(&bytes))
        .map_err(|cause| Error::content(path, cause.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use tabiya_rules::Variant;

    fn drops(habit: &Habit, variant: Variant) -> Vec<Move> {
        let (mut game, mut rng) = (Game::new(variant), Rng::with_seed(1));
        game.play_on(|game| habit.choose(game, &mut rng)).unwrap();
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
