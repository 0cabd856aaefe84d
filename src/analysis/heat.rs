//! How good each square is for one piece.

#![expect(missing_docs, reason = "the fields are the JSON of docs/analysis.md")]

use serde::Serialize;
use shakmaty::{Move, Role, Square};
use tabiya_rules::Position;
use tabiya_rules::notation::{names, parse_move};

use super::continuation::drop_name;
use super::words::capitalised;
use super::{Candidate, Cost, json};

/// The most centipawns that a drop of each shade loses. One more shade takes the rest.
const SHADE_LIMITS: [i32; 6] = [10, 25, 50, 100, 200, 400];
pub const SHADES: usize = SHADE_LIMITS.len() + 1;
pub const LEGEND_TITLE: &str = "Centipawns lost against the best drop (= a tie, # a forced mate)";

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct HeatMap {
    #[cfg_attr(feature = "typescript", ts(type = "string"))]
    #[serde(serialize_with = "json::role")]
    pub piece: Role,
    /// All 64, from a1, b1 and so on.
    pub squares: Vec<Cell>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "HeatCell"))]
pub struct Cell {
    #[cfg_attr(feature = "typescript", ts(type = "string"))]
    #[serde(serialize_with = "json::text")]
    pub square: Square,
    #[serde(flatten)]
    pub heat: Heat,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "state", rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Heat {
    /// `rank` counts from 1 over all pieces. `shade` runs from 0, the best, to 6.
    Ranked {
        rank: usize,
        cost: Cost,
        shade: usize,
        tied: bool,
    },
    /// Legal, but left out of a narrowed ranking.
    Unranked,
    Refused {
        rule: &'static str,
        reason: String,
    },
}

impl HeatMap {
    pub fn new(position: &Position, piece: Role, ranking: &[Candidate]) -> Self {
        let cell = |square| Cell {
            square,
            heat: Heat::of(position, Move::Put { role: piece, to: square }, ranking),
        };
        Self { piece, squares: Square::ALL.map(cell).into() }
    }

    /// As in `Knight: best on f3`.
    pub fn caption(&self) -> String {
        let best = self
            .best()
            .map_or_else(|| "no legal square".to_owned(), |square| format!("best on {square}"));
        format!("{}: {best}", capitalised(names::role(self.piece)))
    }

    /// The piece's best square, unless it has none.
    pub fn best(&self) -> Option<Square> {
        let ranked = self.squares.iter().filter_map(|cell| match cell.heat {
            Heat::Ranked { rank, .. } => Some((rank, cell.square)),
            _ => None,
        });
        ranked.min().map(|(_, square)| square)
    }
}

impl Heat {
    fn of(position: &Position, drop: Move, ranking: &[Candidate]) -> Self {
        if let Some(index) = ranking.iter().position(|candidate| candidate.mv == drop) {
            let Candidate { cost, tied, .. } = ranking[index];
            let shade = SHADE_LIMITS.partition_point(|&limit| cost.cp.is_none_or(|cp| cp > limit));
            return Self::Ranked { rank: index + 1, cost, shade, tied };
        }
        match parse_move(position, &drop_name(drop)) {
            Ok(_) => Self::Unranked,
            Err(refusal) => Self::Refused { rule: refusal.code(), reason: refusal.to_string() },
        }
    }
}

/// What a square shows of its cost, in three characters at most.
pub fn cost_label(cost: Cost, tied: bool) -> String {
    match cost.cp {
        _ if tied => "=".to_owned(),
        Some(cp) => cp.min(999).to_string(),
        None => "#".to_owned(),
    }
}

/// The centipawns that a shade stands for, as in `11-25`.
pub fn shade_label(shade: usize) -> String {
    let least = shade.checked_sub(1).map_or(0, |better| SHADE_LIMITS[better] + 1);
    SHADE_LIMITS.get(shade).map_or_else(|| format!("{least}+"), |most| format!("{least}-{most}"))
}
