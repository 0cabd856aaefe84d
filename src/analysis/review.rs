//! Judges every drop of a game by the winning chances that it gave away.

use serde::Serialize;
use shakmaty::{Color, Move};

use super::continuation::drop_name;
use super::evaluation::{Candidate, Evaluation, tenths};
use super::finish::Finish;
use super::json;
use super::why::{Why, compare};
use crate::engine::{Control, Engine, Limits};
use crate::notation::move_label;
use crate::rules::{Game, Position, Variant};

/// Accuracy halves with every so many points of winning chances lost a drop.
const ACCURACY_HALF_LIFE: f64 = 15.0;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Review {
    #[serde(serialize_with = "json::text")]
    pub variant: Variant,
    /// How many drops the game has. A stopped review has judged fewer.
    pub total_drops: usize,
    pub drops: Vec<JudgedDrop>,
    pub white: Tally,
    pub black: Tally,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct JudgedDrop {
    /// From 1.
    pub ply: usize,
    #[serde(serialize_with = "json::side")]
    pub side: Color,
    /// The position in which the drop was made.
    #[serde(rename = "fen", serialize_with = "json::fen")]
    pub position: Position,
    pub played: Candidate,
    pub best: Candidate,
    /// After the drop, from White's view: a point of the graph.
    pub white_score: Evaluation,
    pub verdict: Option<Verdict>,
    /// For a drop with a verdict.
    pub why: Option<Why>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Inaccuracy,
    Mistake,
    Blunder,
}

/// How one side did.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Tally {
    /// In percent. `None` if the side has made no drop.
    pub accuracy: Option<f64>,
    pub inaccuracies: usize,
    pub mistakes: usize,
    pub blunders: usize,
}

/// Judges the game's drops in order, and hands `on_progress` the review after each. A drop takes
/// one or two searches within the limits. If stopped, it returns the drops judged so far.
pub(crate) fn review(
    engine: &mut Engine,
    game: &Game,
    limits: &Limits,
    control: &Control,
    mut on_progress: impl FnMut(&Review),
) -> Review {
    // What was reviewed before must not sway this game's verdicts.
    engine.new_game();
    let total_drops = game.plies().take_while(|(position, _)| position.is_drop_phase()).count();
    let nothing = Tally::of(&[], Color::White);
    let mut review = Review {
        variant: game.variant(),
        total_drops,
        drops: Vec::new(),
        white: nothing,
        black: nothing,
    };
    for ply in 0..total_drops {
        let mut before = game.clone();
        before.truncate(ply);
        let Some(judged) = judge(engine, &before, game.moves()[ply], limits, control) else {
            break;
        };
        review.drops.push(judged);
        [review.white, review.black] = Color::ALL.map(|side| Tally::of(&review.drops, side));
        on_progress(&review);
    }
    review
}

fn judge(
    engine: &mut Engine,
    game: &Game,
    drop: Move,
    limits: &Limits,
    control: &Control,
) -> Option<JudgedDrop> {
    let (played, best) = compare(engine, game, drop, limits, control).ok()?;
    let verdict = Verdict::of(played.cost.chances);
    let why = verdict.map(|_| {
        let finish = Finish::of(engine, game, played.line.moves(), limits, control);
        Why::new(game, played.clone(), best.clone(), finish)
    });
    let side = game.position().turn();
    Some(JudgedDrop {
        ply: game.moves().len() + 1,
        side,
        position: game.position().clone(),
        white_score: played.score.for_white(side),
        played,
        best,
        verdict,
        why,
    })
}

impl Review {
    /// The drops with a verdict, in order.
    pub(super) fn turning_points(&self) -> impl Iterator<Item = (&JudgedDrop, Verdict, &Why)> {
        self.drops.iter().filter_map(|drop| Some((drop, drop.verdict?, drop.why.as_ref()?)))
    }

    /// One sentence on where the game turned.
    pub(super) fn headline(&self) -> String {
        let drops = self.turning_points().map(|(drop, ..)| drop);
        let Some(worst) =
            drops.max_by(|a, b| a.played.cost.chances.total_cmp(&b.played.cost.chances))
        else {
            return format!(
                "No drop cost {} points of winning chances or more.",
                Verdict::Inaccuracy.least_cost()
            );
        };
        format!(
            "The costliest drop was {}: winning chances fell from {:.0}% to {:.0}%. {} was better.",
            worst.label(),
            worst.best.score.chances(),
            worst.played.score.chances(),
            drop_name(worst.best.drop)
        )
    }
}

impl JudgedDrop {
    /// As in `6... N@c6??`.
    pub(super) fn label(&self) -> String {
        let mark = self.verdict.map_or("", Verdict::mark);
        format!("{} {}{mark}", move_label(&self.position), drop_name(self.played.drop))
    }
}

impl Verdict {
    fn of(cost: f64) -> Option<Self> {
        [Self::Blunder, Self::Mistake, Self::Inaccuracy]
            .into_iter()
            .find(|verdict| cost >= verdict.least_cost())
    }

    /// In points of winning chances.
    fn least_cost(self) -> f64 {
        match self {
            Self::Inaccuracy => 5.0,
            Self::Mistake => 10.0,
            Self::Blunder => 20.0,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Inaccuracy => "Inaccuracy",
            Self::Mistake => "Mistake",
            Self::Blunder => "Blunder",
        }
    }

    pub(super) fn mark(self) -> &'static str {
        match self {
            Self::Inaccuracy => "?!",
            Self::Mistake => "?",
            Self::Blunder => "??",
        }
    }

    pub(super) fn glyph(self) -> u8 {
        match self {
            Self::Inaccuracy => 6,
            Self::Mistake => 2,
            Self::Blunder => 4,
        }
    }
}

impl Tally {
    fn of(drops: &[JudgedDrop], side: Color) -> Self {
        let own = || drops.iter().filter(|drop| drop.side == side);
        let count = |verdict| own().filter(|drop| drop.verdict == Some(verdict)).count();
        Self {
            accuracy: accuracy(&own().map(|drop| drop.played.cost.chances).collect::<Vec<_>>()),
            inaccuracies: count(Verdict::Inaccuracy),
            mistakes: count(Verdict::Mistake),
            blunders: count(Verdict::Blunder),
        }
    }

    pub(super) fn accuracy_label(self) -> String {
        self.accuracy.map_or_else(|| "-".to_owned(), |percent| format!("{percent:.0}%"))
    }
}

/// It takes the root mean square, since a plain mean would hide one fatal drop among fifteen good ones.
fn accuracy(costs: &[f64]) -> Option<f64> {
    let mean_square = costs.iter().map(|cost| cost * cost).sum::<f64>() / costs.len() as f64;
    (!costs.is_empty()).then(|| tenths(100.0 * (-mean_square.sqrt() / ACCURACY_HALF_LIFE).exp2()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::play_score;

    #[test]
    fn verdicts_and_accuracy_follow_the_chances_lost() {
        let verdicts = [4.9, 5.0, 10.0, 20.0].map(|cost| Verdict::of(cost).map(Verdict::mark));
        assert_eq!(verdicts, [None, Some("?!"), Some("?"), Some("??")]);
        assert_eq!(accuracy(&[]), None);
        assert_eq!(accuracy(&[0.0; 16]), Some(100.0));
        assert_eq!(accuracy(&[30.0, 0.0, 0.0, 0.0]), Some(50.0));
    }

    #[test]
    fn a_stopped_review_keeps_what_it_has_judged() {
        let mut game = Game::new(Variant::Equinox);
        play_score(&mut game, "1. d4 Nc6 2. e3 Nf6").unwrap();
        let (limits, control) = (Limits { depth: Some(1), ..Limits::default() }, Control::new());
        let stop_after_two = |review: &Review| {
            if review.drops.len() == 2 {
                control.stop();
            }
        };
        let review = review(&mut Engine::new(), &game, &limits, &control, stop_after_two);
        assert_eq!((review.drops.len(), review.total_drops), (2, 4));
    }
}
