//! The conditions under which Tabiya plays itself.

use std::fmt;
use std::time::Duration;

use serde::Serialize;
use shakmaty::CastlingMode;
use tabiya_engine::{Limits, build_identity};
use tabiya_files::LoadedRules;

use crate::adjudication::{Adjudication, DrawRule, ResignRule};
use crate::book::Openings;
use crate::host::{Program, SELF};
use crate::limits::LONGEST_TIME;
use crate::player::Entrant;

/// In a method, it stands before the checksum of a rule file's own network.
pub(super) const LEARNED: &str = " learned-";
/// Both sides must see the lead, so that one side's blind spot decides no game.
const RESIGN: ResignRule = ResignRule { moves: 4, score: 600, is_two_sided: true };
const DRAW: DrawRule = DrawRule { after_move: 40, moves: 8, score: 10 };

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Nodes,
    Milliseconds,
    Plies,
}

impl Unit {
    /// The singular and the plural.
    fn words(self) -> [&'static str; 2] {
        match self {
            Self::Nodes => ["node", "nodes"],
            Self::Milliseconds => ["ms", "ms"],
            Self::Plies => ["ply", "plies"],
        }
    }
}

/// What each drop and move is given. It prints as `5000 nodes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Thinking {
    pub amount: u32,
    pub unit: Unit,
}

impl Thinking {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (amount, word) = text.split_once(' ')?;
        let units = [Unit::Nodes, Unit::Milliseconds, Unit::Plies];
        let unit = units.into_iter().find(|unit| unit.words().contains(&word))?;
        Some(Self { amount: amount.parse().ok()?, unit })
    }

    pub fn limits(self) -> Limits {
        match self.unit {
            Unit::Nodes => Limits::nodes(self.amount.into()),
            Unit::Plies => Limits::depth(self.amount),
            Unit::Milliseconds => Limits::movetime(Duration::from_millis(self.amount.into())),
        }
    }
}

impl fmt::Display for Thinking {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [one, several] = self.unit.words();
        write!(f, "{} {}", self.amount, if self.amount == 1 { one } else { several })
    }
}

/// Games under one set of conditions, which are the same for both sides.
#[derive(Clone, Debug)]
pub struct Series {
    pub game: LoadedRules,
    pub thinking: Thinking,
    /// A drop is drawn from among those within so many centipawns of the best.
    pub variety: u32,
    pub is_adjudicated: bool,
}

impl Series {
    /// All that decides its games, for a run's checksum.
    pub fn settings(&self) -> String {
        let (rules, thinking) = (self.game.rules, self.thinking);
        format!("{rules} {:x} {thinking} {}", rules.fingerprint(), self.method())
    }

    /// What must agree, besides the rules and the thinking, for games to be counted together.
    pub(super) fn method(&self) -> String {
        let ending = if self.is_adjudicated { "adjudicated" } else { "played out" };
        // A new general network must not part games that never used it.
        let build = build_identity(self.game.is_unlearned()).join(", ");
        let network = self.game.checksum.map(|sum| format!("{LEARNED}{sum:08x}"));
        let network = network.unwrap_or_default();
        format!("variety {} cp, {ending}, Tabiya {build}{network}", self.variety)
    }

    /// The player of both sides, the starts and the endings.
    pub(super) fn conditions(&self) -> (Entrant, Openings, Adjudication) {
        let program = Program {
            command: SELF.to_owned(),
            options: vec![("Variety".to_owned(), self.variety.to_string())],
            rule_file: Some(self.game.clone()),
            // A busy machine is to decide no game.
            time_margin: Some(LONGEST_TIME),
            timeout: Some(LONGEST_TIME),
            ..Program::default()
        };
        let (draw, resign) = self.is_adjudicated.then_some((DRAW, RESIGN)).unzip();
        (
            Entrant { engine: Some(program), limits: self.thinking.limits(), ..Entrant::default() },
            Openings::new(self.game.rules, CastlingMode::Standard, 0),
            Adjudication { draw, resign, ..Adjudication::default() },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinking_is_spelled_in_the_singular_or_plural_and_read_back() {
        let cases = [
            (1, Unit::Plies, "1 ply"),
            (2, Unit::Plies, "2 plies"),
            (1, Unit::Nodes, "1 node"),
            (5000, Unit::Nodes, "5000 nodes"),
            (1, Unit::Milliseconds, "1 ms"),
        ];
        for (amount, unit, text) in cases {
            let thinking = Thinking { amount, unit };
            assert_eq!(thinking.to_string(), text);
            assert_eq!(Thinking::parse(text), Some(thinking));
        }
        assert_eq!(Thinking::parse("1 plies"), Some(Thinking { amount: 1, unit: Unit::Plies }));
    }
}
