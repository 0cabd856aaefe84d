//! Who plays whom in each game, with which colour and from which start.
//!
//! With `P` pairings, game `g` of pairing `p` has the index `g * P + p`. So no game depends on how
//! many there are to be, and a finished run can be extended.

use shakmaty::ByColor;
use tabiya_files::Shard;

/// Engines are started anew for each encounter, which is cheap over this many games. Longer ones
/// would leave the standings lopsided for long.
const LONGEST_ENCOUNTER: u64 = 20;

/// When a pairing moves on to a new start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NewStart {
    /// After so many games.
    After(u64),
    /// After the games of a round.
    EachEncounter,
    /// All pairings of a round share one start.
    EachRound,
}

/// All the games of a match or a tournament.
#[derive(Clone, Debug)]
pub struct Schedule {
    /// The entrants' seats. The first of each two has White in their first game.
    pub pairings: Vec<[usize; 2]>,
    /// The games of an encounter. Each pairing has one encounter a round.
    pub games: u64,
    /// How often the pairings come round.
    pub rounds: u64,
    /// When a pairing leaves its start.
    pub new_start: NewStart,
    /// From each game to the next.
    pub swaps_colours: bool,
}

/// One game of a schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Fixture {
    pub seats: ByColor<usize>,
    pub start: u64,
    /// It shares this number with the return game.
    pub pair: u64,
}

/// Everyone against everyone, in the order of Berger's tables: each plays once before any plays
/// twice, and has White about as often as Black.
pub fn round_robin(entrants: usize) -> Vec<[usize; 2]> {
    // One seat stays put while the others move round a circle. With an odd number it is empty.
    let circle = entrants - 1 + entrants % 2;
    let round = |turn: usize| {
        let with_fixed = if turn.is_multiple_of(2) { [turn, circle] } else { [circle, turn] };
        let across = (1..=circle / 2).map(move |step| {
            let (ahead, behind) = ((turn + step) % circle, (turn + circle - step) % circle);
            if step % 2 == 1 { [ahead, behind] } else { [behind, ahead] }
        });
        [with_fixed].into_iter().chain(across)
    };
    (0..circle).flat_map(round).filter(|pairing| !pairing.contains(&entrants)).collect()
}

/// Each of the first `seeds` entrants against each of the others.
pub fn gauntlet(entrants: usize, seeds: usize) -> Vec<[usize; 2]> {
    (0..seeds).flat_map(|seed| (seeds..entrants).map(move |other| [seed, other])).collect()
}

impl Schedule {
    /// The games of all shards.
    pub fn total(&self) -> u64 {
        (self.games * self.rounds).saturating_mul(self.pairings.len() as u64)
    }

    pub(super) fn fixture(&self, index: u64) -> Fixture {
        let count = self.pairings.len() as u64;
        let (game, pairing) = (index / count, index % count);
        let [white, black] = self.pairings[pairing as usize];
        let mut seats = ByColor { white, black };
        if self.swaps_colours && game % 2 == 1 {
            seats.swap();
        }
        let start = match self.new_start {
            NewStart::After(games) => game / games * count + pairing,
            NewStart::EachEncounter => game / self.games * count + pairing,
            NewStart::EachRound => game / self.games,
        };
        Fixture { seats, start, pair: game / 2 * count + pairing }
    }

    /// So many games take every pairing through so many starts, with both colours.
    pub(crate) fn cycle(&self, starts: u64) -> u64 {
        let games = if let NewStart::After(games) = self.new_start { games } else { self.games };
        games.max(2).saturating_mul(starts).saturating_mul(self.pairings.len() as u64)
    }

    /// The indices of a shard's games, in the order of play. No pair is parted.
    pub(super) fn order(&self, shard: Shard) -> impl Iterator<Item = u64> + Send {
        let (count, games) = (self.pairings.len() as u64, self.games * self.rounds);
        let length = self.games.next_multiple_of(2).min(LONGEST_ENCOUNTER);
        let round = move |first: u64| {
            (0..count).flat_map(move |pairing| {
                (first..games.min(first + length)).map(move |game| game * count + pairing)
            })
        };
        let indices = (0..games).step_by(length as usize).flat_map(round);
        indices.filter(move |&index| shard.holds(self.fixture(index).pair))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_round_robin_has_each_pairing_once_and_shares_out_the_colours() {
        assert_eq!(round_robin(2), [[0, 1]]);
        for entrants in 2..=21 {
            let pairings = round_robin(entrants);
            let distinct: HashSet<_> =
                pairings.iter().map(|&[a, b]| (a.min(b), a.max(b))).collect();
            assert_eq!([pairings.len(), distinct.len()], [entrants * (entrants - 1) / 2; 2]);
            for seat in 0..entrants {
                let [white, black] =
                    [0, 1].map(|side| pairings.iter().filter(|it| it[side] == seat).count());
                assert!(white + black == entrants - 1 && white.abs_diff(black) <= 1, "{entrants}");
            }
        }
    }

    #[test]
    fn the_shards_play_every_game_once_and_part_no_pair() {
        for (games, rounds) in [(1, 1), (1, 3), (3, 2), (46, 1)] {
            let (pairings, new_start) = (gauntlet(5, 2), NewStart::After(2));
            let schedule = Schedule { pairings, games, rounds, new_start, swaps_colours: true };
            let mut all = Vec::new();
            for shard in ["1/4", "2/4", "3/4", "4/4"] {
                let order: Vec<u64> = schedule.order(shard.parse().unwrap()).collect();
                for (at, index) in order.iter().enumerate().filter(|(_, index)| *index / 6 % 2 == 1)
                {
                    let [first, second] = [order[at - 1], *index].map(|it| schedule.fixture(it));
                    assert_eq!(Fixture { seats: first.seats.into_swapped(), ..first }, second);
                }
                all.extend(order);
            }
            all.sort_unstable();
            assert!(all.into_iter().eq(0..schedule.total()));
        }
    }
}
