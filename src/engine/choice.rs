//! Playing something other than the best move, for variety or to be beatable.

use fastrand::Rng;

use super::{Limits, Line, Options, Score};
use crate::rules::Position;

/// How far one search may stray from the best move.
#[derive(Clone, Copy)]
pub(super) struct Style {
    /// Levels below full skill.
    handicap: u32,
    variety: u32,
}

impl Style {
    pub(super) fn new(options: &Options, position: &Position) -> Self {
        Self {
            handicap: (Options::FULL_SKILL - options.skill_level).into(),
            variety: if position.is_drop_phase() { options.variety } else { 0 },
        }
    }

    /// A handicap shortens the search, down to a single ply.
    pub(super) fn restrain(self, limits: &Limits) -> Limits {
        let cap =
            (self.handicap > 0).then(|| 1 + (u32::from(Options::FULL_SKILL) - self.handicap) / 2);
        Limits { depth: [limits.depth, cap].into_iter().flatten().min(), ..limits.clone() }
    }

    /// How much worse than the best a move may be. The lowest levels give pieces away.
    pub(super) fn margin(self) -> i32 {
        let for_handicap = self.handicap + self.handicap.pow(3) / 12;
        Score::from_centipawns(for_handicap.max(self.variety) as i32).0
    }

    /// Brings the line to play to the front.
    pub(super) fn choose(self, lines: &mut [Line], rng: &mut Rng) {
        let Some(best) = lines.first().map(|line| line.score.0) else { return };
        let candidates =
            lines.iter().take_while(|line| line.score.0 > best - self.margin()).count();
        // A found mate is played out: wandering among mates might never deliver one.
        if candidates > 1 && Score(best).mate_in().is_none() {
            lines[..=rng.usize(..candidates)].rotate_right(1);
        }
    }
}
