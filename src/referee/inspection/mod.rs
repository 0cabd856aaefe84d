//! Tries a stranger's engine as a match would, and says what to mend.

mod generator;

use fastrand::Rng;
use shakmaty::{ByColor, CastlingMode, Color};
use tabiya_engine::{Control, Limits};
use tabiya_rules::notation::names::quoted;
use tabiya_rules::notation::{fen, parse_uci, uci};
use tabiya_rules::{Game, RuleSet, Variant};

use super::Error;
use super::adjudication::Adjudication;
use super::book::Openings;
use super::host::{Duties, Fault, HostedEngine, Program, Protocol, SELF, UciSession};
use super::limits::parse_time_control;
use super::placer::Habit;
use super::player::{Entrant, Placer};
use super::referee::{Ending, Terms};

/// The opponents' ways of placing. The engine meets each with both colours.
const HABITS: [Habit; 4] = [Habit::Random, Habit::Forward, Habit::KingFirst, Habit::KingLast];
const CLOCK: &str = "3+0.02";

#[derive(Debug)]
pub enum Finding {
    Passed(String),
    Skipped(String),
    /// What went wrong, and how to mend it.
    Failed(String),
}

pub struct Inspection<'a> {
    pub program: &'a Program,
    /// For each search that is not on a clock.
    pub limits: Limits,
    /// The one variant that it must play. Without it, those that it offers are tried.
    pub variant: Option<RuleSet>,
    pub stop: &'a Control,
}

impl Inspection<'_> {
    /// `report` hears each subject's finding as it is made.
    pub fn run(&self, mut report: impl FnMut(&str, &Finding)) -> Result<(), Error> {
        let mut check = |subject: &str, finding: Result<Finding, Error>| {
            let finding = match finding {
                Err(Error::Program { cause, .. }) => Finding::Failed(format!("it {cause}")),
                other => other?,
            };
            report(subject, &finding);
            Ok::<_, Error>(!matches!(finding, Finding::Failed(_)))
        };
        if !check("handshake", self.handshake())? {
            return Ok(());
        }
        let mut variants = Vec::new();
        check("variants", self.variants(&mut variants))?;
        let mut sound = None;
        for variant in variants {
            if check(&format!("{variant} games"), self.games(variant))? {
                sound = sound.or(Some(variant));
            }
            check(&format!("{variant} perft"), self.with_uci(variant, generator::check))?;
        }
        // A wrong drop is no fault of the clock's.
        let variant = sound.unwrap_or(Variant::Chess.into());
        check("clock", self.clock(variant))?;
        check("stop", self.with_uci(variant, try_stop)).map(drop)
    }

    fn handshake(&self) -> Result<Finding, Error> {
        let mut engine = HostedEngine::new(self.program, duties(Variant::Chess.into()), self.stop);
        let replies = match self.program.protocol {
            Protocol::Uci => "`uci` with `uciok` and `isready` with `readyok`",
            Protocol::XBoard => "`protover 2` with `feature done=1` and `ping` with `pong`",
        };
        match engine.connect() {
            Ok(()) => engine.try_options().map(|()| Finding::Passed(engine.name().to_owned())),
            Err(fault @ (Fault::Unfit(_) | Fault::Interrupted)) => Err(self.program.error(fault)),
            Err(fault) => Ok(Finding::Failed(format!(
                "it {fault}\nAnswer {replies}, and flush each line. stderr=FILE keeps its errors."
            ))),
        }
    }

    fn variants(&self, offered: &mut Vec<RuleSet>) -> Result<Finding, Error> {
        let usual = || RuleSet::built_in().filter(RuleSet::has_drops).collect();
        let mut lacking = Vec::new();
        for variant in self.variant.map_or_else(usual, |only| vec![only]) {
            match HostedEngine::new(self.program, duties(variant), self.stop).start() {
                Ok(()) => offered.push(variant),
                Err(Error::Program { cause, .. }) => lacking.push((variant, cause)),
                Err(error) => return Err(error),
            }
        }
        let listed = |variants: Vec<String>| variants.join(", ");
        let known = listed(offered.iter().map(RuleSet::to_string).collect());
        let unknown = listed(lacking.iter().map(|(variant, _)| variant.to_string()).collect());
        let place = match self.program.protocol {
            Protocol::Uci => "as a `var` of a combo option UCI_Variant",
            Protocol::XBoard => "in `feature variants=`",
        };
        Ok(match lacking.first() {
            None => Finding::Passed(known),
            Some(_) if !offered.is_empty() => Finding::Passed(format!("{known}; not {unknown}")),
            Some((_, cause)) => Finding::Failed(format!(
                "it {cause}\nTo place for itself, it must list the variant {place}."
            )),
        })
    }

    /// All the drops and the first moves of play, from the start and from a FEN.
    fn games(&self, variant: RuleSet) -> Result<Finding, Error> {
        let games = HABITS.into_iter().flat_map(|habit| Color::ALL.map(|it| (habit.clone(), it)));
        for (number, (habit, color)) in (0..).zip(games) {
            let from_fen = number % 3 == 2;
            let trial =
                Trial { variant, habit, color, limits: self.limits.clone(), from_fen, moves: 3 };
            if let Some(failure) = self.play(trial, number)? {
                return Ok(failure);
            }
        }
        Ok(Finding::Passed(format!("{} games with no illegal drop or move", 2 * HABITS.len())))
    }

    fn clock(&self, variant: RuleSet) -> Result<Finding, Error> {
        let limits = Limits { clock: parse_time_control(CLOCK), ..Limits::default() };
        let (habit, color) = (Habit::Random, Color::Black);
        let trial = Trial { variant, habit, color, limits, from_fen: false, moves: 20 };
        let in_time = || Finding::Passed(format!("in time through a game of {variant} at {CLOCK}"));
        Ok(self.play(trial, 0)?.unwrap_or_else(in_time))
    }

    /// Plays one game, and gives the engine's fault in it, if there is one.
    fn play(&self, trial: Trial, seed: u64) -> Result<Option<Finding>, Error> {
        let Trial { variant, habit, color, limits, from_fen, moves } = trial;
        let stranger = Entrant { engine: Some(self.program.clone()), limits, ..Entrant::default() };
        let opponent = Entrant {
            engine: Some(Program { command: SELF.to_owned(), ..Program::default() }),
            placer: Some(Placer::Habit(habit)),
            limits: Limits::nodes(1),
            ..Entrant::default()
        };
        let openings = Openings::new(variant, CastlingMode::Standard, if from_fen { 6 } else { 0 });
        let rules = Adjudication { max_moves: Some(moves), ..Adjudication::default() };
        let terms =
            Terms { openings: &openings, judge: None, play_phase: Some(&rules), stop: self.stop };

        let mut rng = Rng::with_seed(seed);
        let start = openings.start(0, ByColor::default(), &mut rng).position().clone();
        let seats = ByColor::new_with(|side| usize::from(side != color));
        let mut referee = terms.referee(&[&stranger, &opponent]);
        let played = referee.play(Game::from_position(variant, start), seats, &mut rng, |_| {})?;
        let Ending::Forfeit(culprit, fault) = played.ending else { return Ok(None) };
        let advice = match fault {
            Fault::Resignation => return Ok(None),
            _ if culprit != color => return Err(Error::Run(format!("the opponent {fault}"))),
            Fault::Overstep if stranger.limits.clock.is_some() => {
                "One clock runs through the drops and the play: keep time for both, and a margin."
            }
            Fault::Overstep => "Answer within the time that each search is given.",
            Fault::Illegal(_) | Fault::Dispute(_) => {
                "docs/rules.md has the rules and the notation."
            }
            _ => "stderr=FILE keeps its errors, and RUST_LOG=debug shows the dialogue.",
        };
        Ok(Some(Finding::Failed(format!("it {fault}\n{}\n{advice}", whereabouts(&played.game)))))
    }

    fn with_uci(
        &self,
        variant: RuleSet,
        probe: fn(&mut UciSession, RuleSet) -> Result<Finding, Fault>,
    ) -> Result<Finding, Error> {
        if self.program.protocol != Protocol::Uci {
            return Ok(Finding::Skipped("only UCI has the command".to_owned()));
        }
        let session = UciSession::start(self.program, duties(variant), self.stop);
        let finding = session.and_then(|mut session| probe(&mut session, variant));
        finding.map_err(|fault| self.program.error(fault))
    }
}

/// A game against Tabiya at its weakest.
struct Trial {
    variant: RuleSet,
    habit: Habit,
    /// The engine's.
    color: Color,
    limits: Limits,
    from_fen: bool,
    /// Of play.
    moves: u32,
}

fn duties(variant: RuleSet) -> Duties {
    Duties { places: variant.has_drops().then_some(variant), plays_chess960: false }
}

fn try_stop(session: &mut UciSession, variant: RuleSet) -> Result<Finding, Fault> {
    let game = Game::new(variant);
    let best = session.interrupt(&game)?;
    Ok(match parse_uci(game.position(), &best) {
        Ok(_) => Finding::Passed("it listens while it searches".to_owned()),
        Err(cause) => Finding::Failed(format!("it answers `stop` with {}: {cause}", quoted(&best))),
    })
}

/// How to get to a game's last position again.
fn whereabouts(game: &Game) -> String {
    let moves = game.moves().iter().map(|&mv| uci(mv, CastlingMode::Standard));
    let moves = moves.fold(String::new(), |list, mv| list + " " + &mv);
    let way = if moves.is_empty() { moves } else { format!("\nAfter{moves}") };
    format!("In {}{way}", fen(game.position()))
}
