//! Questions about an army: how it does against another, what beats it, and where it is weak.

#![expect(missing_docs, reason = "the fields are the JSON of docs/preparation.md")]

mod plan;
mod suggest;

use std::collections::BTreeMap;

use fastrand::Rng;
use serde::{Serialize, Serializer};
use shakmaty::{Bitboard, Board, ByColor, Color, KnownOutcome, Move, Role, Square};
use tabiya_engine::Limits;
use tabiya_rules::{FixedSetup, Game, Position, RuleSet, as_whites, attacked_by};

pub use suggest::{Suggestion, Suggestions};

use super::continuation::drop_name;
use super::estimate::Estimate;
use super::{Analyst, AnalystPool, Effort, Evaluation, Turn, json, tenths};

/// How much each question does, unless it is told.
pub const VERSUS_PAIRS: u16 = 20;
pub const COUNTER_ROUNDS: u16 = 30;
pub const SPARRING_PAIRS: u16 = 2;
pub const SUGGESTION_ROUNDS: u16 = 12;

/// The setup that two armies make, and what it is worth.
#[derive(Clone, Debug, Serialize)]
pub struct Meeting {
    /// The side of the army that the report is about.
    #[serde(serialize_with = "json::text")]
    pub side: Color,
    #[serde(rename = "fen", serialize_with = "json::fen")]
    pub position: Position,
    /// From that side's view.
    pub score: Evaluation,
    pub ending: Option<String>,
}

/// Its drops as its file lists them.
pub fn drop_names(army: &FixedSetup) -> Vec<String> {
    army.drops.iter().map(|&(role, to)| drop_name(Move::Put { role, to })).collect()
}

fn list_drops<S: Serializer>(army: &FixedSetup, to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(drop_names(army))
}

/// The game after both armies have made what drops they can.
fn deploy(variant: RuleSet, side: Color, army: &FixedSetup, opponent: &FixedSetup) -> Game {
    let armies = ByColor::new_with(|color| if color == side { army } else { opponent });
    let mut game = Game::new(variant);
    game.play_on(|game| game.position().setup().and_then(|it| armies[it.turn()].choose(it)))
        .expect("an army makes legal drops");
    game
}

impl Analyst<'_> {
    /// What a game is worth to one side, over or not.
    fn worth(&mut self, game: &Game, side: Color, limits: Limits) -> Option<Evaluation> {
        let for_mover = match game.outcome() {
            Some(outcome) => Evaluation::at_the_end(outcome),
            None => Evaluation::of(&self.best(game, &[], limits)?),
        };
        Some(for_mover.for_white(game.position().turn()).for_white(side))
    }

    fn meeting(&mut self, game: &Game, side: Color) -> Option<Meeting> {
        let score = self.worth(game, side, self.effort.times(Effort::DEEPEST))?;
        let ending = game.outcome().map(|outcome| outcome.to_string());
        Some(Meeting { side, position: game.position().clone(), score, ending })
    }

    fn any_of_the_best(&mut self, game: &Game, rng: &mut Rng) -> Option<Move> {
        Some(self.rank(game, &[], self.effort.times(1.0))?.any_of_the_best(rng))
    }

    /// The setup that the engine makes against an army whose list it does not know.
    fn spar(
        &mut self,
        variant: RuleSet,
        side: Color,
        army: &FixedSetup,
        rng: &mut Rng,
    ) -> Option<Game> {
        let mut game = Game::new(variant);
        let choose = |game: &Game| match game.position().setup()? {
            setup if setup.turn() == side => army.choose(setup),
            _ if game.position().hand(!side) == game.start().hand(!side) => {
                self.any_of_the_best(game, rng)
            }
            _ => Some(self.best(game, &[], self.effort.times(0.5 + rng.f64()))?.moves[0]),
        };
        game.play_on(choose).ok()?;
        (game.outcome().is_some() || !game.position().is_drop_phase()).then_some(game)
    }
}

/// For each of so many games with each colour, the army's side and the game's own seed.
fn pairings(pairs: usize, rng: &mut Rng) -> Vec<(Color, u64)> {
    Color::ALL.repeat(pairs).into_iter().map(|side| (side, rng.u64(..))).collect()
}

/// A move of a game gets this share of an ordinary search, give or take a half.
const MOVE_SEARCH: f64 = 0.1;
/// So many plies of play are drawn from among those that tie for best.
const VARIED_PLIES: usize = 4;
/// A game that both sides have found decided for so many plies is over.
const DECIDED_PLIES: usize = 4;
/// A game this long is a draw.
const MOST_PLIES: usize = 300;

#[derive(Debug, Serialize)]
pub struct Versus {
    #[serde(serialize_with = "json::text")]
    pub variant: RuleSet,
    pub army: String,
    pub against: String,
    /// The army's share of the points, and the half-width of its 95% interval, in percent.
    pub score: f64,
    pub margin: f64,
    /// As White, and as Black.
    pub colours: Vec<Series>,
}

/// The games from one setup.
#[derive(Debug, Serialize)]
pub struct Series {
    #[serde(flatten)]
    pub meeting: Meeting,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

impl AnalystPool {
    /// Plays so many games with each colour, and tells the share of them that is done.
    pub fn versus(
        &mut self,
        variant: RuleSet,
        [army, against]: [&FixedSetup; 2],
        pairs: usize,
        rng: &mut Rng,
        mut on_progress: impl FnMut(f64),
    ) -> Option<Versus> {
        let setup = |side| deploy(variant, side, army, against);
        let (games, mut done) = (pairings(pairs, rng), 0.0);
        let play = |analyst: &mut Analyst, &(side, seed): &(Color, u64)| {
            Some((side, analyst.play_out(setup(side), &mut Rng::with_seed(seed))?))
        };
        let results = self.answer(&games, play, |_| {
            done += 1.0;
            on_progress(done / games.len() as f64);
        });
        let series = |analyst: &mut Analyst, &side: &Color| {
            let count = |winner| {
                let result = (side, KnownOutcome::from_winner(winner));
                results.iter().filter(|&&known| known == result).count() as u32
            };
            let [wins, draws, losses] = [Some(side), None, Some(!side)].map(count);
            Some(Series { meeting: analyst.meeting(&setup(side), side)?, wins, draws, losses })
        };
        let colours = self.answer(&Color::ALL, series, |_| {});
        let [white, black] = &colours[..] else { return None };
        let [white, black] = [white, black].map(Series::estimate);
        Some(Versus {
            variant,
            army: army.name.clone(),
            against: against.name.clone(),
            score: tenths(100.0 * f64::midpoint(white.value, black.value)),
            margin: tenths(100.0 * white.margin.hypot(black.margin) / 2.0),
            colours,
        })
    }
}

impl Analyst<'_> {
    fn play_out(&mut self, mut game: Game, rng: &mut Rng) -> Option<KnownOutcome> {
        let (mut winners, mut decided, mut plies) = (Vec::new(), None, 0..MOST_PLIES);
        let choose = |game: &Game| {
            let ply = plies.next()?;
            let limits = self.effort.share_for_a_game(MOVE_SEARCH).times(0.5 + rng.f64());
            if ply < VARIED_PLIES {
                return self.any_of_the_best(game, rng);
            }
            let (line, mover) = (self.best(game, &[], limits)?, game.position().turn());
            winners.push(Evaluation::of(&line).decision().map(|wins| mover ^ !wins));
            let last = winners.last_chunk::<DECIDED_PLIES>();
            decided = last.filter(|last| last.iter().all(|it| *it == last[0])).and_then(|it| it[0]);
            decided.is_none().then_some(line.moves[0])
        };
        game.play_on(choose).ok()?;
        let winner = decided.or_else(|| game.outcome()?.winner());
        (!self.control.is_stopped()).then_some(KnownOutcome::from_winner(winner))
    }
}

impl Series {
    fn estimate(&self) -> Estimate {
        let games = [(1.0, self.wins), (0.5, self.draws), (0.0, self.losses)];
        let points = games.map(|(points, count)| vec![points; count as usize]).concat();
        Estimate::of(&points, points.len() as f64)
    }
}

/// So many changes get a glance in each round, and the best few of them an ordinary search.
const CHANGES_A_ROUND: usize = 48;
const FINALISTS: usize = 3;
/// A change must gain more than a search errs by.
const LEAST_GAIN: f64 = 3.0;

#[derive(Debug, Serialize)]
pub struct Counter {
    #[serde(serialize_with = "json::text")]
    pub variant: RuleSet,
    pub against: String,
    #[serde(serialize_with = "list_drops")]
    pub army: FixedSetup,
    /// One for each side that it was chosen for.
    pub colours: Vec<Meeting>,
}

impl AnalystPool {
    /// Looks for the army that does best with these sides, and tells the share of rounds done.
    pub fn counter(
        &mut self,
        variant: RuleSet,
        against: &FixedSetup,
        sides: &[Color],
        rounds: usize,
        rng: &mut Rng,
        mut on_progress: impl FnMut(f64),
    ) -> Option<Counter> {
        let (glance, search) = (self.effort.glances(2), self.effort.times(1.0));
        // The armies with their mean leads, the best last.
        let sorted = |pool: &mut Self, armies: Vec<FixedSetup>, limits: &Limits| {
            let mean_lead = |analyst: &mut Analyst, army: &FixedSetup| {
                let leads = sides.iter().map(|&side| {
                    let game = deploy(variant, side, army, against);
                    Some(analyst.worth(&game, side, limits.clone())?.lead())
                });
                Some(leads.sum::<Option<f64>>()? / sides.len() as f64)
            };
            let leads = pool.answer(&armies, mean_lead, |_| {});
            let mut sorted: Vec<_> = armies.into_iter().zip(leads).collect();
            sorted.sort_by(|one, other| one.1.total_cmp(&other.1));
            sorted
        };
        let answer = |analyst: &mut Analyst, &(side, seed): &(Color, u64)| {
            let game = analyst.spar(variant, !side, against, &mut Rng::with_seed(seed))?;
            Some(army_in(&game, side))
        };
        let mut starts = self.answer(&pairings(1, rng), answer, |_| {});
        // A game that a side lost for want of a drop has no whole army.
        starts.retain(|army| army.check(variant).is_ok());
        starts.push(against.clone());
        let (mut best, mut lead) = sorted(self, starts, &search).pop()?;
        for round in 1..=rounds {
            let changes = std::iter::repeat_with(|| changed(&best, rng));
            let legal = changes.filter(|army| army.check(variant).is_ok()).take(CHANGES_A_ROUND);
            let glanced = sorted(self, legal.collect(), &glance);
            let finalists = glanced.into_iter().rev().take(FINALISTS).map(|(army, _)| army);
            let rival = sorted(self, finalists.collect(), &search).pop()?;
            if rival.1 >= lead + LEAST_GAIN {
                (best, lead) = rival;
            }
            on_progress(round as f64 / rounds as f64);
        }
        let meet = |analyst: &mut Analyst, &side: &Color| {
            analyst.meeting(&deploy(variant, side, &best, against), side)
        };
        let colours = self.answer(sides, meet, |_| {});
        let against = against.name.clone();
        (colours.len() == sides.len()).then_some(Counter { variant, against, army: best, colours })
    }
}

/// The army with one man moved to any square, changing places with one that stands there.
fn changed(army: &FixedSetup, rng: &mut Rng) -> FixedSetup {
    let mut drops = army.drops.clone();
    let (moved, to) = (rng.usize(..drops.len()), Square::new(rng.u32(..64)));
    let from = drops[moved].1;
    if let Some(displaced) = drops.iter_mut().find(|(_, square)| *square == to) {
        displaced.1 = from;
    }
    drops[moved].1 = to;
    army_of(drops)
}

/// What a side dropped in a game.
fn army_in(game: &Game, side: Color) -> FixedSetup {
    let own = game.plies().filter(|(position, _)| position.turn() == side);
    army_of(own.map(|(_, drop)| as_whites(side, drop)).collect())
}

/// The army as White's, with any men that White has at the start.
fn alone(start: &Position, army: &FixedSetup) -> Board {
    let given = start.board().iter().filter(|(_, man)| man.color.is_white());
    given.chain(army.drops.iter().map(|&(role, to)| (to, role.of(Color::White)))).collect()
}

fn army_of(drops: Vec<(Role, Square)>) -> FixedSetup {
    FixedSetup { name: "counter".to_owned(), drops }
}

const MOST_POINTS: usize = 5;

#[derive(Debug, Serialize)]
pub struct Weaknesses {
    #[serde(serialize_with = "json::text")]
    pub variant: RuleSet,
    pub army: String,
    /// The army alone on the board, as White's.
    #[serde(skip)]
    pub board: Board,
    /// Its men that no other defends.
    #[serde(serialize_with = "json::squares")]
    pub undefended: Bitboard,
    /// The setups that the engine made against it.
    pub games: Vec<Meeting>,
    /// The costliest first. Each was marked as an error at least once.
    pub points: Vec<WeakPoint>,
}

#[derive(Debug, Serialize)]
pub struct WeakPoint {
    /// As White's.
    #[serde(flatten, serialize_with = "json::drop_or_move")]
    pub drop: Move,
    /// The games in which it was marked as an error.
    pub marked: usize,
    /// Points of winning chances a game.
    pub lost: f64,
    pub worst: Turn,
}

impl AnalystPool {
    /// Places against the army so many times with each colour, and tells the share that is done.
    pub fn weaknesses(
        &mut self,
        variant: RuleSet,
        army: &FixedSetup,
        pairs: usize,
        rng: &mut Rng,
        mut on_progress: impl FnMut(f64),
    ) -> Option<Weaknesses> {
        let spar = |analyst: &mut Analyst, &(side, seed): &(Color, u64)| {
            let game = analyst.spar(variant, side, army, &mut Rng::with_seed(seed))?;
            Some((analyst.meeting(&game, side)?, game))
        };
        let (games, setups): (Vec<Meeting>, Vec<Game>) =
            self.answer(&pairings(pairs, rng), spar, |_| {}).into_iter().unzip();
        let mut by_drop: BTreeMap<(Role, Square), Vec<Turn>> = BTreeMap::new();
        for (done, (meeting, setup)) in games.iter().zip(&setups).enumerate() {
            let tell = |turn: &Turn| {
                let share = turn.ply as f64 / setup.moves().len() as f64;
                on_progress((done as f64 + share) / games.len() as f64);
            };
            for turn in self.turns_of(meeting.side, setup, tell) {
                let man = as_whites(turn.side, turn.judgement.played.mv);
                by_drop.entry(man).or_default().push(turn);
            }
        }
        let point =
            |((role, to), turns)| WeakPoint::new(Move::Put { role, to }, turns, games.len());
        let mut points: Vec<_> = by_drop.into_iter().filter_map(point).collect();
        points.sort_by(|one, other| other.lost.total_cmp(&one.lost));
        points.truncate(MOST_POINTS);

        let board = alone(&Position::start(variant), army);
        let undefended = board.occupied() & !board.kings() & !attacked_by(&board, Color::White);
        let army = army.name.clone();
        let is_whole = games.len() == 2 * pairs;
        is_whole.then_some(Weaknesses { variant, army, board, undefended, games, points })
    }
}

impl WeakPoint {
    fn new(drop: Move, mut turns: Vec<Turn>, games: usize) -> Option<Self> {
        let cost = |turn: &Turn| turn.judgement.played.cost.chances;
        let lost = tenths(turns.iter().map(cost).sum::<f64>() / games as f64);
        turns.retain(|turn| turn.judgement.verdict.is_some());
        let marked = turns.len();
        let worst = turns.into_iter().max_by(|one, other| cost(one).total_cmp(&cost(other)))?;
        Some(Self { drop, marked, lost, worst })
    }
}
