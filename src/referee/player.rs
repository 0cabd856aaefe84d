//! A contestant: an engine, and whatever makes its drops.

use fastrand::Rng;
use shakmaty::{KnownOutcome, Move};
use tabiya_engine::{Control, Limits};
use tabiya_files::LoadedRules;
use tabiya_rules::notation::names::quoted;
use tabiya_rules::notation::parse_uci;
use tabiya_rules::{FixedSetup, Game, Position};

use super::Error;
use super::book::Openings;
use super::host::{Answer, Duties, Fault, HostedEngine, Program};
use super::limits::Allowance;
use super::placer::Habit;

/// What makes the drops in an engine's stead.
#[derive(Clone, Debug)]
pub enum Placer {
    Habit(Habit),
    Program(Box<Program>),
}

/// A contestant as the user describes it.
#[derive(Clone, Debug, Default)]
pub struct Entrant {
    pub name: Option<String>,
    /// Not needed by a placer whose games end with the drops.
    pub engine: Option<Program>,
    pub placer: Option<Placer>,
    pub limits: Limits,
    /// If set, these limit the drops, which then leave the clock alone.
    pub drop_limits: Limits,
}

impl Entrant {
    /// The checksum of the rule file's own network, if a program makes its drops.
    pub(crate) fn learned_network(&self) -> Option<u32> {
        let program = match &self.placer {
            Some(Placer::Program(placer)) => placer,
            Some(Placer::Habit(_)) => return None,
            None => self.engine.as_ref()?,
        };
        program.rule_file.as_ref()?.checksum
    }

    /// Lets its programs load the game from its rule file.
    pub fn set_rule_file(&mut self, game: &LoadedRules) {
        if let Some(Placer::Program(placer)) = &mut self.placer {
            placer.rule_file = Some(game.clone());
        }
        self.engine.iter_mut().for_each(|engine| engine.rule_file = Some(game.clone()));
    }

    pub(super) fn limits_in(&self, position: &Position) -> &Limits {
        let is_apart = position.is_drop_phase() && self.drop_limits.is_bounded();
        if is_apart { &self.drop_limits } else { &self.limits }
    }

    pub(super) fn army(&self) -> Option<&FixedSetup> {
        match &self.placer {
            Some(Placer::Habit(Habit::Fixed(army))) => Some(army),
            _ => None,
        }
    }
}

/// An engine that scores finished setups.
#[derive(Debug)]
pub struct Judge {
    pub program: Program,
    pub limits: Limits,
}

/// A legal drop or move, and how it was found.
pub(super) enum Choice {
    Searched(Move, Answer),
    Habitual(Move),
    /// A random drop, for a program whose looser rules left it none of the legal ones.
    Substituted(Move),
}

/// A contestant with those of its programs that the games will need.
pub(super) struct Player<'a> {
    pub entrant: &'a Entrant,
    habit: Option<&'a Habit>,
    placer: Option<HostedEngine<'a>>,
    engine: Option<HostedEngine<'a>>,
    rng: Rng,
}

impl<'a> Player<'a> {
    pub(super) fn new(
        entrant: &'a Entrant,
        openings: &Openings,
        plays_on: bool,
        stop: &'a Control,
    ) -> Self {
        let places = openings.have_drops().then(|| openings.rules());
        let (mut habit, mut placer) = (None, None);
        match entrant.placer.as_ref().filter(|_| places.is_some()) {
            Some(Placer::Habit(own)) => habit = Some(own),
            Some(Placer::Program(program)) => {
                let duties = Duties { places, plays_chess960: false };
                placer = Some(HostedEngine::new(program, duties, stop));
            }
            None => {}
        }
        let has_placer = habit.is_some() || placer.is_some();
        let duties = Duties {
            places: places.filter(|_| !has_placer),
            plays_chess960: plays_on && openings.need_chess960(),
        };
        let program = entrant.engine.as_ref().filter(|_| plays_on || !has_placer);
        let engine = program.map(|program| HostedEngine::new(program, duties, stop));
        Self { entrant, habit, placer, engine, rng: Rng::with_seed(0) }
    }

    /// Unless the user named it, it takes the names that its running programs give.
    pub(super) fn name(&self) -> String {
        let programs = self.placer.iter().chain(&self.engine).map(HostedEngine::name);
        let names: Vec<&str> = self.habit.map(Habit::name).into_iter().chain(programs).collect();
        self.entrant.name.clone().unwrap_or_else(|| names.join(" + "))
    }

    pub(super) fn programs(&mut self) -> impl Iterator<Item = &mut HostedEngine<'a>> {
        self.placer.iter_mut().chain(&mut self.engine)
    }

    /// Starts whatever is not running.
    pub(super) fn start(&mut self) -> Result<(), Error> {
        self.programs().try_for_each(HostedEngine::start)
    }

    pub(super) fn new_game(&mut self, game: &Game, seed: u64) -> Result<(), Fault> {
        self.rng.seed(seed);
        self.programs().try_for_each(|program| program.new_game(game, seed))
    }

    pub(super) fn choose(&mut self, game: &Game, allowance: &Allowance) -> Result<Choice, Fault> {
        let position = game.position();
        if let Some(habit) = self.habit.filter(|_| position.is_drop_phase()) {
            return Ok(Choice::Habitual(habitual(habit, game, &mut self.rng)));
        }
        let placer = self.placer.as_mut().filter(|_| position.is_drop_phase());
        let program = placer.or(self.engine.as_mut()).expect("whoever has to move has an engine");
        let answer = program.search(game, allowance)?;
        match parse_uci(position, &answer.best) {
            Ok(mv) => Ok(Choice::Searched(mv, answer)),
            Err(_) if answer.is_stumped => {
                Ok(Choice::Substituted(habitual(&Habit::Random, game, &mut self.rng)))
            }
            Err(cause) => Err(Fault::Illegal(format!("{} ({cause})", quoted(&answer.best)))),
        }
    }

    /// Lets the engine think on the opponent's time, if it does that and made the last move itself.
    pub(super) fn ponder(&mut self, game: &Game, answer: &Answer, allowance: &Allowance) {
        let position = game.position();
        // If the reply is the last drop, the next search may have other limits than this phase's.
        if position.setup().is_none_or(|setup| setup.drops_left() > 1)
            && position.turn() != allowance.mover
            && let Some((engine, reply)) = self.engine.as_mut().zip(answer.ponder.as_ref())
            && let Ok(reply) = parse_uci(position, reply)
            && position.after(reply).turn() == allowance.mover
        {
            engine.ponder(game, reply, allowance);
        }
    }

    pub(super) fn end_game(&mut self, result: Option<KnownOutcome>) {
        self.programs().for_each(|program| program.end_game(result));
    }
}

fn habitual(habit: &Habit, game: &Game, rng: &mut Rng) -> Move {
    habit.choose(game, rng).expect("a game goes on only while there is a legal drop")
}
