//! Every drop of one position, best first.

use serde::Serialize;
use shakmaty::{Color, Move, Role};

use super::evaluation::Candidate;
use super::finish::Finish;
use super::heat::HeatMap;
use super::picture::board::marks_legend;
use super::why::Why;
use super::{AnalysisError, json, open_setup, whole_ranking};
use crate::engine::{Control, Engine, Limits, Report};
use crate::notation::names;
use crate::rules::{Game, Position, Variant};

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Analysis {
    #[serde(serialize_with = "json::text")]
    pub variant: Variant,
    #[serde(rename = "fen", serialize_with = "json::fen")]
    pub position: Position,
    #[serde(serialize_with = "json::side")]
    pub turn: Color,
    pub depth: u32,
    pub nodes: u64,
    pub legal_drops: usize,
    /// Best first, and never empty.
    pub drops: Vec<Candidate>,
    /// One for each kind of piece in hand; in a narrowed ranking, for each that was ranked.
    pub heat_maps: Vec<HeatMap>,
    /// Where the best line leads. It is worked out last, so a stopped analysis has none.
    pub finish: Option<Finish>,
    pub why: Option<Why>,
}

/// Ranks every legal drop, or those in `limits.search_moves`. Each depth goes to `on_ranking`.
pub(crate) fn analyse(
    engine: &mut Engine,
    game: &Game,
    limits: &Limits,
    control: &Control,
    mut on_ranking: impl FnMut(&Analysis) + Send,
) -> Result<Analysis, AnalysisError> {
    open_setup(game)?;
    let report = whole_ranking(engine, game, limits, control, |report| {
        if let Some(analysis) = Analysis::of(game, report) {
            on_ranking(&analysis);
        }
    });
    let mut analysis = Analysis::of(game, &report).ok_or(AnalysisError::Stopped)?;
    analysis.finish = Finish::of(engine, game, analysis.best().line.moves(), limits, control);
    Ok(analysis)
}

impl Analysis {
    fn of(game: &Game, report: &Report) -> Option<Self> {
        let position = game.position();
        let drops = Candidate::all(game, &report.lines);
        let legal_drops = position.legal_moves().len();
        let is_mapped = |&role: &Role| {
            let is_ranked = drops.iter().any(|candidate| candidate.drop.role() == role);
            is_ranked || drops.len() == legal_drops && position.hand(position.turn()).holds(role)
        };
        let pieces = Role::ALL.into_iter().rev().filter(is_mapped);
        let heat_maps = pieces.map(|piece| HeatMap::new(position, piece, &drops)).collect();
        (report.depth > 0).then(|| Self {
            variant: game.variant(),
            position: position.clone(),
            turn: position.turn(),
            depth: report.depth,
            nodes: report.nodes,
            legal_drops,
            drops,
            heat_maps,
            finish: None,
            why: None,
        })
    }

    pub(crate) fn best(&self) -> &Candidate {
        &self.drops[0]
    }

    /// Explains one of the ranked drops, with the ranking's own figures.
    pub(crate) fn explain(
        &mut self,
        engine: &mut Engine,
        game: &Game,
        drop: Move,
        limits: &Limits,
        control: &Control,
    ) -> Result<(), AnalysisError> {
        let chosen = self.drops.iter().find(|candidate| candidate.drop == drop);
        let chosen = chosen.ok_or(AnalysisError::IllegalDrop)?.clone();
        let finish = match &self.finish {
            Some(finish) if drop == self.best().drop => Some(finish.clone()),
            _ => Finish::of(engine, game, chosen.line.moves(), limits, control),
        };
        self.why = Some(Why::new(game, chosen, self.best().clone(), finish));
        Ok(())
    }

    /// As in `White to drop, move 3`.
    pub(crate) fn title(&self) -> String {
        format!("{} to drop, move {}", names::side(self.turn), self.position.move_number())
    }

    /// Says what the marks on the position's board mean.
    pub(super) fn board_title(&self) -> String {
        marks_legend(self.best().drop, self.why.as_ref().map(|why| why.chosen.drop))
    }

    /// As in `equinox, 136 drops ranked at depth 5`.
    pub(super) fn subtitle(&self) -> String {
        let (ranked, legal) = (self.drops.len(), self.legal_drops);
        let count =
            if ranked == legal { legal.to_string() } else { format!("{ranked} of {legal}") };
        let noun = if legal == 1 { "drop" } else { "drops" };
        format!("{}, {count} {noun} ranked at depth {}", self.variant, self.depth)
    }
}
