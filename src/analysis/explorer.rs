//! What was played in each position of many games, and how it scored.

use std::collections::{HashMap, HashSet};
use std::ops::Add;

use serde::Serialize;
use shakmaty::{KnownOutcome, Move};
use tabiya_rules::notation::san;
use tabiya_rules::{Game, Position, RuleSet, key};

use super::evaluation::tenths;
use super::json;

/// The games of one variant, by position, so that transpositions merge. It keeps no game.
pub struct Explorer {
    variant: RuleSet,
    /// By a position's key and what was played there: `None` if the game ended.
    results: HashMap<(u64, Option<Move>), Results>,
    games: usize,
    other_variants: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Results {
    /// Unfinished ones included.
    pub games: u32,
    pub white: u32,
    pub draws: u32,
    pub black: u32,
}

#[derive(Debug, Serialize)]
pub struct Explored {
    #[serde(serialize_with = "json::text")]
    pub variant: RuleSet,
    #[serde(rename = "fen", serialize_with = "json::fen")]
    pub position: Position,
    pub games_read: usize,
    pub other_variants: usize,
    /// Of the games that reach the position.
    #[serde(flatten)]
    pub results: Results,
    pub next: Vec<Branch>,
}

#[derive(Debug, Serialize)]
pub struct Branch {
    #[serde(flatten, serialize_with = "json::drop_or_move")]
    pub mv: Move,
    pub san: String,
    #[serde(flatten)]
    pub results: Results,
    pub white_score: Option<f64>,
    /// Empty at the last ply asked for, and where the position has been shown already.
    pub next: Vec<Branch>,
}

impl Explorer {
    pub fn new(variant: RuleSet) -> Self {
        Self { variant, results: HashMap::new(), games: 0, other_variants: 0 }
    }

    /// A game that passes through a position twice counts there once.
    pub fn add(&mut self, game: &Game, result: Option<KnownOutcome>) {
        if game.rules() != self.variant {
            self.other_variants += 1;
            return;
        }
        self.games += 1;
        let steps = game.plies().map(|(position, mv)| (key::of(&position), Some(mv)));
        let mut seen = HashSet::with_capacity(game.moves().len() + 1);
        for step in steps.chain([(key::of(game.position()), None)]) {
            if seen.insert(step.0) {
                let results = self.results.entry(step).or_default();
                *results = *results + Results::of(result);
            }
        }
    }

    /// The `top` most played drops or moves, and theirs in turn to so many plies.
    pub fn explore(&self, position: &Position, plies: usize, top: usize) -> Explored {
        let ended = self.results.get(&(key::of(position), None)).copied().unwrap_or_default();
        Explored {
            variant: self.variant,
            position: position.clone(),
            games_read: self.games,
            other_variants: self.other_variants,
            results: self.played(position).iter().fold(ended, |sum, &(_, results)| sum + results),
            next: self.branches(position, plies, top, &mut HashSet::new()),
        }
    }

    fn branches(
        &self,
        position: &Position,
        plies: usize,
        top: usize,
        shown: &mut HashSet<u64>,
    ) -> Vec<Branch> {
        if plies == 0 || !shown.insert(key::of(position)) {
            return Vec::new();
        }
        let branch = |(mv, results): (Move, Results)| Branch {
            mv,
            san: san(position, mv),
            results,
            white_score: results.white_score(),
            next: self.branches(&position.after(mv), plies - 1, top, shown),
        };
        self.played(position).into_iter().take(top).map(branch).collect()
    }

    /// The most played first.
    fn played(&self, position: &Position) -> Vec<(Move, Results)> {
        let key = key::of(position);
        let known = |mv| Some((mv, *self.results.get(&(key, Some(mv)))?));
        let mut played: Vec<_> = position.legal_moves().into_iter().filter_map(known).collect();
        played.sort_by_key(|(_, results)| std::cmp::Reverse(results.games));
        played
    }
}

impl Results {
    pub fn of(result: Option<KnownOutcome>) -> Self {
        let won = |is_white| {
            result.and_then(KnownOutcome::winner).is_some_and(|side| side.is_white() == is_white)
        };
        let draws = u32::from(result == Some(KnownOutcome::Draw));
        Self { games: 1, white: won(true).into(), draws, black: won(false).into() }
    }

    /// In percent of the finished games, if there are any.
    pub fn white_score(self) -> Option<f64> {
        let finished = f64::from(self.white + self.draws + self.black);
        let points = f64::from(self.white) + f64::from(self.draws) / 2.0;
        (finished > 0.0).then(|| tenths(100.0 * points / finished))
    }
}

impl Add for Results {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        Self {
            games: self.games + more.games,
            white: self.white + more.white,
            draws: self.draws + more.draws,
            black: self.black + more.black,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tabiya_rules::Variant;
    use tabiya_rules::notation::play_score;

    #[test]
    fn it_grows_with_the_positions_and_not_with_the_games() {
        let mut game = Game::new(Variant::Chess);
        play_score(&mut game, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6").unwrap();
        let mut explorer = Explorer::new(game.rules());
        for _ in 0..100 {
            explorer.add(&game, None);
        }
        assert_eq!(explorer.results.len(), 4);
        assert_eq!(explorer.explore(game.start(), 1, 1).results.games, 100);
    }
}
