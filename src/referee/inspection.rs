//! Tries a stranger's engine as a match would, and says what to mend.

use fastrand::Rng;
use shakmaty::{ByColor, CastlingMode, Color, File, Move, Role, Square};
use tabiya_engine::{Control, Limits};
use tabiya_rules::notation::names::quoted;
use tabiya_rules::notation::{fen, parse_uci, uci};
use tabiya_rules::{Game, RuleSet, Variant, perft};

use super::Error;
use super::adjudication::Adjudication;
use super::book::Openings;
use super::host::{Duties, Fault, HostedEngine, Program, Protocol, SELF, UciSession};
use super::limits::parse_time_control;
use super::placer::Habit;
use super::player::{Entrant, Placer};
use super::referee::{Ending, Terms};
use super::run::pick;

/// The opponents' ways of placing. The engine meets each with both colours.
const HABITS: [Habit; 4] = [Habit::Random, Habit::Forward, Habit::KingFirst, Habit::KingLast];
const CLOCK: &str = "3+0.02";
const PERFT_GAMES: u64 = 20;
/// Enough for each side to show its castling rights.
const PLIES_OF_PLAY: usize = 6;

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
            check(&format!("{variant} perft"), self.with_uci(variant, compare_perft))?;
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

/// Compares its `go perft` with the rules.
fn compare_perft(session: &mut UciSession, variant: RuleSet) -> Result<Finding, Fault> {
    if variant.has_drops() && !session.knows_the_rules() {
        return Ok(Finding::Skipped("it is told the legal drops".to_owned()));
    }
    let mut positions = 0;
    for seed in 0..PERFT_GAMES {
        let (mut game, mut rng) = (Game::new(variant), Rng::with_seed(seed));
        let drops = game.position().setup().map_or(0, tabiya_rules::Setup::drops_left);
        while game.moves().len() < drops + PLIES_OF_PLAY && game.outcome().is_none() {
            let is_deep = seed == 0 && game.moves().len().is_multiple_of(10);
            for depth in 1..=1 + u32::from(is_deep) {
                let difference = match session.perft(&game, depth)? {
                    Some((moves, total)) => difference(&game, depth, &moves, total),
                    None if positions > 0 => Some("it stops answering `go perft`".to_owned()),
                    None => return Ok(Finding::Skipped("it has no `go perft`".to_owned())),
                };
                if let Some(difference) = difference {
                    return Ok(Finding::Failed(format!("{difference}\n{}", whereabouts(&game))));
                }
            }
            positions += 1;
            let mv = next_move(&game, seed % 2 == 1, &mut rng);
            game.play(mv).expect("it is one of the legal moves");
        }
    }
    Ok(Finding::Passed(format!("the same drops and moves in {positions} positions")))
}

/// Random setups hardly ever allow castling, so some are steered there.
fn next_move(game: &Game, aims_to_castle: bool, rng: &mut Rng) -> Move {
    let position = game.position();
    let home = |file| Square::from_coords(file, position.turn().backrank());
    let corners = game.rules().drops().castling.rook_files().map(|files| files.map(home));
    let is_in_the_way = |square| square == home(File::F) || square == home(File::G);
    let appeal = |mv: Move| match (mv.role(), mv.from()) {
        (Role::King, None) if mv.to() == home(File::E) => 4,
        (Role::Rook, None) if corners.is_some_and(|it| it.contains(&mv.to())) => 3,
        // Where the first rank is full, knights are the quickest to make way.
        (Role::Knight, None) if is_in_the_way(mv.to()) => 2,
        (Role::Knight, Some(from)) if is_in_the_way(from) => 2,
        _ => u8::from(!is_in_the_way(mv.to())),
    };
    let mut moves = position.legal_moves();
    let best = moves.iter().copied().map(appeal).max();
    moves.retain(|mv| !aims_to_castle || Some(appeal(*mv)) == best);
    pick(&moves, rng).expect("the game is not over")
}

fn difference(game: &Game, depth: u32, listed: &[String], total: u64) -> Option<String> {
    let position = game.position();
    let mut missing = position.legal_moves();
    for name in listed {
        match parse_uci(position, name) {
            Ok(found) => missing.retain(|mv| *mv != found),
            Err(cause) => {
                return Some(format!("it allows {}: {cause} ({})", quoted(name), cause.code()));
            }
        }
    }
    if let Some(&mv) = missing.first().filter(|_| !listed.is_empty()) {
        return Some(format!("it leaves out {}, which is legal", uci(mv, CastlingMode::Standard)));
    }
    let expected = perft(position, depth);
    (total != expected).then(|| format!("its perft {depth} is {total}, and must be {expected}"))
}
