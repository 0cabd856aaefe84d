//! How varied the setups are, and where the men go.

use std::collections::{BTreeMap, HashMap};

use serde::{Serialize, Serializer};
use shakmaty::{Board, ByColor, ByRole, Color, Piece, Role, Square};
use tabiya_analysis::estimate::effective_games;
use tabiya_rules::notation::names;

use super::measure::Sides;
use crate::selfplay::Sample;

#[derive(Debug, Serialize)]
pub(super) struct Variety {
    /// How many differ. A mirror image does not.
    pub setups: usize,
    pub armies: Sides<usize>,
    /// How many games without repeats would give the same margin.
    pub effective_games: f64,
    /// The share of the dropped men that stand alike in two games. `None` with only one game.
    pub shared_men: Option<f64>,
}

impl Variety {
    pub(super) fn of(games: &[&Sample], squares: &Squares) -> Self {
        let setups = repeats(games.iter().map(|game| game.setup.clone()));
        let army =
            |game: &Sample, color| game.setup.iter().filter(|it| it.1.color == color).collect();
        Self {
            setups: setups.len(),
            armies: Sides::new(|color| repeats(games.iter().map(|game| army(game, color))).len()),
            effective_games: effective_games(&setups),
            shared_men: squares.shared_men(),
        }
    }
}

/// How often each board comes, a mirror image counting as the same.
pub(super) fn repeats(boards: impl Iterator<Item = Board>) -> Vec<usize> {
    let mut counts = HashMap::new();
    boards.for_each(|board| *counts.entry(unmirrored(board)).or_default() += 1);
    counts.into_values().collect()
}

/// The same one of a board and its mirror image, whichever is given.
pub(super) fn unmirrored(board: Board) -> Board {
    let mut mirrored = board.clone();
    mirrored.flip_horizontal();
    let order = |board: &Board| (board.white(), Role::ALL.map(|role| board.by_role(role)));
    std::cmp::min_by_key(board, mirrored, order)
}

/// In how many games each kind of man was dropped on each square.
#[derive(Debug)]
pub(super) struct Squares {
    games: usize,
    counts: ByColor<ByRole<[u32; 64]>>,
}

impl Squares {
    pub(super) fn of(games: &[&Sample]) -> Self {
        let mut counts = ByColor::new_with(|_| ByRole::new_with(|_| [0; 64]));
        for (square, piece) in games.iter().flat_map(|game| game.setup.iter()) {
            counts[piece.color][piece.role][square.to_usize()] += 1;
        }
        Self { games: games.len(), counts }
    }

    /// The kinds of men that were dropped, from the king down.
    pub(super) fn roles(&self) -> impl Iterator<Item = Role> {
        let is_dropped = |role: &Role| self.counts.iter().any(|side| side[*role] != [0; 64]);
        Role::ALL.into_iter().rev().filter(is_dropped)
    }

    pub(super) fn share(&self, piece: Piece, square: Square) -> f64 {
        f64::from(self.counts[piece.color][piece.role][square.to_usize()]) / self.games as f64
    }

    /// The squares that it went to with their shares of the games, the commonest first.
    pub(super) fn favourites(&self, piece: Piece) -> Vec<(Square, f64)> {
        let mut squares = Square::ALL.map(|square| (square, self.share(piece, square))).to_vec();
        squares.retain(|&(_, share)| share > 0.0);
        squares.sort_by(|one, other| other.1.total_cmp(&one.1));
        squares
    }

    fn shared_men(&self) -> Option<f64> {
        let counts =
            || self.counts.iter().flat_map(ByRole::iter).flatten().map(|&it| f64::from(it));
        let meetings: f64 = counts().map(|count| count * (count - 1.0)).sum();
        (self.games > 1).then(|| meetings / (counts().sum::<f64>() * (self.games - 1) as f64))
    }
}

impl Serialize for Squares {
    /// As in `{"white": {"king": {"g1": 0.25}}}`.
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let shares = |piece| -> BTreeMap<String, f64> {
            self.favourites(piece).iter().map(|(at, share)| (at.to_string(), *share)).collect()
        };
        let side = |color: Color| -> BTreeMap<_, _> {
            self.roles().map(|role| (names::role(role), shares(role.of(color)))).collect()
        };
        Sides::new(side).serialize(to)
    }
}
