//! Questions about many games, and about armies, whose files are those that `placer=fixed:` reads.
//! Those that search end with the command line's JSON.

use fastrand::Rng;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use shakmaty::{CastlingMode, Color, Move, Square};
use tabiya_analysis::army::{COUNTER_ROUNDS, SPARRING_PAIRS, VERSUS_PAIRS};
use tabiya_analysis::{Explorer, Players, Puzzles, Results};
use tabiya_rules::notation::pgn::Record;
use tabiya_rules::notation::{self, text};
use tabiya_rules::{FixedSetup, Position, Variant};

use crate::engines::Job;
use crate::error::Error;
use crate::view::{AboutSide, GameMoves, Ply, parse_result, parse_variant};

#[derive(Deserialize)]
struct Stored {
    game: GameMoves,
    result: Option<String>,
    white: Option<String>,
    black: Option<String>,
}

#[derive(Deserialize)]
pub struct Collection {
    games: Vec<Stored>,
    #[serde(default)]
    effort: u32,
}

impl Stored {
    fn record(&self) -> Result<Record, Error> {
        let mut record = Record::new(self.game.replay()?);
        record.set_stated_result(parse_result(self.result.as_deref())?);
        for (tag, name) in [("White", &self.white), ("Black", &self.black)] {
            record.set_tag(tag, name.as_deref().unwrap_or("?"));
        }
        Ok(record)
    }
}

impl Collection {
    /// Visits each good game with its number, and names the others.
    fn each(&self, mut visit: impl FnMut(usize, &Record)) -> Vec<String> {
        let complaint = |(number, stored): (usize, &Stored)| {
            let error = stored.record().map(|record| visit(number, &record)).err()?;
            Some(format!("game {number}: {error}"))
        };
        (1..).zip(&self.games).filter_map(complaint).collect()
    }

    fn progress(&self, number: usize) -> Value {
        json!({ "done": number as f64 / self.games.len() as f64 })
    }
}

#[derive(Deserialize)]
pub struct Exploring {
    game: GameMoves,
    #[serde(flatten)]
    collection: Collection,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Explored {
    /// Those that reach the position.
    games: u32,
    /// For each of those, its index in the request, and the ply after which it does.
    reached: Vec<(usize, usize)>,
    next: Vec<Played>,
    /// One for each game that was skipped.
    errors: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ExploredMove"))]
struct Played {
    r#move: Ply,
    #[serde(flatten)]
    results: Results,
    /// White's score in the finished games, from 0 to 1.
    share: Option<f64>,
}

pub fn explore(request: &Exploring) -> Result<Explored, Error> {
    let game = request.game.replay()?;
    let mut explorer = Explorer::new(&game, 1);
    let mut reached = Vec::new();
    let errors = request.collection.each(|number, record| {
        reached.extend(explorer.add(&record.game, record.result).map(|ply| (number - 1, ply)));
    });
    let found = explorer.explore(usize::MAX);
    let next = found.next.iter().map(|branch| Played {
        r#move: Ply::new(game.position(), branch.mv),
        results: branch.results,
        share: branch.results.white_score().map(|percent| percent / 100.0),
    });
    Ok(Explored { games: found.results.games, reached, next: next.collect(), errors })
}

pub fn players(job: &Job, request: &Collection) -> Result<Value, Error> {
    let (mut pool, mut players) = (job.analysts(request.effort)?, Players::new(None));
    let errors = request.each(|number, record| {
        players.add(&mut pool, number, record, |_| {});
        job.tell(request.progress(number));
    });
    Ok(json!({ "done": 1, "players": players.finish(), "errors": errors }))
}

pub fn puzzles(job: &Job, request: &Collection) -> Result<Value, Error> {
    let (mut pool, mut found) = (job.analysts(request.effort)?, Puzzles::default());
    let errors = request.each(|number, record| {
        found.add(&mut pool, number, &record.game, || {});
        job.tell(request.progress(number));
    });
    Ok(json!({ "done": 1, "puzzles": found.list, "errors": errors }))
}

/// What a side placed in a game, in the order of its drops.
pub fn army_of(request: &AboutSide) -> Result<String, Error> {
    let (game, color) = (request.game.replay()?, Color::from(request.side));
    if !game.start().is_drop_phase() {
        return Err(Error::NoArmy(color));
    }
    if !game.position().hand(color).is_empty() {
        return Err(Error::StillPlacing(color));
    }
    let given = Position::start(game.rules()).board().occupied();
    let standing = game.start().board().iter().filter(|&(square, _)| !given.contains(square));
    let dropped = game.plies().filter_map(|(position, mv)| match mv {
        Move::Put { role, to } => Some((to, role.of(position.turn()))),
        _ => None,
    });
    let as_white = |square: Square| color.fold_wb(square, square.flip_vertical());
    let own = standing.chain(dropped).filter(|(_, piece)| piece.color == color);
    let drops = own.map(|(square, piece)| (piece.role, as_white(square))).collect();
    Ok(written(&FixedSetup { name: String::new(), drops }))
}

pub fn read_army(variant: &str, file: &[u8]) -> Result<String, Error> {
    let variant = parse_variant(variant)?;
    let army = FixedSetup::parse("", &text::decode(file)).map_err(Error::Army)?;
    if !variant.has_drops() {
        return Err(Error::NoDrops);
    }
    // It is not yet known which side will use it.
    let as_white = army.check_as(Color::White, variant);
    as_white
        .or_else(|error| army.check_as(Color::Black, variant).or(Err(error)))
        .map_err(Error::Army)?;
    Ok(written(&army))
}

/// Each built-in army, with the game that it is for.
pub fn built_in_armies() -> Value {
    let listed = |(variant, army): (Variant, FixedSetup)| json!({ "name": army.name, "variant": variant.to_string(), "text": written(&army) });
    FixedSetup::built_in().map(listed).collect()
}

fn written(army: &FixedSetup) -> String {
    let spell = |&(role, to)| notation::uci(Move::Put { role, to }, CastlingMode::Standard);
    army.drops.iter().map(spell).collect::<Vec<_>>().join(" ") + "\n"
}

#[derive(Clone, Copy)]
pub enum ArmyQuestion {
    Versus,
    Counter,
    Weaknesses,
}

#[derive(Deserialize)]
pub struct AboutArmy {
    variant: String,
    /// As its file reads.
    army: String,
    against: Option<String>,
    #[serde(default)]
    effort: u32,
}

pub fn armies(job: &Job, question: ArmyQuestion, request: &AboutArmy) -> Result<Value, Error> {
    let rules = parse_variant(&request.variant)?;
    let read = |name: &str, text: &str| {
        let army = FixedSetup::parse(name, text).map_err(Error::Army)?;
        army.check(rules).map(|()| army).map_err(Error::Army)
    };
    let (army, mut pool) = (read("army", &request.army)?, job.analysts(request.effort)?);
    let (rng, tell) = (&mut Rng::with_seed(1), |done: f64| job.tell(json!({ "done": done })));
    let answer = match question {
        ArmyQuestion::Versus => {
            let against = read("against", request.against.as_deref().unwrap_or_default())?;
            let found = pool.versus(rules, [&army, &against], VERSUS_PAIRS.into(), rng, tell);
            found.map(|found| json!({ "done": 1, "versus": found }))
        }
        ArmyQuestion::Counter => {
            let found = pool.counter(rules, &army, &Color::ALL, COUNTER_ROUNDS.into(), rng, tell);
            found.map(|found| json!({ "done": 1, "counter": found }))
        }
        ArmyQuestion::Weaknesses => {
            let found = pool.weaknesses(rules, &army, SPARRING_PAIRS.into(), rng, tell);
            found.map(|found| json!({ "done": 1, "weaknesses": found }))
        }
    };
    answer.ok_or(Error::Stopped)
}
