//! A UCI program kept fit to play: started, told the rules, and started again after a fault.

use std::time::Duration;

use shakmaty::{Color, Move};

use super::process::Process;
use super::uci::Uci;
use super::view::{Fluency, View};
use super::{Answer, Fault, Program};
use crate::arena::Error;
use crate::arena::limits::Allowance;
use crate::arena::run::Stop;
use crate::notation::names::quoted;
use crate::rules::{Game, Variant};

const VARIANT: &str = "UCI_Variant";
const CHESS960: &str = "UCI_Chess960";
const SEED: &str = "Seed";
/// Fairy-Stockfish's option for rules that it was not built with.
const VARIANT_PATH: &str = "VariantPath";

/// What a program must be able to do.
#[derive(Clone, Copy, Debug)]
pub(in crate::arena) struct Duties {
    /// The variant that it makes drops in, if it makes any.
    pub places: Option<Variant>,
    pub plays_chess960: bool,
}

/// A program in one seat of one table.
pub(in crate::arena) struct HostedEngine {
    program: Program,
    duties: Duties,
    stop: Stop,
    /// `None` from a fault until the next game.
    uci: Option<Uci>,
    fluency: Fluency,
    /// The `position` command of the search that runs on the opponent's time.
    pondering: Option<String>,
}

impl HostedEngine {
    /// Starts a program, and checks that it is up to its duties.
    pub(in crate::arena) fn start(
        program: &Program,
        duties: Duties,
        stop: &Stop,
    ) -> Result<Self, Error> {
        let (program, stop) = (program.clone(), stop.clone());
        let mut engine =
            Self { program, duties, stop, uci: None, fluency: Fluency::Chess, pondering: None };
        engine.revive()?;
        Ok(engine)
    }

    pub(in crate::arena) fn name(&self) -> &str {
        self.uci.as_ref().and_then(|uci| uci.name.as_deref()).unwrap_or(&self.program.command)
    }

    /// Whether its own idea of the drop rules left it none of the legal drops.
    pub(in crate::arena) fn is_stumped(&self, game: &Game, answer: &Answer) -> bool {
        matches!(self.fluency, Fluency::Approximate(_))
            && game.position().is_drop_phase()
            && answer.best == "(none)"
    }

    /// Starts the program unless it is running.
    pub(in crate::arena) fn revive(&mut self) -> Result<(), Error> {
        if self.uci.is_some() {
            return Ok(());
        }
        let process = Process::spawn(&self.program, &self.stop)
            .map_err(|error| self.error(format!("cannot be started: {error}")))?;
        let mut uci = Uci::new(process, &self.program);
        uci.identify().map_err(|fault| self.fatal(&fault))?;
        let is_native = self.duties.places.is_some_and(|it| uci.offers(VARIANT, &it.to_string()));
        self.configure(&mut uci)?;
        self.fluency = match self.duties.places {
            None => Fluency::Chess,
            Some(_) if is_native => Fluency::Native,
            Some(variant) => Fluency::Approximate(self.loaded_variant(&mut uci, variant)?),
        };
        uci.await_ready().map_err(|fault| self.fatal(&fault))?;
        self.uci = Some(uci);
        Ok(())
    }

    fn configure(&self, uci: &mut Uci) -> Result<(), Error> {
        if self.duties.plays_chess960 && !uci.has_option(CHESS960) {
            return Err(self.error(format!("has no option {CHESS960}, which this castling needs")));
        }
        if self.program.ponders {
            uci.set_option("Ponder", "true");
        }
        for (name, value) in &self.program.options {
            if !uci.has_option(name) {
                return Err(self.error(format!("has no option {}", quoted(name))));
            }
            uci.set_option(name, value);
        }
        Ok(())
    }

    /// The variant with these drops that the program has learnt from its options.
    fn loaded_variant(&self, uci: &mut Uci, variant: Variant) -> Result<Variant, Error> {
        uci.identify().map_err(|fault| self.fatal(&fault))?;
        let same_drops = if variant == Variant::EquinoxG1 { Variant::Equinox } else { variant };
        let mut candidates = [variant, same_drops].into_iter();
        candidates.find(|known| uci.offers(VARIANT, &known.to_string())).ok_or_else(|| {
            let advice = if uci.has_option(VARIANT_PATH) {
                "set its option VariantPath to scripts/fairy-variants.ini"
            } else {
                "let another program place for it, as with placer=self"
            };
            self.error(format!("cannot make drops in {variant}: {advice}"))
        })
    }

    /// Ends the run over something that the program did.
    pub(in crate::arena) fn error(&self, cause: String) -> Error {
        Error::Program { command: self.program.command.clone(), cause }
    }

    /// Ends the run over a fault that no game can be forfeited for.
    pub(in crate::arena) fn fatal(&self, fault: &Fault) -> Error {
        match fault {
            Fault::Interrupted => Error::Interrupted,
            _ => self.error(format!("does not work as a UCI engine: it {fault}")),
        }
    }

    /// Clears what it remembers. A program with a `Seed` that the user left alone gets this one.
    pub(in crate::arena) fn new_game(&mut self, seed: u64) -> Result<(), Fault> {
        let is_seeded =
            self.program.options.iter().any(|(name, _)| name.eq_ignore_ascii_case(SEED));
        let uci = self.uci.as_mut().ok_or(Fault::Crash)?;
        if !is_seeded {
            // Within a spin option's range, and never the zero that asks for a fresh seed.
            uci.set_option(SEED, &(seed % i32::MAX as u64 + 1).to_string());
        }
        uci.send("ucinewgame");
        uci.await_ready()
    }

    /// Searches the game's last position. Changes of variant happen off the clock.
    pub(in crate::arena) fn search(
        &mut self,
        game: &Game,
        allowance: &Allowance,
    ) -> Result<Answer, Fault> {
        let view = View::of(game, self.fluency);
        let time = allowance.time(self.program.time_margin);
        let mut spent = Duration::ZERO;
        let command = if self.pondering.take_if(|pondered| *pondered == view.position).is_some() {
            "ponderhit".to_owned()
        } else {
            spent = self.stop_pondering(time)?;
            self.adopt_rules(&view)?;
            view.search(allowance)
        };
        let uci = self.uci.as_ref().ok_or(Fault::Crash)?;
        let ask = |command, spent| {
            let answer = uci.ask(command, time.map(|time| time.saturating_sub(spent)))?;
            Ok(Answer { elapsed: spent + answer.elapsed, ..answer })
        };
        let mut answer = ask(command, spent)?;
        if self.is_stumped(game, &answer) {
            // Its rules take an attack on the king that no drop can parry for mate.
            answer = ask(view.without_king(game.position()).search(allowance), answer.elapsed)?;
        }
        if self.program.scores_for_white && allowance.mover == Color::Black {
            answer.evaluation = answer.evaluation.map(|evaluation| -evaluation);
        }
        Ok(answer)
    }

    fn adopt_rules(&mut self, view: &View) -> Result<(), Fault> {
        let uci = self.uci.as_mut().ok_or(Fault::Crash)?;
        let variant = view.variant.to_string();
        let changes = [
            uci.offers(VARIANT, &variant) && uci.change_option(VARIANT, &variant),
            uci.change_option(CHESS960, &view.castling.is_chess960().to_string()),
        ];
        if changes.contains(&true) { uci.await_ready() } else { Ok(()) }
    }

    /// Lets a program that ponders think about the reply that it expects.
    pub(in crate::arena) fn ponder(&mut self, game: &Game, reply: Move, allowance: &Allowance) {
        let Some(uci) = self.uci.as_ref().filter(|_| self.program.ponders) else { return };
        // Other programs change their rules after the drops, which no running search survives.
        if game.moves().last().is_some_and(|mv| mv.is_put()) && self.fluency != Fluency::Native {
            return;
        }
        let mut expected = game.clone();
        if expected.play(reply).is_ok() && expected.outcome().is_none() {
            let position = View::of(&expected, self.fluency).position;
            uci.send(format!("{position}\ngo ponder{allowance}"));
            self.pondering = Some(position);
        }
    }

    /// Gives the time that it took.
    fn stop_pondering(&mut self, time: Option<Duration>) -> Result<Duration, Fault> {
        match (self.pondering.take(), &self.uci) {
            (Some(_), Some(uci)) => Ok(uci.ask("stop".to_owned(), time)?.elapsed),
            _ => Ok(Duration::ZERO),
        }
    }

    /// Leaves the program idle, or gone if the next game is to start it afresh.
    pub(in crate::arena) fn end_game(&mut self) {
        const PATIENCE: Duration = Duration::from_secs(5);
        if self.stop_pondering(Some(PATIENCE)).is_err() {
            self.kill();
        } else if let Some(uci) = self.uci.take_if(|_| self.program.restarts_each_game) {
            uci.quit();
        }
    }

    pub(in crate::arena) fn kill(&mut self) {
        (self.uci, self.pondering) = (None, None);
    }
}

impl Drop for HostedEngine {
    fn drop(&mut self) {
        if let Some(uci) = self.uci.take() {
            uci.quit();
        }
    }
}
