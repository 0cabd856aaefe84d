//! What tells two searched lines apart. A fact is counted on the board along them, and is stated
//! only if it speaks for the better line.

mod hanging;
mod king;
mod material;
mod reply;
#[cfg(test)]
mod tests;

use serde::Serialize;
use shakmaty::{Bitboard, Square};

use super::continuation::Continuation;
use super::evaluation::Cost;
use super::json;
use tabiya_rules::Outcome;

#[derive(Clone, Debug, Serialize)]
pub struct Fact {
    pub kind: Kind,
    /// Whole sentences.
    pub text: String,
    /// The line in which it holds.
    pub line: Continuation,
    /// The other line, in which it does not.
    pub contrast: Continuation,
    /// The squares and arrows belong to the position after so many plies of `line`.
    pub at: usize,
    #[serde(serialize_with = "json::squares")]
    pub squares: Bitboard,
    #[serde(serialize_with = "json::arrows")]
    pub arrows: Vec<(Square, Square)>,
}

/// Most come in pairs: what the worse line suffers, and what the better one would have inflicted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "FactKind"))]
pub enum Kind {
    Mate,
    MissedMate,
    Loses,
    MissedGain,
    Hangs,
    MissedThreat,
    /// More of the squares around the king are attacked.
    Shelter,
    MissedAttack,
    /// The king, still in hand, has fewer squares.
    Room,
    /// The punishing reply fails against the better line.
    Reply,
}

impl Kind {
    /// Whether it can account for a cost, and does not merely go with it.
    pub(super) fn is_cause(self) -> bool {
        self <= Self::MissedThreat
    }
}

impl Fact {
    fn new(kind: Kind, text: String, line: Continuation, contrast: Continuation) -> Self {
        let at = line.moves().len();
        Self { kind, text, line, contrast, at, squares: Bitboard::EMPTY, arrows: Vec::new() }
    }

    /// Points at one ply of the line: a move as it is about to be made, a drop once it is.
    fn showing_move(self, ply: usize) -> Self {
        let mv = self.line.moves()[ply];
        match mv.from() {
            Some(from) => self.showing_arrow(ply, from, mv.to()),
            None => Self { at: ply + 1, squares: mv.to().into(), ..self },
        }
    }

    fn showing_arrow(self, at: usize, from: Square, to: Square) -> Self {
        Self { at, squares: Bitboard::from(from).with(to), arrows: vec![(from, to)], ..self }
    }
}

/// The plainest thing that speaks against the worse of two lines from one position.
pub fn against(worse: &Continuation, better: &Continuation, cost: Cost) -> Vec<Fact> {
    let mate = cost.cp.is_none().then(|| mate(worse, better)).flatten();
    // Once both lines reach play, they show what the threats come to.
    let cause = mate.or_else(|| match [worse, better].map(material::Haul::of) {
        [Some(worse), Some(better)] => material::contrast(&worse, &better, cost),
        _ => hanging::contrast(worse, better),
    });
    cause.map_or_else(|| king::contrast(worse, better), |cause| vec![cause])
}

fn mate(worse: &Continuation, better: &Continuation) -> Option<Fact> {
    let mover = worse.after(0).turn();
    let cases = [(Kind::Mate, !mover, worse, better), (Kind::MissedMate, mover, better, worse)];
    cases.into_iter().find_map(|(kind, winner, line, other)| {
        let won = |line: &Continuation| {
            line.end().outcome().filter(|&outcome| Outcome::winner(outcome) == Some(winner))
        };
        let outcome = won(line).filter(|_| won(other).is_none())?;
        let fact =
            Fact::new(kind, format!("After {line}, {outcome}."), line.clone(), other.clone());
        Some(fact.showing_move(line.moves().len() - 1))
    })
}
