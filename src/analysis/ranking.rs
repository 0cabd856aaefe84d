//! Every drop or move of one position, best first.

#![expect(missing_docs, reason = "the fields are the JSON of docs/analysis.md")]

use serde::Serialize;
use shakmaty::{Color, Move, Role};
use tabiya_engine::{Line, Report};
use tabiya_rules::notation::names;
use tabiya_rules::{Game, Position, RuleSet};

use super::analyst::Ranking;
use super::words::{counted, turn_noun};
use super::{Analyst, Candidate, Finish, HeatMap, Why, json};

/// For the best line's tries at a finish.
const FINISH_NODES: u64 = 350_000;

/// In each phase, the other's count and list are empty.
#[derive(Clone, Debug, Serialize)]
pub struct Analysis {
    #[serde(serialize_with = "json::text")]
    pub variant: RuleSet,
    #[serde(rename = "fen", serialize_with = "json::fen")]
    pub position: Position,
    #[serde(serialize_with = "json::text")]
    pub turn: Color,
    pub depth: u32,
    pub nodes: u64,
    /// The centipawns within which a score ties with the best.
    pub tie_margin: i32,
    legal_drops: usize,
    legal_moves: usize,
    drops: Vec<Candidate>,
    moves: Vec<Candidate>,
    /// One for each kind of piece in hand; in a narrowed ranking, for each that was ranked.
    pub heat_maps: Vec<HeatMap>,
    /// Where the best line leads. It is worked out last, so a stopped analysis has none.
    pub finish: Option<Finish>,
    pub why: Option<Why>,
}

impl Analyst<'_> {
    /// Ranks those in `among`, or all that are legal if it is empty, and tells each depth's ranking.
    pub fn analyse(
        &mut self,
        game: &Game,
        among: &[Move],
        mut on_ranking: impl FnMut(&Analysis) + Send,
    ) -> Option<Analysis> {
        let tell = |ranking: &Ranking| on_ranking(&Analysis::of(game, ranking.clone()));
        let ranking = self.rank_aloud(game, among, self.effort.times(1.0), tell)?;
        let finish = self.finish(game, ranking.best(), FINISH_NODES);
        Some(Analysis { finish, ..Analysis::of(game, ranking) })
    }
}

impl Analysis {
    /// Of one depth's lines, best first, and those of the depth before.
    pub fn new(game: &Game, report: &Report, earlier: &[Line]) -> Self {
        Self::of(game, Ranking::new(game, report, earlier))
    }

    fn of(game: &Game, Ranking { depth, nodes, tie_margin, candidates }: Ranking) -> Self {
        let position = game.position();
        let legal = position.legal_moves().len();
        let (drops, moves): (Vec<_>, _) = candidates.into_iter().partition(|one| one.mv.is_put());
        let is_mapped = |&role: &Role| {
            let is_ranked = drops.iter().any(|candidate| candidate.mv.role() == role);
            is_ranked || drops.len() == legal && position.hand(position.turn()).holds(role)
        };
        let pieces = Role::ALL.into_iter().rev().filter(is_mapped);
        let legal_drops = if position.is_drop_phase() { legal } else { 0 };
        Self {
            variant: game.rules(),
            position: position.clone(),
            turn: position.turn(),
            depth,
            nodes,
            tie_margin,
            legal_drops,
            legal_moves: legal - legal_drops,
            heat_maps: pieces.map(|piece| HeatMap::new(position, piece, &drops)).collect(),
            drops,
            moves,
            finish: None,
            why: None,
        }
    }

    /// Best first, and never empty.
    pub fn candidates(&self) -> &[Candidate] {
        if self.position.is_drop_phase() { &self.drops } else { &self.moves }
    }

    pub fn best(&self) -> &Candidate {
        &self.candidates()[0]
    }

    /// How many share the first place.
    pub fn ties(&self) -> usize {
        self.candidates().iter().filter(|candidate| candidate.tied).count()
    }

    /// A place in the list, which counts from 1: `1=` for all that share the first.
    pub fn place(&self, rank: usize) -> String {
        if rank <= self.ties() && self.ties() > 1 { "1=".to_owned() } else { rank.to_string() }
    }

    /// As in `White to drop, move 3`.
    pub fn title(&self) -> String {
        let (side, verb) = (names::side(self.turn), turn_noun(&self.position));
        format!("{side} to {verb}, move {}", self.position.move_number())
    }

    /// As in `equinox, 136 drops ranked at depth 5`.
    pub fn subtitle(&self) -> String {
        let (ranked, legal) = (self.candidates().len(), self.legal_drops + self.legal_moves);
        let share = if ranked == legal { String::new() } else { format!("{ranked} of ") };
        let count = counted(legal, turn_noun(&self.position));
        format!("{}, {share}{count} ranked at depth {}", self.variant, self.depth)
    }

    /// Whether the best stands out.
    pub fn tie_sentence(&self) -> String {
        let noun = turn_noun(&self.position);
        match (self.ties(), self.best().score.decision()) {
            (1, _) => {
                format!("At this depth {} is the best {noun}, with no tie.", self.best().name())
            }
            (ties, Some(wins)) => {
                let end = if wins { "wins" } else { "loses" };
                format!("{ties} {noun}s tie for first, and each of them {end}.")
            }
            (ties, None) => format!(
                "{ties} {noun}s tie for first: within {} cp, this depth cannot tell them apart.",
                self.tie_margin
            ),
        }
    }
}
