//! What each player of many games does well, does badly and likes to do.

#![expect(missing_docs, reason = "the fields are the JSON of docs/preparation.md")]

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use shakmaty::{Color, Move, Role, Square};
use tabiya_rules::notation::pgn::Record;
use tabiya_rules::{RuleSet, as_whites};
use unicode_normalization::UnicodeNormalization;

use super::continuation::drop_name;
use super::facts::Kind;
use super::{AnalystPool, Tally, Turn, json, tenths};

/// An error that is made so often recurs.
const RECURRING: usize = 2;
const MOST_HABITS: usize = 8;
const MOST_FAVOURITES: usize = 4;

/// Gathers the players of some games, apart for each variant.
#[derive(Default)]
pub struct Players {
    /// By the name as [`player_key`] gives it, the variant's, and its rules.
    files: BTreeMap<(String, String, u64), File>,
    only: Option<String>,
}

/// What has been seen of a player so far. Black's squares are reflected to White's side.
struct File {
    player: Player,
    errors: BTreeMap<Error, Habit>,
    drops: BTreeMap<(Role, Square), usize>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Player {
    pub name: String,
    #[serde(serialize_with = "json::text")]
    pub variant: RuleSet,
    pub games: usize,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
    pub placing: Tally,
    pub play: Tally,
    /// The costliest first.
    pub recurring: Vec<Habit>,
    pub favourites: Vec<Favourite>,
}

/// What errors can have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Error {
    Cause { is_drop: bool, kind: Kind },
    Drop(Role, Square),
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Habit {
    pub text: String,
    pub times: usize,
    /// Points of winning chances, in all.
    pub lost: f64,
    /// The costliest instance, as in `game 3, 6... N@c6??`.
    pub worst: String,
    #[serde(skip)]
    worst_lost: f64,
}

/// One of the squares that a piece is most often dropped on.
#[derive(Clone, Debug, Serialize)]
pub struct Favourite {
    #[serde(serialize_with = "json::role")]
    pub piece: Role,
    #[serde(serialize_with = "json::text")]
    pub square: Square,
    pub times: usize,
}

impl Players {
    /// For everybody, or for one player alone.
    pub fn new(only: Option<&str>) -> Self {
        Self { only: only.map(player_key), ..Self::default() }
    }

    /// Judges the turns of the game's players, and tells each.
    pub fn add(
        &mut self,
        pool: &mut AnalystPool,
        number: usize,
        record: &Record,
        mut on_turn: impl FnMut(&Turn),
    ) {
        let (game, variant) = (&record.game, record.game.rules());
        for side in Color::ALL {
            let name = player_name(record, side);
            if self.only.as_ref().is_some_and(|only| *only != player_key(&name)) {
                continue;
            }
            let key = (player_key(&name), variant.to_string(), variant.fingerprint());
            let file = self.files.entry(key).or_insert_with(|| File {
                player: Player { name, variant, ..Player::default() },
                errors: BTreeMap::new(),
                drops: BTreeMap::new(),
            });
            file.player.games += 1;
            match record.result.map(shakmaty::KnownOutcome::winner) {
                Some(Some(winner)) if winner == side => file.player.wins += 1,
                Some(Some(_)) => file.player.losses += 1,
                Some(None) => file.player.draws += 1,
                None => {}
            }
            for turn in pool.turns_of(side, game, &mut on_turn) {
                file.add(number, &turn);
            }
        }
    }

    /// Those with the most games first.
    pub fn finish(self) -> Vec<Player> {
        let mut players: Vec<_> = self.files.into_values().map(File::finish).collect();
        players.sort_by_key(|player| Reverse(player.games));
        players
    }
}

impl File {
    fn add(&mut self, game: usize, turn: &Turn) {
        let (played, is_drop) = (&turn.judgement.played, turn.is_drop());
        let drop = is_drop.then(|| as_whites(turn.side, played.mv));
        let tally = if is_drop { &mut self.player.placing } else { &mut self.player.play };
        tally.add(played.cost);
        if let Some(drop) = drop {
            *self.drops.entry(drop).or_default() += 1;
        }
        let Some(why) = &turn.why else { return };
        let kinds = why.facts.iter().map(|fact| fact.kind).filter(|&kind| kind != Kind::Reply);
        let causes = kinds.map(|kind| Error::Cause { is_drop, kind });
        for error in causes.chain(drop.map(|(role, square)| Error::Drop(role, square))) {
            let (habit, lost) = (self.errors.entry(error).or_default(), played.cost.chances);
            habit.times += 1;
            habit.lost = tenths(habit.lost + lost);
            if lost >= habit.worst_lost {
                (habit.worst, habit.worst_lost) = (format!("game {game}, {}", turn.label()), lost);
            }
        }
    }

    fn finish(self) -> Player {
        let habits = self.errors.into_iter().filter(|(_, habit)| habit.times >= RECURRING);
        let mut recurring: Vec<_> =
            habits.map(|(error, habit)| Habit { text: error.text(), ..habit }).collect();
        recurring.sort_by(|one, other| other.lost.total_cmp(&one.lost));
        recurring.truncate(MOST_HABITS);

        let favourite = |((piece, square), times)| Favourite { piece, square, times };
        let mut all: Vec<_> = self.drops.into_iter().map(favourite).collect();
        all.sort_by_key(|favourite| Reverse((favourite.piece, favourite.times)));
        let by_piece = all.chunk_by(|one, other| one.piece == other.piece);
        let favourites = by_piece.flat_map(|squares| squares.iter().take(MOST_FAVOURITES));
        Player { recurring, favourites: favourites.cloned().collect(), ..self.player }
    }
}

impl Error {
    fn text(self) -> String {
        let (is_drop, kind) = match self {
            Self::Drop(role, to) => {
                return format!("Errs with {}", drop_name(Move::Put { role, to }));
            }
            Self::Cause { is_drop, kind } => (is_drop, kind),
        };
        let fault = match kind {
            Kind::Mate => "Allows a forced win",
            Kind::MissedMate => "Misses a forced win",
            Kind::Loses => "Loses material",
            Kind::MissedGain => "Misses a win of material",
            Kind::Hangs => "Leaves a man hanging",
            Kind::MissedThreat => "Misses a lasting threat",
            Kind::Shelter => "Exposes the king",
            Kind::MissedAttack => "Misses an attack on the king",
            Kind::Room => "Leaves the king short of squares",
            Kind::Reply => "Overlooks a reply",
        };
        format!("{fault} {}", if is_drop { "in the drops" } else { "in play" })
    }
}

/// What all spellings of a player's name share. Letter case, spacing and the way in which accents
/// are encoded do not make another player.
pub fn player_key(name: &str) -> String {
    // By way of capitals, since `ß` and `ς` have none of their own.
    name.split_whitespace().collect::<String>().to_uppercase().to_lowercase().nfc().collect()
}

/// A player with no name goes by the side's.
pub fn player_name(record: &Record, side: Color) -> String {
    let name = record
        .tag(tabiya_rules::notation::names::side(side))
        .map(str::trim)
        .filter(|name| !matches!(*name, "" | "?"));
    tabiya_rules::notation::names::excerpt(
        name.unwrap_or(tabiya_rules::notation::names::side(side)),
    )
}
