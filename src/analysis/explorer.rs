//! What was played in each position of many games, and how it scored.

#![expect(missing_docs, reason = "the fields are the JSON of docs/preparation.md")]

use std::collections::{BTreeMap, HashSet};

use arrayvec::ArrayString;
use serde::{Serialize, Serializer};
use shakmaty::{Color, KnownOutcome, Move};
use tabiya_rules::notation::san;
use tabiya_rules::{Game, Position, RuleSet, Setup, key};

use super::{json, tenths};

/// What follows one position in the games of its variant. It keeps no game, and goes by position,
/// so that transpositions merge.
pub struct Explorer {
    variant: RuleSet,
    position: Position,
    plies: usize,
    /// How many games took each step.
    counts: BTreeMap<Step, u32>,
    games: usize,
    other_variants: usize,
}

/// What a game played in a position, and how it ended. There may be millions, so it is small.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Step {
    /// In halves, which need no padding.
    key: [u32; 2],
    /// As [`code`] gives it, or 0 if the game ended here.
    played: u16,
    /// An index into [`RESULTS`].
    result: u8,
}

const RESULTS: [Option<KnownOutcome>; 4] = [
    None,
    Some(KnownOutcome::Decisive { winner: Color::White }),
    Some(KnownOutcome::Draw),
    Some(KnownOutcome::Decisive { winner: Color::Black }),
];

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
    pub next: Box<[Branch]>,
}

#[derive(Debug, Serialize)]
pub struct Branch {
    #[serde(flatten, serialize_with = "json::drop_or_move")]
    pub mv: Move,
    #[serde(serialize_with = "json::text")]
    pub san: ArrayString<8>,
    #[serde(flatten, serialize_with = "with_white_score")]
    pub results: Results,
    /// Empty at the last ply asked for, and where the position has been shown already.
    pub next: Box<[Branch]>,
}

impl Explorer {
    /// For so many plies from the end of a game.
    pub fn new(asked: &Game, plies: usize) -> Self {
        let (variant, position) = (asked.rules(), asked.position().clone());
        Self { variant, position, plies, counts: BTreeMap::new(), games: 0, other_variants: 0 }
    }

    /// Gives the ply after which the game first reaches the position, if it does. One that passes
    /// through a position twice counts there once.
    pub fn add(&mut self, game: &Game, result: Option<KnownOutcome>) -> Option<usize> {
        if game.rules() != self.variant {
            self.other_variants += 1;
            return None;
        }
        self.games += 1;
        let result = RESULTS.iter().position(|&known| known == result).unwrap_or(0) as u8;
        let drops_left = |position: &Position| position.setup().map_or(0, Setup::drops_left);
        let steps = game.plies().map(|(position, mv)| (position, code(mv)));
        let (asked, mut reached, mut seen) =
            (Step::first_from(&self.position), None, HashSet::new());
        for (ply, (position, played)) in steps.chain([(game.position().clone(), 0)]).enumerate() {
            if drops_left(&position) + self.plies <= drops_left(&self.position) {
                break;
            }
            let step = Step { played, result, ..Step::first_from(&position) };
            if seen.insert(step.key) {
                *self.counts.entry(step).or_default() += 1;
                reached = reached.or((step.key == asked.key).then_some(ply));
            }
        }
        reached
    }

    /// The `top` most played drops or moves, and theirs in turn.
    pub fn explore(self, top: usize) -> Explored {
        Explored {
            variant: self.variant,
            games_read: self.games,
            other_variants: self.other_variants,
            results: Results::of(self.steps(&self.position)),
            next: self.branches(&self.position, self.plies, top, &mut HashSet::new()),
            position: self.position,
        }
    }

    fn branches(
        &self,
        position: &Position,
        plies: usize,
        top: usize,
        shown: &mut HashSet<u64>,
    ) -> Box<[Branch]> {
        if plies == 0 || !shown.insert(key::of(position)) {
            return Box::default();
        }
        let steps: Vec<_> = self.steps(position).collect();
        let results = |mv| Results::of(steps.iter().copied().filter(|it| it.0.played == code(mv)));
        let known = |mv| Some((mv, results(mv))).filter(|(_, results)| results.games > 0);
        let mut played: Vec<_> = position.legal_moves().into_iter().filter_map(known).collect();
        played.sort_by_key(|(_, results)| std::cmp::Reverse(results.games));
        let branch = |&(mv, results): &(Move, Results)| Branch {
            mv,
            san: ArrayString::from(&san(position, mv)).expect("none is longer than Qa1xb2#"),
            results,
            next: self.branches(&position.after(mv), plies - 1, top, shown),
        };
        played.iter().take(top).map(branch).collect()
    }

    fn steps(&self, position: &Position) -> impl Iterator<Item = (&Step, &u32)> {
        let first = Step::first_from(position);
        self.counts.range(first..).take_while(move |(step, _)| step.key == first.key)
    }
}

impl Step {
    fn first_from(position: &Position) -> Self {
        let key = key::of(position);
        Self { key: [(key >> 32) as u32, key as u32], played: 0, result: 0 }
    }
}

/// A number above 0 that tells a position's drops or moves apart.
fn code(mv: Move) -> u16 {
    let role = mv.promotion().unwrap_or(mv.role());
    (role as u16) << 12 | mv.from().map_or(0, u16::from) << 6 | u16::from(mv.to())
}

fn with_white_score<S: Serializer>(results: &Results, to: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Scored {
        #[serde(flatten)]
        results: Results,
        white_score: Option<f64>,
    }
    Scored { results: *results, white_score: results.white_score() }.serialize(to)
}

impl Results {
    fn of<'a>(steps: impl Iterator<Item = (&'a Step, &'a u32)>) -> Self {
        let mut counts = [0; RESULTS.len()];
        steps.for_each(|(step, games)| counts[usize::from(step.result)] += games);
        let [_, white, draws, black] = counts;
        Self { games: counts.iter().sum(), white, draws, black }
    }

    /// In percent of the finished games, if there are any.
    pub fn white_score(self) -> Option<f64> {
        let finished = f64::from(self.white + self.draws + self.black);
        let points = f64::from(self.white) + f64::from(self.draws) / 2.0;
        (finished > 0.0).then(|| tenths(100.0 * points / finished))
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
        let mut explorer = Explorer::new(&Game::new(Variant::Chess), 1);
        for _ in 0..100 {
            explorer.add(&game, None);
        }
        assert_eq!(explorer.counts.len(), 4);
        assert_eq!(explorer.explore(1).results.games, 100);
    }
}
