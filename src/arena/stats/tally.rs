//! Running totals, in memory that does not grow with the match.

use std::collections::{BTreeMap, HashMap};

use shakmaty::Color;

use super::WIN;
use super::pairs::Pairs;

/// What the statistics need of one game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::arena) struct GameResult {
    /// White's name, then Black's.
    pub names: [String; 2],
    pub white_points: u32,
    pub is_judged: bool,
    /// Who forfeited, and how.
    pub forfeit: Option<(Color, String)>,
    pub plies: usize,
}

/// The games so far, from the first player's side. It has White in the games of even index.
#[derive(Clone, Debug, Default)]
pub(in crate::arena) struct Tally {
    pub(super) names: [String; 2],
    pub(super) games: u64,
    pub(super) judged: u64,
    pub(super) wins: u64,
    pub(super) draws: u64,
    pub(super) losses: u64,
    pub(super) plies: u64,
    pub(super) points: u64,
    pub(super) white_points: u64,
    pub(super) forfeits: [BTreeMap<String, u64>; 2],
    pub(super) pairs: Pairs,
    /// By pair, the points of a game whose twin has not finished.
    unpaired: HashMap<u64, u32>,
}

impl Tally {
    pub(in crate::arena) fn add(&mut self, index: u64, game: GameResult) {
        let is_white = index.is_multiple_of(2);
        let points = if is_white { game.white_points } else { WIN - game.white_points };
        self.names = game.names;
        if !is_white {
            self.names.reverse();
        }
        self.games += 1;
        self.plies += game.plies as u64;
        self.points += u64::from(points);
        self.white_points += u64::from(game.white_points);
        *match points {
            _ if game.is_judged => &mut self.judged,
            0 => &mut self.losses,
            WIN => &mut self.wins,
            _ => &mut self.draws,
        } += 1;
        if let Some((culprit, reason)) = game.forfeit {
            *self.forfeits[usize::from(culprit.is_white() != is_white)]
                .entry(reason)
                .or_default() += 1;
        }
        match self.unpaired.remove(&(index / 2)) {
            Some(twin) => self.pairs.add(twin + points),
            None => drop(self.unpaired.insert(index / 2, points)),
        }
    }
}
