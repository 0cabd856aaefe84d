//! Why one drop is worse than the best, or why it is the best.

use serde::Serialize;
use shakmaty::Move;

use super::continuation::{Continuation, drop_name};
use super::evaluation::Candidate;
use super::facts::{self, Fact};
use super::finish::Finish;
use super::{AnalysisError, open_setup, whole_ranking};
use crate::engine::{Control, Engine, Limits};
use crate::notation::{names, san};
use crate::rules::Game;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Why {
    pub chosen: Candidate,
    pub best: Candidate,
    /// The opponent's best reply: a drop, or after the last drop a move.
    pub answer: Option<String>,
    /// The cost and the answer, as sentences.
    pub summary: String,
    pub facts: Vec<Fact>,
    /// Where the chosen drop's line leads.
    pub finish: Option<Finish>,
}

/// Explains a drop without ranking all the others, which lets the search go deeper.
pub(crate) fn explain(
    engine: &mut Engine,
    game: &Game,
    drop: Move,
    limits: &Limits,
    control: &Control,
) -> Result<Why, AnalysisError> {
    let (chosen, best) = compare(engine, game, drop, limits, control)?;
    let finish = Finish::of(engine, game, chosen.line.moves(), limits, control);
    Ok(Why::new(game, chosen, best, finish))
}

/// The drop and the best drop, scored at one depth. It takes one search if they are the same,
/// and two if not.
pub(super) fn compare(
    engine: &mut Engine,
    game: &Game,
    drop: Move,
    limits: &Limits,
    control: &Control,
) -> Result<(Candidate, Candidate), AnalysisError> {
    open_setup(game)?;
    if !game.position().is_legal(drop) {
        return Err(AnalysisError::IllegalDrop);
    }
    let mut report = engine.search(game, limits, control, |_| {});
    if let Some(favourite) =
        report.best_move().filter(|&favourite| favourite != drop || report.depth == 0)
    {
        let pair = Limits { search_moves: vec![favourite, drop], ..limits.clone() };
        report = whole_ranking(engine, game, &pair, control, |_| {});
    }
    let candidates = Candidate::all(game, &report.lines);
    match candidates.iter().find(|candidate| candidate.drop == drop) {
        Some(chosen) if !control.is_stopped() => Ok((chosen.clone(), candidates[0].clone())),
        _ => Err(AnalysisError::Stopped),
    }
}

impl Why {
    /// What follows the drop: to the finished setup at least, since the facts speak of that.
    pub(super) fn line(&self) -> &Continuation {
        let completed = self.finish.as_ref().map(|finish| &finish.drops);
        let searched = &self.chosen.line;
        completed.filter(|drops| drops.moves().len() > searched.moves().len()).unwrap_or(searched)
    }

    pub(super) fn title(&self) -> String {
        let not = if self.chosen.cost.cp == Some(0) { "" } else { "not " };
        format!("Why {not}{}?", drop_name(self.chosen.drop))
    }

    pub(super) fn new(
        game: &Game,
        chosen: Candidate,
        best: Candidate,
        finish: Option<Finish>,
    ) -> Self {
        let before = game.position();
        let after = before.after(chosen.drop);
        // A shallow search's line may end with the drop itself.
        let completed = finish.as_ref().map(|finish| finish.drops.moves()).unwrap_or_default();
        let reply = chosen.line.moves().get(1).or(completed.get(1)).copied();
        let answer = reply.map(|reply| san(&after, reply));

        let mut summary = cost_sentence(&chosen, &best);
        if let Some(outcome) = after.outcome() {
            summary = format!("{summary} It ends the game: {outcome}.");
        } else if let Some(answer) = &answer {
            summary = format!("{summary} {}'s best answer is {answer}.", names::side(after.turn()));
        }
        let finished = finish.as_ref().map(|finish| &finish.position);
        let facts = facts::about(before, chosen.drop, reply, finished);
        Self { chosen, best, answer, summary, facts, finish }
    }
}

fn cost_sentence(chosen: &Candidate, best: &Candidate) -> String {
    let (name, best_name) = (drop_name(chosen.drop), drop_name(best.drop));
    let worth =
        |candidate: &Candidate| format!("{}, {:.0}%", candidate.score, candidate.score.chances());
    let cost = match chosen.cost.cp {
        _ if chosen.drop == best.drop => {
            return format!("{name} is the best drop ({}).", worth(best));
        }
        Some(0) => return format!("{name} ({}) is as good as {best_name}.", worth(chosen)),
        Some(cp) => format!("{cp} cp and "),
        None => String::new(),
    };
    format!(
        "{name} ({}) costs {cost}{:.1} points of winning chances against {best_name} ({}).",
        worth(chosen),
        chosen.cost.chances,
        worth(best)
    )
}
