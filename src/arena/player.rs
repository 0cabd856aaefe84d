//! A contestant: an engine, and whatever makes its drops.

use fastrand::Rng;
use shakmaty::Move;

use super::Error;
use super::book::Openings;
use super::host::{Answer, Duties, Fault, HostedEngine, Program};
use super::limits::{Allowance, Limits};
use super::placer::Habit;
use super::run::Stop;
use crate::notation::names::quoted;
use crate::notation::parse_uci;
use crate::rules::{Game, Position};

/// What makes the drops in an engine's stead.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Placer<P = Program> {
    Habit(Habit),
    Program(P),
}

/// A contestant as the user describes it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Entrant {
    pub name: Option<String>,
    /// Not needed by a placer whose games end with the drops.
    pub engine: Option<Program>,
    pub placer: Option<Placer>,
    pub limits: Limits,
    /// If set, these limit the drops, which then leave the clock alone.
    pub drop_limits: Limits,
}

impl Entrant {
    pub(super) fn limits_in(&self, position: &Position) -> Limits {
        let is_apart = position.is_drop_phase() && self.drop_limits.is_set();
        if is_apart { self.drop_limits } else { self.limits }
    }
}

/// A legal drop or move, and how it was found.
pub(super) enum Choice {
    Searched(Move, Answer),
    Habitual(Move),
    /// A random drop, for a program whose looser rules left it none of the legal ones.
    Substituted(Move),
}

/// A contestant at a table, its programs running.
pub(super) struct Player<'a> {
    pub entrant: &'a Entrant,
    pub name: String,
    engine: Option<HostedEngine>,
    placer: Option<Placer<HostedEngine>>,
    rng: Rng,
}

impl<'a> Player<'a> {
    /// Starts those of its programs that the games will need.
    pub(super) fn start(
        entrant: &'a Entrant,
        openings: &Openings,
        plays_on: bool,
        stop: &Stop,
    ) -> Result<Self, Error> {
        let drops_in = openings.have_drops().then(|| openings.variant());
        let placer = match entrant.placer.as_ref().filter(|_| drops_in.is_some()) {
            None => None,
            Some(Placer::Habit(habit)) => Some(Placer::Habit(habit.clone())),
            Some(Placer::Program(program)) => {
                let duties = Duties { places: drops_in, plays_chess960: false };
                Some(Placer::Program(HostedEngine::start(program, duties, stop)?))
            }
        };
        let duties = Duties {
            places: drops_in.filter(|_| placer.is_none()),
            plays_chess960: plays_on && openings.need_chess960(),
        };
        let program = entrant.engine.as_ref().filter(|_| plays_on || placer.is_none());
        let engine = program.map(|it| HostedEngine::start(it, duties, stop)).transpose()?;

        let placer_name = placer.as_ref().map(|placer| match placer {
            Placer::Habit(habit) => habit.name(),
            Placer::Program(program) => program.name(),
        });
        let names: Vec<&str> =
            placer_name.into_iter().chain(engine.iter().map(HostedEngine::name)).collect();
        let name = entrant.name.clone().unwrap_or_else(|| names.join(" + "));
        Ok(Self { entrant, name, engine, placer, rng: Rng::with_seed(0) })
    }

    fn programs(&mut self) -> impl Iterator<Item = &mut HostedEngine> {
        let placer = match &mut self.placer {
            Some(Placer::Program(program)) => Some(program),
            _ => None,
        };
        placer.into_iter().chain(&mut self.engine)
    }

    /// Starts again whatever the last game ended.
    pub(super) fn revive(&mut self) -> Result<(), Error> {
        self.programs().try_for_each(HostedEngine::revive)
    }

    pub(super) fn new_game(&mut self, seed: u64) -> Result<(), Fault> {
        self.rng.seed(seed);
        self.programs().try_for_each(|program| program.new_game(seed))
    }

    pub(super) fn choose(&mut self, game: &Game, allowance: &Allowance) -> Result<Choice, Fault> {
        let position = game.position();
        let program = match self.placer.as_mut().filter(|_| position.is_drop_phase()) {
            Some(Placer::Habit(habit)) => {
                return Ok(Choice::Habitual(habitual(habit, game, &mut self.rng)));
            }
            Some(Placer::Program(program)) => program,
            None => self.engine.as_mut().expect("an entrant that has to move has an engine"),
        };
        let answer = program.search(game, allowance)?;
        match parse_uci(position, &answer.best) {
            Ok(mv) => Ok(Choice::Searched(mv, answer)),
            Err(_) if program.is_stumped(game, &answer) => {
                Ok(Choice::Substituted(habitual(&Habit::Random, game, &mut self.rng)))
            }
            Err(cause) => Err(Fault::Illegal(format!("{} ({cause})", quoted(&answer.best)))),
        }
    }

    /// Lets the engine think on the opponent's time, if it does that and made the last move itself.
    pub(super) fn ponder(&mut self, game: &Game, reply: &str, allowance: &Allowance) {
        if let (Some(engine), Ok(reply)) = (&mut self.engine, parse_uci(game.position(), reply)) {
            engine.ponder(game, reply, allowance);
        }
    }

    pub(super) fn end_game(&mut self) {
        self.programs().for_each(HostedEngine::end_game);
    }

    pub(super) fn kill(&mut self) {
        self.programs().for_each(HostedEngine::kill);
    }
}

fn habitual(habit: &Habit, game: &Game, rng: &mut Rng) -> Move {
    habit.choose(game, rng).expect("a game goes on only while there is a legal drop")
}
