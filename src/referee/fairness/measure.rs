//! What the games of one rule set, at one amount of thinking, come to.

use serde::Serialize;
use shakmaty::Color;
use tabiya_analysis::estimate::{Estimate, effective_games};
use tabiya_rules::Outcome;

use super::setups::{Squares, Variety, repeats};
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
        let worth = effective_games(&repeats(games.iter().map(|game| game.setup.clone())));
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

#[cfg(test)]
pub(super) mod tests {
    use serde_json::json;

    use super::*;
    use crate::selfplay::Unit;
    use tabiya_rules::Variant;

    pub(in crate::fairness) fn sample(setup: &str, winner: Option<Color>) -> Sample {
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
