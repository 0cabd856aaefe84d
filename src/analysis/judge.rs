//! The one routine that judges a drop or move, wherever a verdict is shown.

use shakmaty::Move;
use tabiya_rules::Game;

use super::analyst::Ranking;
use super::evaluation::Candidate;
use super::verdict::Verdict;
use super::{Analyst, Effort};

/// The sizes of the first look, the one that confirms it, and the one that settles a disagreement.
const LOOKS: [f64; 3] = [1.0, 3.0, Effort::DEEPEST];
/// A first look that finds this share of an inaccuracy is in doubt.
const DOUBTFUL: f64 = 0.6;

/// What was played beside what was best, both searched to one depth.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Judgement {
    pub played: Candidate,
    pub best: Candidate,
    pub depth: u32,
    pub verdict: Option<Verdict>,
}

impl Analyst<'_> {
    /// Judges a legal drop or move against those in `among`, or against all if that is empty. A
    /// verdict never rests on the first look.
    pub fn compare_with_best(
        &mut self,
        game: &Game,
        played: Move,
        among: &[Move],
    ) -> Option<Judgement> {
        let [first, second, third] = LOOKS;
        let suspicion = self.look(game, played, among, first)?;
        if !Verdict::is_near(suspicion.played.cost, DOUBTFUL) {
            return Some(suspicion);
        }
        let check = self.look(game, played, among, second)?;
        if check.verdict.is_none() || check.verdict == suspicion.verdict {
            return Some(check);
        }
        self.look(game, played, among, third)
    }

    fn look(&mut self, game: &Game, played: Move, among: &[Move], size: f64) -> Option<Judgement> {
        let limits = self.effort.times(size);
        let favourite = self.best(game, among, limits.clone())?;
        if favourite.moves[0] == played && favourite.depth > 0 {
            let depth = favourite.depth;
            let best = Candidate::all(game, &[favourite], 0).pop()?;
            return Some(Judgement { played: best.clone(), best, depth, verdict: None });
        }
        let pair = self.rank(game, &[favourite.moves[0], played], limits)?;
        let played = pair.find(played)?.clone();
        let verdict = Verdict::of(played.cost);
        Some(Judgement { played, best: pair.best().clone(), depth: pair.depth, verdict })
    }

    /// Ranks `best` beside its closest rival in `among`. `None` also if it has none.
    pub(super) fn challenge(&mut self, game: &Game, best: Move, among: &[Move]) -> Option<Ranking> {
        let mut rivals = game.position().legal_moves().to_vec();
        rivals.retain(|rival| *rival != best && (among.is_empty() || among.contains(rival)));
        if rivals.is_empty() {
            return None;
        }
        let limits = self.effort.times(LOOKS[1]);
        let rival = self.best(game, &rivals, limits.clone())?.moves[0];
        self.rank(game, &[best, rival], limits)
    }
}
