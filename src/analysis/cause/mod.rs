//! The cause of a cost, in a coach's words. One is named only if an experiment bears it out: change
//! that one thing, search again, and see whether the cost comes back.

mod drops;
pub(crate) mod features;
mod tactics;

use serde::Serialize;
use shakmaty::{Bitboard, Board, Move, Role, Square};
use tabiya_rules::notation::{names, state_rule};
use tabiya_rules::{Game, Position};

use super::facts::Kind as FactKind;
use super::{Analyst, Candidate, Continuation, Fact, drop_name, json};

/// What a drop or move did wrong.
#[derive(Clone, Debug, Serialize)]
pub struct Cause {
    /// Which experiment showed it.
    pub kind: CauseKind,
    /// One or two sentences.
    pub text: String,
    /// The drop or move that mends it, as UCI writes it.
    pub remedy: String,
    /// It leads to the board that shows the cause.
    pub line: Continuation,
    /// Those to point out on that board.
    #[serde(serialize_with = "json::squares")]
    pub squares: Bitboard,
    /// From and to.
    #[serde(serialize_with = "json::arrows")]
    pub arrows: Vec<(Square, Square)>,
}

/// The first five are of drops. The others may be allowed or missed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CauseKind {
    /// The same man does well elsewhere.
    Square,
    /// It does well nowhere yet, while other men do.
    TooEarly,
    /// Another man needs its square or its place in a quota.
    UsedUp,
    /// One drop was urgent.
    MissedChance,
    /// One drop was needed against the opponent's answer.
    AllowsAnswer,
    /// The line ends in mate, or with no legal drop.
    Mate,
    /// A man is simply taken, or lost in an exchange.
    Material,
    /// One man makes two threats.
    Fork,
    /// A man shields a dearer one.
    Pin,
    /// A man must leave a cheaper one behind it.
    Skewer,
    /// A move opens the line of another man.
    DiscoveredAttack,
    /// A guard has two duties.
    Overload,
    /// Mate in one is threatened.
    MateThreat,
}

/// A choice that is worse than the best, both with their lines followed.
struct Error<'a> {
    game: &'a Game,
    worse: &'a Candidate,
    better: &'a Candidate,
}

/// Words about a board, and what to draw on it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Remark {
    words: String,
    squares: Bitboard,
    arrows: Vec<(Square, Square)>,
}

impl Remark {
    fn new(words: String, arrows: impl IntoIterator<Item = (Square, Square)>) -> Self {
        let arrows: Vec<_> = arrows.into_iter().collect();
        Self { words, squares: arrows.iter().flat_map(|&(from, to)| [from, to]).collect(), arrows }
    }

    fn about(words: String, squares: impl Into<Bitboard>) -> Self {
        Self { words, squares: squares.into(), arrows: Vec::new() }
    }

    fn reworded(self, change: impl FnOnce(&str) -> String) -> Self {
        Self { words: change(&self.words), ..self }
    }

    fn into_cause(self, kind: CauseKind, remedy: Move, line: Continuation) -> Cause {
        let Self { words: text, squares, arrows } = self;
        Cause { kind, text, remedy: drop_name(remedy), line, squares, arrows }
    }
}

impl Error<'_> {
    /// In [lead](crate::Evaluation::lead).
    fn cost(&self) -> f64 {
        self.better.score.lead() - self.worse.score.lead()
    }

    /// A mate or a gain that the lines show needs no further experiment.
    fn shown_by(&self, facts: &[Fact], kind: CauseKind) -> Option<Cause> {
        let [suffered, missed] = match kind {
            CauseKind::Mate => [FactKind::Mate, FactKind::MissedMate],
            _ => [FactKind::Loses, FactKind::MissedGain],
        };
        let fact = facts.iter().find(|fact| [suffered, missed].contains(&fact.kind))?;
        let verb = match fact.kind {
            FactKind::Mate => "loses by force",
            FactKind::MissedMate => "misses a forced win",
            FactKind::Loses => "loses material",
            _ => "misses a gain",
        };
        let (name, sentence) = (self.worse.name(), fact.text.split(" After ").next()?);
        let sentence = match dead_end(&fact.line.end()).filter(|_| kind == CauseKind::Mate) {
            Some(reason) => format!("{}: {reason}.", sentence.trim_end_matches('.')),
            None => sentence.to_owned(),
        };
        let (words, arrows) = (format!("{name} {verb}. {sentence}"), fact.arrows.clone());
        let remark = Remark { words, squares: fact.squares, arrows };
        Some(remark.into_cause(kind, self.better.mv, fact.line.shortened(fact.at)))
    }
}

impl Analyst<'_> {
    /// Why `worse` costs what it does, given the facts that tell its line from that of `better`.
    pub(crate) fn cause(
        &mut self,
        game: &Game,
        [worse, better]: [&Candidate; 2],
        facts: &[Fact],
    ) -> Option<Cause> {
        let error = Error { game, worse, better };
        let mate = error.shown_by(facts, CauseKind::Mate);
        let material = error.shown_by(facts, CauseKind::Material);
        if worse.mv.is_put() {
            mate.or_else(|| self.cause_of_drop(&error, facts)).or(material)
        } else {
            mate.or_else(|| self.tactic(&error)).or(material)
        }
    }
}

/// Why a side cannot drop, in the words of the rule that bars a square which would else be free.
fn dead_end(position: &Position) -> Option<String> {
    let side = position.turn();
    let held = Role::ALL.into_iter().filter(|&role| position.hand(side).holds(role));
    let drops = held.flat_map(|role| Square::ALL.map(|to| (role, to)));
    let bars =
        drops.filter_map(|(role, to)| Some((position.check_drop(role, to).err()?, role, to)));
    // Later rules are the less obvious.
    let (rule, role, to) = bars.max_by_key(|&(rule, ..)| rule as u8)?;
    Some(state_rule(position.setup()?.rules(), position.board(), role.of(side), to, rule))
}

/// As in `the queen on d8 and the rook on a8`.
fn men(board: &Board, squares: impl IntoIterator<Item = Square>) -> String {
    let name = |square| Some(format!("the {} on {square}", names::role(board.role_at(square)?)));
    names::listed(&squares.into_iter().filter_map(name).collect::<Vec<_>>(), "and")
}

/// At most two of these men, the dearest first.
fn dearest(board: &Board, squares: Bitboard) -> Vec<Square> {
    let mut all: Vec<_> = squares.into_iter().collect();
    all.sort_by_key(|&square| std::cmp::Reverse(board.role_at(square)));
    all.truncate(2);
    all
}
