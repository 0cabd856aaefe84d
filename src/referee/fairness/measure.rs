//! What the games of one rule set, at one amount of thinking, come to: the results, how varied the
//! setups are, and where the men go.

use std::collections::{BTreeMap, HashMap};

use serde::{Serialize, Serializer};
use shakmaty::{Board, ByColor, ByRole, Color, Piece, Role, Square};
use tabiya_analysis::estimate::{Estimate, effective_games};
use tabiya_rules::notation::names;
use tabiya_rules::{Outcome, RuleSet};

use crate::selfplay::{Sample, Thinking};

/// The moves that one bar of the histogram spans.
pub(super) const BAR_MOVES: usize = 10;
/// The last bar takes all longer games too.
pub(super) const BARS: usize = 13;

#[derive(Debug, Serialize)]
pub(super) struct Sides<T> {
    pub white: T,
    pub black: T,
}

impl<T> Sides<T> {
    pub(super) fn new(of: impl Fn(Color) -> T) -> Self {
        Self { white: of(Color::White), black: of(Color::Black) }
    }
}

/// The answer in brief. All but `games` are shares.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Results {
    pub games: usize,
    pub white_score: f64,
    pub margin: f64,
    pub white_wins: f64,
    pub draws: f64,
    pub black_wins: f64,
}

impl Results {
    /// There must be a game.
    pub(super) fn of(games: &[&Sample]) -> Self {
        let points: Vec<f64> = games.iter().map(|game| game.white_points()).collect();
        let worth = effective_games(&repeats(games, |game| game.setup.clone()));
        let Estimate { value: white_score, margin } = Estimate::of(&points, worth);
        let [white_wins, draws, black_wins] = [Some(Color::White), None, Some(Color::Black)]
            .map(|winner| share(games, |game| game.winner == winner));
        Self { games: games.len(), white_score, margin, white_wins, draws, black_wins }
    }

    pub(super) fn score(self) -> Estimate {
        Estimate { value: self.white_score, margin: self.margin }
    }
}

#[derive(Debug, Serialize)]
pub(super) struct Measure {
    pub thinking: Thinking,
    #[serde(flatten)]
    pub results: Results,
    /// White's score less that under the first rule set, if that had the same thinking.
    pub against_first: Option<Estimate>,
    /// The share of the games that each side lost for want of a legal drop.
    pub out_of_drops: Sides<f64>,
    pub adjudicated: f64,
    pub length: Length,
    pub variety: Variety,
    pub squares: Squares,
}

impl Measure {
    /// There must be a game.
    pub(super) fn of(games: &[&Sample]) -> Self {
        let squares = Squares::of(games);
        let is_stuck = |game: &Sample, side: Color| {
            game.outcome == Some(Outcome::NoLegalDrop { winner: !side })
        };
        Self {
            thinking: games[0].thinking,
            results: Results::of(games),
            against_first: None,
            out_of_drops: Sides::new(|side| share(games, |game| is_stuck(game, side))),
            adjudicated: share(games, |game| game.outcome.is_none()),
            length: Length::of(games),
            variety: Variety::of(games, &squares),
            squares,
        }
    }
}

/// In moves of play, after the drops.
#[derive(Debug, Serialize)]
pub(super) struct Length {
    pub mean: f64,
    pub median: usize,
    pub longest: usize,
    /// The games of 0 to 9 moves, of 10 to 19, and so on.
    pub histogram: [usize; BARS],
}

impl Length {
    fn of(games: &[&Sample]) -> Self {
        let mut moves: Vec<usize> = games.iter().map(|it| it.plies_of_play.div_ceil(2)).collect();
        moves.sort_unstable();
        let mut histogram = [0; BARS];
        for moves in &moves {
            histogram[(moves / BAR_MOVES).min(BARS - 1)] += 1;
        }
        Self {
            mean: moves.iter().sum::<usize>() as f64 / moves.len() as f64,
            median: moves[moves.len() / 2],
            longest: moves[moves.len() - 1],
            histogram,
        }
    }
}

fn share(games: &[&Sample], holds: impl Fn(&Sample) -> bool) -> f64 {
    games.iter().filter(|game| holds(game)).count() as f64 / games.len() as f64
}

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
        let setups = repeats(games, |game| game.setup.clone());
        let army =
            |game: &Sample, color| game.setup.iter().filter(|it| it.1.color == color).collect();
        Self {
            setups: setups.len(),
            armies: Sides::new(|color| repeats(games, |game| army(game, color)).len()),
            effective_games: effective_games(&setups),
            shared_men: squares.shared_men(),
        }
    }
}

/// How often each board comes, a mirror image counting as the same.
fn repeats(games: &[&Sample], board: impl Fn(&Sample) -> Board) -> Vec<usize> {
    let mut counts = HashMap::new();
    for game in games {
        *counts.entry(unmirrored(board(game), &game.rules)).or_default() += 1;
    }
    counts.into_values().collect()
}

/// The same one of a board and its mirror image, whichever is given, unless the rules tell left
/// from right.
pub(super) fn unmirrored(board: Board, rules: &RuleSet) -> Board {
    if !rules.drops().is_mirror_symmetric() {
        return board;
    }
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

#[cfg(test)]
pub(super) mod tests {
    use serde_json::json;

    use super::*;
    use crate::selfplay::Unit;
    use tabiya_rules::Variant;

    pub fn sample(setup: &str, winner: Option<Color>) -> Sample {
        Sample {
            rules: Variant::RandomOpening.into(),
            thinking: Thinking { amount: 100, unit: Unit::Nodes },
            method: String::new(),
            setup: setup.parse().unwrap(),
            plies_of_play: 0,
            winner,
            outcome: None,
        }
    }

    #[test]
    fn four_games_are_counted_as_by_hand() {
        let (white, black) = (Some(Color::White), Some(Color::Black));
        let stuck = Some(Outcome::NoLegalDrop { winner: Color::White });
        let games = [
            Sample { plies_of_play: 19, ..sample("k7/8/8/8/8/8/8/K7", white) },
            Sample { plies_of_play: 400, ..sample("7k/8/8/8/8/8/8/7K", None) },
            Sample { plies_of_play: 20, ..sample("7k/8/8/8/8/8/8/K7", black) },
            Sample { outcome: stuck, ..sample("1k6/8/8/8/8/8/8/K7", white) },
        ];
        let measure = serde_json::to_value(Measure::of(&games.each_ref())).unwrap();
        let expected = json!({
            "games": 4, "white_score": 0.625, "white_wins": 0.5, "draws": 0.25, "black_wins": 0.25,
            "out_of_drops": { "white": 0.0, "black": 0.25 },
            "adjudicated": 0.75,
            "length": {
                "mean": 55.0, "median": 10, "longest": 200,
                "histogram": [1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1],
            },
            // The first two are mirror images. Of twelve pairs of like men, four share a square.
            "variety": {
                "setups": 3, "armies": { "white": 1, "black": 2 },
                "effective_games": 16.0 / 6.0, "shared_men": 4.0 / 12.0,
            },
            "squares": {
                "white": { "king": { "a1": 0.75, "h1": 0.25 } },
                "black": { "king": { "a8": 0.25, "b8": 0.25, "h8": 0.5 } },
            },
        });
        for (field, value) in expected.as_object().unwrap() {
            assert_eq!(&measure[field], value, "{field}");
        }
    }
}
