//! Running totals. All games are counted, but only the distinct ones are evidence: engines that are
//! limited by nodes play a start alike each time.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use shakmaty::{ByColor, Color};
use tabiya_analysis::player_key;
use tabiya_rules::notation::names::excerpt;

use super::pairing::{Pairing, WIN, whole};
use super::sprt::Sprt;

/// What the statistics need of one game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct GameResult {
    pub names: ByColor<String>,
    pub white_points: u32,
    pub is_judged: bool,
    /// Who forfeited, and how.
    pub forfeit: Option<(Color, &'static str)>,
    pub plies: u64,
    /// For a side with a fixed army, how many men had to go elsewhere.
    pub army_changes: ByColor<Option<u64>>,
    /// A game between the same players with the same number and the colours swapped is its twin.
    pub pair: u64,
    /// Games of the same White and Black with the same fingerprint repeat each other. `None` if the
    /// moves are not known.
    pub fingerprint: Option<u64>,
}

/// One player's games.
#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Totals {
    pub name: String,
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub judged: u64,
    #[serde(skip)]
    pub thousandths: u64,
    pub forfeits: BTreeMap<&'static str, u64>,
    pub army_changes: Option<ArmyChanges>,
    /// Its games and thousandths against each seat.
    #[serde(skip)]
    pub against: BTreeMap<usize, (u64, u64)>,
}

/// How often the opponent forced a fixed army to change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(super) struct ArmyChanges {
    games: u64,
    men: u64,
}

impl Totals {
    fn add(&mut self, game: &GameResult, color: Color, opponent: usize) {
        let points = color.fold_wb(game.white_points, WIN - game.white_points);
        self.name.clone_from(&game.names[color]);
        self.games += 1;
        self.thousandths += u64::from(points);
        let (games, thousandths) = self.against.entry(opponent).or_default();
        (*games, *thousandths) = (*games + 1, *thousandths + u64::from(points));
        *match points {
            _ if game.is_judged => &mut self.judged,
            0 => &mut self.losses,
            WIN => &mut self.wins,
            _ => &mut self.draws,
        } += 1;
        if let Some((_, reason)) = game.forfeit.filter(|&(culprit, _)| culprit == color) {
            *self.forfeits.entry(reason).or_default() += 1;
        }
        if let Some(men) = game.army_changes[color] {
            let changes = self.army_changes.get_or_insert_default();
            changes.games += u64::from(men > 0);
            changes.men = changes.men.saturating_add(men);
        }
    }

    /// A line for each kind of forfeit, and one for a fixed army.
    pub(super) fn remarks(&self) -> impl Iterator<Item = String> {
        let (name, all) = (excerpt(&self.name), self.games);
        let army = self.army_changes.map(|ArmyChanges { games, men }| {
            format!(
                "Army      of {name}: forced to change in {games} of {all} games (men moved: {men})"
            )
        });
        let forfeit = move |(reason, count)| format!("Forfeits  {count} by {name}: {reason}");
        self.forfeits.iter().map(forfeit).chain(army)
    }
}

/// What the results of a match and of a tournament both say.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Overall {
    pub seed: Option<u64>,
    pub games: u64,
    pub distinct_games: u64,
    plies: u64,
    white_score: Option<f64>,
}

impl Overall {
    /// The lines on repeats, on White's score and on the seed, where there is anything to say.
    pub(super) fn lines(self) -> [Option<String>; 3] {
        let Self { seed, games, distinct_games: distinct, white_score, .. } = self;
        let repeats = format!("Distinct  {distinct}: scores, Elo and margins count a repeat once");
        let white = format!("White     {}", percent(white_score));
        [
            (distinct < games).then_some(repeats),
            Some(white),
            seed.map(|it| format!("Seed      {it}")),
        ]
    }
}

/// The games so far.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// The test that a match is judged by.
    pub sprt: Option<Sprt>,
    pub(crate) overall: Overall,
    /// In a match the first player has White in the games of even index. Elsewhere names decide.
    pub(super) is_match: bool,
    /// By seat.
    pub(super) players: Vec<Totals>,
    seats: HashMap<String, usize>,
    /// By [`player_key`].
    spellings: HashMap<String, String>,
    /// By the two seats, from the side of the lower.
    pub(super) pairings: BTreeMap<[usize; 2], Pairing>,
    white_points: u64,
    repeats_in_a_row: u64,
    /// For each pair, the lower seat's points with Black and with White, where they are evidence.
    pairs: Vec<[Option<u32>; 2]>,
    /// The places in `pairs` that lack a game, by the White, Black and pair of the one that came.
    unpaired: HashMap<(usize, usize, u64), usize>,
    /// The pair and the place of each distinct game, by White, Black and fingerprint.
    distinct: HashMap<(usize, usize, u64), (u64, usize)>,
}

impl Tally {
    /// A match's games go by their indices, and any others by their players' names.
    pub fn new(is_match: bool) -> Self {
        let players = vec![Totals::default(); if is_match { 2 } else { 0 }];
        Self { is_match, players, ..Self::default() }
    }

    /// Lists the players before they have a game.
    pub(crate) fn enter(&mut self, names: &[String]) {
        for (number, name) in names.iter().enumerate() {
            let seat = if self.is_match { number } else { self.seat(name) };
            self.players[seat].name.clone_from(name);
        }
    }

    /// The name as it was first spelt. Names in files were typed; those of a run's entrants are exact.
    pub(crate) fn first_spelling(&mut self, name: String) -> String {
        self.spellings.entry(player_key(&name)).or_insert(name).clone()
    }

    fn seat(&mut self, name: &str) -> usize {
        *self.seats.entry(name.to_owned()).or_insert_with(|| {
            self.players.push(Totals::default());
            self.players.len() - 1
        })
    }

    pub(crate) fn add(&mut self, index: u64, game: &GameResult) {
        let [white, black] = if self.is_match {
            [index % 2, 1 - index % 2].map(|seat| seat as usize)
        } else {
            Color::ALL.map(|color| self.seat(&game.names[color]))
        };
        self.players[white].add(game, Color::White, black);
        self.players[black].add(game, Color::Black, white);
        self.overall.games += 1;
        self.overall.plies = self.overall.plies.saturating_add(game.plies);
        self.white_points += u64::from(game.white_points);
        self.overall.white_score = Some(whole(self.white_points) / self.games() as f64);
        self.add_evidence(white, black, game);
    }

    /// Of like games, the one in the lowest pair counts. So the order in which they end, or in which
    /// shards are merged, makes no difference.
    fn add_evidence(&mut self, white: usize, black: usize, game: &GameResult) {
        let place = self.unpaired.remove(&(black, white, game.pair)).unwrap_or_else(|| {
            self.unpaired.insert((white, black, game.pair), self.pairs.len());
            self.pairs.push([None; 2]);
            self.pairs.len() - 1
        });
        let pairing = self.pairings.entry([white.min(black), white.max(black)]).or_default();
        let (own, twin) = (usize::from(white < black), usize::from(white > black));
        let key = game.fingerprint.map(|fingerprint| (white, black, fingerprint));
        if let Some(&(pair, other)) = key.and_then(|key| self.distinct.get(&key)) {
            self.repeats_in_a_row += 1;
            let Some(points) = self.pairs[other][own].take_if(|_| game.pair < pair) else { return };
            pairing.remove(points, self.pairs[other][twin]);
        } else {
            self.overall.distinct_games += 1;
            self.repeats_in_a_row = 0;
        }
        let points = if white < black { game.white_points } else { WIN - game.white_points };
        pairing.add(points, self.pairs[place][twin]);
        self.pairs[place][own] = Some(points);
        self.distinct.extend(key.map(|key| (key, (game.pair, place))));
    }

    /// Whether no more new games are to be expected. `cycle` games go through all the starts that
    /// take turns. Starts that are drawn at random need the longer, the more there are of them.
    pub(crate) fn only_repeats(&self, cycle: u64) -> bool {
        self.repeats_in_a_row >= cycle.max(self.overall.distinct_games)
    }

    /// A player's share of the points in its distinct games.
    pub(super) fn score(&self, seat: usize) -> Option<f64> {
        let (mut games, mut thousandths) = (0, 0);
        for &other in self.players[seat].against.keys() {
            let pairing = &self.pairings[&[seat.min(other), seat.max(other)]];
            let (all, lower) = (pairing.games * u64::from(WIN), pairing.thousandths);
            games += pairing.games;
            thousandths += if seat < other { lower } else { all - lower };
        }
        (games > 0).then(|| whole(thousandths) / games as f64)
    }

    /// Repeats included.
    pub fn games(&self) -> u64 {
        self.overall.games
    }

    pub(crate) fn players(&self) -> usize {
        self.players.len()
    }

    /// Whether an SPRT has reached its verdict.
    pub(crate) fn is_decided(&self) -> bool {
        self.sprt.is_some_and(|test| test.state(&self.duel()).accepted.is_some())
    }

    /// A match's games, from the first player's side.
    pub(super) fn duel(&self) -> Cow<'_, Pairing> {
        self.pairings.get(&[0, 1]).map(Cow::Borrowed).unwrap_or_default()
    }
}

pub(super) fn percent(share: Option<f64>) -> String {
    share.map_or_else(|| "unknown".to_owned(), |share| format!("{:.1}%", 100.0 * share))
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use serde_json::{Value, json};

    use super::*;
    use crate::stats::pairing::tests::simulated_pair;

    /// Game `index` of a match, in which A has White first. `points` are A's.
    fn game(index: u64, fingerprint: u64, points: u32) -> GameResult {
        let (white, black, white_points) =
            if index.is_multiple_of(2) { ("A", "B", points) } else { ("B", "A", WIN - points) };
        let (names, fingerprint) = (ByColor { white, black }.map(str::to_owned), Some(fingerprint));
        GameResult { names, white_points, pair: index / 2, fingerprint, ..GameResult::default() }
    }

    /// A match of equal players, who play each start of a book alike each time.
    fn from_a_book(starts: u64, games: u64, rng: &mut Rng) -> Tally {
        let book: Vec<[u32; 2]> = (0..starts).map(|_| simulated_pair(0.0, rng)).collect();
        let mut tally = Tally::new(true);
        for index in 0..games {
            let start = index / 2 % starts;
            tally.add(index, &game(index, start, book[start as usize][index as usize % 2]));
        }
        tally
    }

    fn summary(tally: &Tally) -> Value {
        serde_json::to_value(tally.summary()).unwrap()
    }

    #[test]
    fn margins_hold_the_truth_though_the_book_is_too_small() {
        const RUNS: usize = 1000;
        let mut rng = Rng::with_seed(1);
        for starts in [4, 7, 12, 30] {
            let mut covered = [0; 2];
            for _ in 0..RUNS {
                let tally = from_a_book(starts, 160, &mut rng);
                let (summary, table) = (summary(&tally), json!(tally.standings()));
                let figures = [(&summary, "score", 0.5), (&table["players"][0], "elo", 0.0)];
                for (covered, (result, name, truth)) in covered.iter_mut().zip(figures) {
                    // A margin that is left out counts as one of no width.
                    let margin = result[format!("{name}_margin")].as_f64().unwrap_or(0.0);
                    *covered +=
                        usize::from((result[name].as_f64().unwrap() - truth).abs() <= margin);
                }
            }
            println!("{starts} starts: score and rating covered in {covered:?} of {RUNS}");
            assert!(covered.iter().all(|&it| it >= RUNS * 93 / 100), "{covered:?} with {starts}");
        }
    }

    #[test]
    fn repeats_move_no_estimate_and_no_test() {
        let [once, often] = [12, 1001].map(|games| {
            let mut tally = from_a_book(6, games, &mut Rng::with_seed(2));
            tally.sprt = Some(Sprt { elo0: 0.0, elo1: 50.0, alpha: 0.05, beta: 0.05 });
            assert_eq!((tally.games(), tally.overall.distinct_games), (games, 12));
            assert_eq!(tally.only_repeats(20), games > 12);
            summary(&tally)
        });
        for field in ["score", "score_margin", "elo", "pairs", "pentanomial", "sprt"] {
            assert!(once[field] == often[field] && !once[field].is_null(), "{field}");
        }
    }

    #[test]
    fn the_order_makes_no_difference_where_half_a_pair_repeats() {
        let mut rng = Rng::with_seed(3);
        let mut games: Vec<_> = (0..60).map(|index| (index, rng.u64(..25))).collect();
        let mut result = || {
            let mut tally = Tally::new(true);
            rng.shuffle(&mut games);
            for &(index, moves) in &games {
                tally.add(index, &game(index, moves, moves as u32 % 3 * WIN / 2));
            }
            assert!(tally.duel().pairs() * 2 < tally.overall.distinct_games);
            (summary(&tally), json!(tally.standings()))
        };
        let first = result();
        (0..20).for_each(|_| assert_eq!(result(), first));
    }

    #[test]
    fn score_and_elo_agree_after_an_odd_game() {
        let mut tally = Tally::new(true);
        for (index, points) in (0..).zip([WIN, 0, WIN]) {
            tally.add(index, &game(index, index, points));
        }
        assert_eq!(tally.summary().unwrap().headline(), "score 66.7%, Elo +120.4");
    }
}
