//! Running totals, in memory that does not grow with the number of games.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use shakmaty::{ByColor, Color};
use tabiya_rules::notation::names::excerpt;

use super::pairing::{Pairing, WIN, whole};
use super::sprt::Sprt;

/// What the statistics need of one game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GameResult {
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
}

/// How often the opponent forced a fixed army to change.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(super) struct ArmyChanges {
    games: u64,
    men: u64,
}

impl Totals {
    fn add(&mut self, game: &GameResult, color: Color) {
        let points = color.fold_wb(game.white_points, WIN - game.white_points);
        self.name.clone_from(&game.names[color]);
        self.games += 1;
        self.thousandths += u64::from(points);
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

/// The games so far.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub sprt: Option<Sprt>,
    pub seed: Option<u64>,
    /// In a match the first player has White in the games of even index. Elsewhere names decide.
    pub(super) is_match: bool,
    /// By seat.
    pub(super) players: Vec<Totals>,
    seats: HashMap<String, usize>,
    /// By the two seats, from the side of the lower.
    pub(super) pairings: BTreeMap<[usize; 2], Pairing>,
    pub(super) plies: u64,
    games: u64,
    white_points: u64,
    /// The lower seat's points in each game whose twin has not come, by White, Black and pair.
    unpaired: HashMap<(usize, usize, u64), u32>,
}

impl Tally {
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

    fn seat(&mut self, name: &str) -> usize {
        *self.seats.entry(name.to_owned()).or_insert_with(|| {
            self.players.push(Totals::default());
            self.players.len() - 1
        })
    }

    pub fn add(&mut self, index: u64, game: &GameResult) {
        let [white, black] = if self.is_match {
            [index % 2, 1 - index % 2].map(|seat| seat as usize)
        } else {
            Color::ALL.map(|color| self.seat(&game.names[color]))
        };
        self.players[white].add(game, Color::White);
        self.players[black].add(game, Color::Black);
        self.games += 1;
        self.plies = self.plies.saturating_add(game.plies);
        self.white_points += u64::from(game.white_points);

        let points = if white < black { game.white_points } else { WIN - game.white_points };
        let twin = self.unpaired.remove(&(black, white, game.pair));
        self.pairings.entry([white.min(black), white.max(black)]).or_default().add(points, twin);
        if twin.is_none() {
            self.unpaired.insert((white, black, game.pair), points);
        }
    }

    pub fn games(&self) -> u64 {
        self.games
    }

    pub fn players(&self) -> usize {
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

    pub(super) fn white_score(&self) -> Option<f64> {
        (self.games > 0).then(|| whole(self.white_points) / self.games as f64)
    }
}

pub(super) fn percent(share: Option<f64>) -> String {
    share.map_or_else(|| "unknown".to_owned(), |share| format!("{:.1}%", 100.0 * share))
}
