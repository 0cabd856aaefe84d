//! Whole games with a UCI program.

use std::time::Duration;

use shakmaty::{KnownOutcome, Move};
use tabiya_engine::Control;
use tabiya_files::rule_file;
use tabiya_rules::notation::names::one_word;
use tabiya_rules::{Game, RuleSet, Variant};

use super::Uci;
use super::view::{Fluency, View};
use crate::host::{Answer, Duties, Fault, Process, Program, Session};
use crate::limits::Allowance;

const VARIANT: &str = "UCI_Variant";
const CHESS960: &str = "UCI_Chess960";
/// Fairy-Stockfish's option for rules that it was not built with.
const VARIANT_PATH: &str = "VariantPath";

pub(crate) struct UciSession {
    pub(super) uci: Uci,
    pub(super) fluency: Fluency,
    /// The `position` command of the search that runs on the opponent's time.
    pondering: Option<String>,
}

impl UciSession {
    pub fn start(program: &Program, duties: Duties, stop: &Control) -> Result<Self, Fault> {
        let mut uci = Uci::greet(program, stop)?;
        if duties.plays_chess960 && !uci.options.has(CHESS960) {
            let lack = format!("has no option {CHESS960}, which this castling needs");
            return Err(Fault::Unfit(lack));
        }
        let is_offered =
            |uci: &Uci| duties.places.is_some_and(|it| uci.options.offers(VARIANT, &one_word(&it)));
        let mut knows_the_rules = is_offered(&uci);
        // Unless it is told, Tabiya does not trust its host to keep these rights.
        uci.change_option("Castling After Drops", "true");
        uci.configure(program)?;
        if uci.options.has(rule_file::OPTION) && duties.places.is_some_and(|it| !it.is_built_in()) {
            if let Some(path) = duties.rule_file_for(program)? {
                uci.send(uci.options.command(rule_file::OPTION, &path)?);
            }
            uci.identify()?;
            knows_the_rules = is_offered(&uci);
        }
        let fluency = match duties.places {
            None => Fluency::Chess,
            Some(_) if knows_the_rules && program.gets_legal_drops != Some(true) => Fluency::Native,
            Some(variant) => looser_fluency(&mut uci, variant, program.gets_legal_drops)?,
        };
        Ok(Self { uci, fluency, pondering: None })
    }

    /// Says whether the rules changed, after which the program must hear of a new game.
    pub(super) fn adopt_rules(&mut self, view: &View) -> bool {
        let variant = one_word(&view.variant);
        let changes = [
            self.uci.options.offers(VARIANT, &variant) && self.uci.change_option(VARIANT, &variant),
            self.uci.change_option(CHESS960, &view.castling.is_chess960().to_string()),
        ];
        changes.contains(&true)
    }

    /// Gives the time that it took.
    fn stop_pondering(&mut self, time: Option<Duration>) -> Result<Duration, Fault> {
        match self.pondering.take() {
            Some(_) => Ok(self.uci.search("stop".to_owned(), time, |_| {})?.elapsed),
            None => Ok(Duration::ZERO),
        }
    }
}

/// For a program that learns the variant from its options, or that is to be told the legal drops.
fn looser_fluency(
    uci: &mut Uci,
    variant: RuleSet,
    gets_legal_drops: Option<bool>,
) -> Result<Fluency, Fault> {
    uci.identify()?;
    let stand_in = match variant.base() {
        _ if !variant.is_built_in() && gets_legal_drops != Some(true) => variant,
        Variant::EquinoxG1 => Variant::Equinox.into(),
        base => base.into(),
    };
    let known =
        [variant, stand_in].into_iter().find(|it| uci.options.offers(VARIANT, &one_word(it)));
    let advice = match (known, gets_legal_drops) {
        (_, Some(true)) | (Some(_), None) => {
            return Ok(Fluency::Approximate(known.unwrap_or(variant)));
        }
        _ if known == Some(variant) => return Ok(Fluency::Native),
        _ if uci.options.has(VARIANT_PATH) && variant.is_built_in() => {
            "set its option VariantPath to scripts/fairy-variants.ini"
        }
        _ => {
            "give it the key searchmoves if it can choose among drops or, in a match, let another program place for it, as with placer=self"
        }
    };
    Err(Fault::Unfit(format!("cannot make drops in {variant}: {advice}")))
}

impl Session for UciSession {
    fn name(&self) -> Option<&str> {
        self.uci.name.as_deref()
    }

    fn new_game(&mut self, game: &Game, seed: Option<u64>) -> Result<(), Fault> {
        if let Some(command) = seed.and_then(|seed| self.uci.options.seed_command(seed)) {
            self.uci.send(command);
        }
        self.adopt_rules(&View::of(game, self.fluency));
        self.uci.new_game()
    }

    fn search(&mut self, game: &Game, allowance: &Allowance) -> Result<Answer, Fault> {
        let view = View::of(game, self.fluency);
        let time = allowance.time(self.uci.process.program.time_margin);
        let mut spent = Duration::ZERO;
        let command = if self.pondering.take_if(|pondered| *pondered == view.position).is_some() {
            "ponderhit".to_owned()
        } else {
            spent = self.stop_pondering(time)?;
            if self.adopt_rules(&view) {
                self.uci.new_game()?;
            }
            view.search(allowance)
        };
        let is_loose =
            matches!(self.fluency, Fluency::Approximate(_)) && game.position().is_drop_phase();
        let ask = |command, spent| {
            let time = time.map(|time| time.saturating_sub(spent));
            let answer = self.uci.search(command, time, |_| {})?;
            let is_stumped = is_loose && answer.best == "(none)";
            Ok(Answer { elapsed: spent + answer.elapsed, is_stumped, ..answer })
        };
        let answer = ask(command, spent)?;
        if answer.is_stumped {
            // Its rules take an attack on the king that no drop can parry for mate.
            return ask(view.without_king(game.position()).search(allowance), answer.elapsed);
        }
        Ok(answer)
    }

    fn ponder(&mut self, game: &Game, reply: Move, allowance: &Allowance) {
        // Other programs change their rules after the drops, which no running search survives.
        let may_change_rules =
            game.moves().last().is_some_and(|mv| mv.is_put()) && self.fluency != Fluency::Native;
        if may_change_rules || !self.uci.options.has("Ponder") {
            return;
        }
        let mut expected = game.clone();
        if expected.play(reply).is_ok() && expected.outcome().is_none() {
            let position = View::of(&expected, self.fluency).position;
            self.uci.send(format!("{position}\ngo ponder{allowance}"));
            self.pondering = Some(position);
        }
    }

    fn end_game(&mut self, _: Option<KnownOutcome>) -> bool {
        const PATIENCE: Duration = Duration::from_secs(5);
        self.stop_pondering(Some(PATIENCE)).is_ok()
    }

    fn process(&self) -> &Process {
        &self.uci.process
    }
}
