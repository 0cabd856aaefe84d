//! A finished setup that a line can lead to, and that agrees with the line's score.

use serde::Serialize;
use shakmaty::Move;
use tabiya_engine::{Limits, Report};
use tabiya_rules::{Game, Position};

use super::continuation::continued;
use super::{Analyst, Candidate, Continuation, Evaluation, json};

/// The most points of winning chances by which a finish may differ from its line's score.
const AGREEMENT: f64 = 15.0;
const MOST_TAKEBACKS: usize = 250;
/// Play starts with men hanging, which one glance would misjudge.
const GLANCES_AT_THE_END: u64 = 6;

/// A finished setup that a line can lead to, and that agrees with its score.
#[derive(Clone, Debug, Serialize)]
pub struct Finish {
    /// The first position of play, or the one in which a side has no legal drop.
    #[serde(rename = "fen", serialize_with = "json::fen")]
    pub position: Position,
    /// The searched line as far as it was kept, then the drops that complete it.
    pub drops: Continuation,
    /// From White's view. `None` if the game is over.
    pub score: Option<Evaluation>,
    /// How the game has ended, if it has.
    pub ending: Option<String>,
}

impl Analyst<'_> {
    /// Follows the line while drops last, and makes the rest at a glance. Whenever the chances
    /// stray from the line's, it takes drops back and tries others, until it has spent `nodes`. `None` in
    /// play, or if that finds no finish.
    pub fn finish(&mut self, game: &Game, candidate: &Candidate, nodes: u64) -> Option<Finish> {
        let (start, line) = (game.position(), &candidate.line);
        let promised = candidate.score.for_white(start.turn()).chances();
        let mut drops = line.moves()[..line.drops()].to_vec();
        let (mut strayed, mut spent): (Vec<Vec<Move>>, _) = (Vec::new(), 0);
        while !drops.is_empty() && !self.control.is_stopped() {
            let reached = continued(game, &drops);
            let position = reached.position().clone();
            let is_tried =
                |drop| strayed.iter().any(|line| line.split_last() == Some((&drop, &drops)));
            let report = self.glance_at_untried(&reached, is_tried);
            spent += report.nodes;
            let next = report.lines.first();
            let score = next.map(|next| Evaluation::of(next).for_white(position.turn()));
            let ended =
                reached.outcome().map(|end| Evaluation::at_the_end(end).for_white(position.turn()));

            if ended.or(score).is_none_or(|found| (found.chances() - promised).abs() > AGREEMENT) {
                // The first drop is the one being shown, and stays.
                (spent < nodes && strayed.len() < MOST_TAKEBACKS && drops.len() > 1)
                    .then_some(())?;
                // One drop back, then 2, 1, 4, 1, 2, 1, 8: the cause is mostly late, but not always.
                let back = 1 << (strayed.len() + 1).trailing_zeros();
                let kept = drops.len().saturating_sub(back).max(1);
                strayed.push(drops[..=kept].to_vec());
                drops.truncate(kept);
            } else if ended.is_some() || !position.is_drop_phase() {
                let ending = reached.outcome().map(|outcome| outcome.to_string());
                return Some(Finish {
                    position,
                    drops: Continuation::new(start, &drops),
                    score,
                    ending,
                });
            } else {
                drops.push(next?.moves[0]);
            }
        }
        None
    }

    /// Searches the drops that are left to try, or the first move of play.
    fn glance_at_untried(&mut self, game: &Game, is_tried: impl Fn(Move) -> bool) -> Report {
        let mut search_moves = game.position().legal_moves().to_vec();
        search_moves.retain(|&choice| !is_tried(choice));
        if search_moves.is_empty() {
            return Report::default();
        }
        let glances = if game.position().is_drop_phase() { 1 } else { GLANCES_AT_THE_END };
        let limits = Limits { search_moves, ..self.effort.glances(glances) };
        self.engine.search(game, &limits, self.control, |_| {})
    }
}

impl Finish {
    /// Its ending or its score, as a caption.
    pub fn title(&self) -> String {
        let score = self.score.map(|score| format!("One possible setup: {score} for White"));
        self.ending.clone().or(score).unwrap_or_default()
    }
}
