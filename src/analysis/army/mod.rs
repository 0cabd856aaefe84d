//! Armies: lists of drops that a side makes whatever its opponent does.

mod counter;
mod versus;
mod weaknesses;

use fastrand::Rng;
use serde::{Serialize, Serializer};
use shakmaty::{ByColor, Color, Move, Square};

pub use counter::Counter;
pub use versus::Versus;
pub use weaknesses::Weaknesses;

use tabiya_engine::Limits;
use tabiya_rules::FixedSetup;
use tabiya_rules::{Game, Position, RuleSet};

use super::continuation::drop_name;
use super::evaluation::Evaluation;
use super::{Analyst, Effort, json};

/// How much each question does, unless it is told.
pub const VERSUS_PAIRS: u16 = 20;
pub const COUNTER_ROUNDS: u16 = 30;
pub const SPARRING_PAIRS: u16 = 2;

/// The setup that two armies make, and what it is worth.
#[derive(Clone, Debug, Serialize)]
pub struct Meeting {
    /// The side of the army that the report is about.
    #[serde(serialize_with = "json::side")]
    pub side: Color,
    #[serde(rename = "fen", serialize_with = "json::fen")]
    pub position: Position,
    /// From that side's view.
    pub score: Evaluation,
    pub ending: Option<String>,
}

/// Names what keeps the army from being built in the variant, if anything does.
pub fn check(army: &FixedSetup, variant: RuleSet) -> Result<(), String> {
    if variant.has_drops() { army.check(variant) } else { Err(format!("{variant} has no drops")) }
}

/// A square as an army's file gives it, which is as White's. It also reflects one back.
pub(super) fn from_whites_side(side: Color, square: Square) -> Square {
    side.fold_wb(square, square.flip_vertical())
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

    /// Any of the drops or moves that tie for best, so that games differ.
    fn any_of_the_best(&mut self, game: &Game, rng: &mut Rng) -> Option<Move> {
        let ranking = self.rank(game, &[], self.effort.times(1.0))?;
        let ties = ranking.candidates.iter().filter(|candidate| candidate.tied).count();
        Some(ranking.candidates[rng.usize(..ties)].mv)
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
            _ if game.moves().len() < 2 => self.any_of_the_best(game, rng),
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
