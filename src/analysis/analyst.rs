//! The searches that every analysis is built from. Each gives `None` if it was stopped.

use shakmaty::Move;
use tabiya_engine::{Control, Engine, Limits, Line, Report};
use tabiya_rules::Game;

use super::Effort;
use super::evaluation::Candidate;

/// Scores this close are a tie however steady the search is, and those further apart never are.
const TIE_CENTIPAWNS: std::ops::RangeInclusive<i32> = 10..=50;
/// The drops whose scores show how steady a ranking is.
const CONTENDERS: usize = 5;

pub struct Analyst<'a> {
    pub engine: &'a mut Engine,
    pub effort: &'a Effort,
    pub control: &'a Control,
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
    fn new(game: &Game, report: &Report, earlier: &[Line]) -> Self {
        let tie_margin = tie_margin(&report.lines, earlier);
        let candidates = Candidate::all(game, &report.lines, tie_margin);
        Self { depth: report.depth, nodes: report.nodes, tie_margin, candidates }
    }

    pub fn best(&self) -> &Candidate {
        &self.candidates[0]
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
