//! The searches that every analysis is built from, and the one routine behind every verdict. Each
//! gives `None` if it was stopped.

use fastrand::Rng;
use serde::Serialize;
use shakmaty::Move;
use tabiya_engine::{Control, Engine, Limits, Line, Report};
use tabiya_rules::Game;

use super::{Continuation, Cost, Effort, Evaluation, Verdict, json};

/// Scores this close are a tie however steady the search is, and those further apart never are.
const TIE_CENTIPAWNS: std::ops::RangeInclusive<i32> = 10..=50;
/// The drops whose scores show how steady a ranking is.
const CONTENDERS: usize = 5;

/// Asks one engine one question at a time.
pub struct Analyst<'a> {
    /// Its hash table carries over from search to search.
    pub engine: &'a mut Engine,
    /// The size of an ordinary search.
    pub effort: &'a Effort,
    /// Stops it.
    pub control: &'a Control,
}

/// A searched drop or move, from the view of the side that makes it.
#[derive(Clone, Debug, Serialize)]
pub struct Candidate {
    /// The drop or move.
    #[serde(flatten, serialize_with = "json::drop_or_move")]
    pub mv: Move,
    /// What it is worth.
    pub score: Evaluation,
    /// Against the best.
    pub cost: Cost,
    /// Whether the search cannot tell it from the best, or it is the best.
    pub tied: bool,
    /// It starts with `mv`.
    pub line: Continuation,
}

impl Candidate {
    /// One for each of a search's lines, which come best first.
    pub fn all(game: &Game, lines: &[Line], tie_margin: i32) -> Vec<Self> {
        let has_choice = game.position().legal_moves().len() > 1;
        let candidate = |line: &Line| {
            let score = Evaluation::of(line);
            let cost =
                Cost::between(Evaluation::of(&lines[0]), score, has_choice, line.moves[0].is_put());
            let tied = cost.cp.is_some_and(|cp| cp <= tie_margin) && Verdict::of(cost).is_none();
            let line = Continuation::new(game.position(), &line.moves);
            Self { mv: line.moves()[0], score, cost, tied, line }
        };
        lines.iter().map(candidate).collect()
    }

    /// As in `N@f3` or `Nxf3+`.
    pub fn name(&self) -> String {
        self.line.names().next().unwrap_or_default()
    }
}

/// Drops or moves scored at one depth.
#[derive(Clone, Debug)]
pub struct Ranking {
    pub depth: u32,
    pub nodes: u64,
    /// In centipawns.
    pub tie_margin: i32,
    /// Best first, and never empty.
    pub candidates: Vec<Candidate>,
}

impl Analyst<'_> {
    /// The best line that starts with one of `among`, or with anything if that is empty.
    pub fn best(&mut self, game: &Game, among: &[Move], mut limits: Limits) -> Option<Line> {
        limits.search_moves = among.to_vec();
        let report = self.engine.search(game, &limits, self.control, |_| {});
        report.lines.into_iter().next().filter(|_| !self.control.is_stopped())
    }

    /// Scores each of `among`, or everything if that is empty.
    pub fn rank(&mut self, game: &Game, among: &[Move], limits: Limits) -> Option<Ranking> {
        self.rank_aloud(game, among, limits, |_| {}).filter(|_| !self.control.is_stopped())
    }

    /// Tells each depth's ranking, and returns the last whole one even if it is stopped. An engine
    /// that is set to several lines ranks only so many, and gets deeper.
    pub(super) fn rank_aloud(
        &mut self,
        game: &Game,
        among: &[Move],
        limits: Limits,
        mut on_ranking: impl FnMut(&Ranking) + Send,
    ) -> Option<Ranking> {
        let (mut ranking, mut earlier) = (None, Vec::new());
        // Limits that are too tight even for one ply get one all the same.
        for limits in [limits, Limits::depth(1)] {
            let limits = Limits { search_moves: among.to_vec(), ..limits };
            let keep = |report: &Report| {
                on_ranking(ranking.insert(Ranking::new(game, report, &earlier)));
                earlier.clone_from(&report.lines);
            };
            if self.engine.options().multi_pv > 1 {
                self.engine.search(game, &limits, self.control, keep);
            } else {
                self.engine.rank(game, &limits, self.control, keep);
            }
            if ranking.is_some() || self.control.is_stopped() {
                break;
            }
        }
        ranking
    }
}

impl Ranking {
    pub(super) fn new(game: &Game, report: &Report, earlier: &[Line]) -> Self {
        let tie_margin = tie_margin(&report.lines, earlier);
        let candidates = Candidate::all(game, &report.lines, tie_margin);
        Self { depth: report.depth, nodes: report.nodes, tie_margin, candidates }
    }

    pub fn best(&self) -> &Candidate {
        &self.candidates[0]
    }

    /// Any that ties for best, so that games differ. The draw is the same on every machine.
    pub fn any_of_the_best(&self, rng: &mut Rng) -> Move {
        let ties = self.candidates.iter().filter(|candidate| candidate.tied).count();
        self.candidates[rng.u64(..ties as u64) as usize].mv
    }

    pub fn find(&self, mv: Move) -> Option<&Candidate> {
        self.candidates.iter().find(|candidate| candidate.mv == mv)
    }
}

/// Scores that the last ply of depth moved against each other may well be moved by the next.
fn tie_margin(lines: &[Line], earlier: &[Line]) -> i32 {
    let shift = |line: &Line| {
        let before = earlier.iter().find(|before| before.moves[0] == line.moves[0])?;
        Some(line.score.centipawns()? - before.score.centipawns()?)
    };
    let shifts = || lines.iter().take(CONTENDERS).filter_map(shift);
    let spread = shifts().max().unwrap_or(0) - shifts().min().unwrap_or(0);
    (TIE_CENTIPAWNS.start() + spread / 2).min(*TIE_CENTIPAWNS.end())
}

/// The sizes of the first look, the one that confirms it, and the one that settles a disagreement.
const LOOKS: [f64; 3] = [1.0, 3.0, Effort::DEEPEST];
/// A first look that finds this share of an inaccuracy is in doubt.
const DOUBTFUL: f64 = 0.6;

/// What was played beside what was best, both searched to one depth.
#[derive(Clone, Debug, Serialize)]
pub struct Judgement {
    /// It may be the best too.
    pub played: Candidate,
    /// The search's choice.
    pub best: Candidate,
    /// In plies.
    pub depth: u32,
    /// `None` if it was good enough.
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
