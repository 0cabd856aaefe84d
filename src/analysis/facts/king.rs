//! How the kings fare in two lines: what goes with a cost that has no plainer cause.

use shakmaty::{Bitboard, Color, Role, attacks};
use tabiya_rules::attacked_by;
use tabiya_rules::notation::names;

use super::{Fact, Kind};
use crate::continuation::Continuation;
use crate::words::counted;

/// A smaller difference in attacked squares comes and goes.
const TELLING_SQUARES: usize = 2;
const PLIES_COMPARED: usize = 6;

pub(super) fn contrast(worse: &Continuation, better: &Continuation) -> Vec<Fact> {
    let mover = worse.after(0).turn();
    // Each side has had as many turns in both lines, and it is the mover's again.
    let longest = worse.moves().len().min(better.moves().len()).min(PLIES_COMPARED);
    let plies = (0..=longest).rfind(|&plies| worse.after(plies).turn() == mover).unwrap_or(0);
    let [worse, better] = &[worse, better].map(|line| line.shortened(plies));
    let facts = [
        pressure(Kind::Shelter, mover, worse, better),
        pressure(Kind::MissedAttack, !mover, better, worse),
        room(worse, better),
    ];
    facts.into_iter().flatten().collect()
}

fn pressure(kind: Kind, side: Color, line: &Continuation, other: &Continuation) -> Option<Fact> {
    let attacked = |line: &Continuation| {
        let end = line.end();
        Some(attacks::king_attacks(end.board().king_of(side)?) & attacked_by(end.board(), !side))
    };
    let (squares, fewer) = (attacked(line)?, attacked(other)?.count());
    (squares.count() >= fewer + TELLING_SQUARES).then_some(())?;
    let (count, [attacker, owner]) = (squares.count(), [!side, side].map(names::side));
    let claim = format!("{attacker} attacks {count} squares next to {owner}'s king");
    fact(kind, &claim, squares, fewer, line, other)
}

fn room(worse: &Continuation, better: &Continuation) -> Option<Fact> {
    let targets = |line: &Continuation| {
        let end = line.end();
        let setup = end.setup().filter(|setup| setup.hand(setup.turn()).holds(Role::King))?;
        Some(setup.targets(Role::King))
    };
    let (squares, more) = (targets(worse)?, targets(better)?.count());
    (more >= 2 * squares.count() + TELLING_SQUARES).then_some(())?;
    let owner = names::side(worse.after(0).turn());
    let claim = format!("{owner}'s king in hand has {}", counted(squares.count(), "legal square"));
    fact(Kind::Room, &claim, squares, more, worse, better)
}

fn fact(
    kind: Kind,
    claim: &str,
    squares: Bitboard,
    count_elsewhere: usize,
    line: &Continuation,
    other: &Continuation,
) -> Option<Fact> {
    let rival = other.names().next()?;
    let text = format!("After {line}, {claim}, against {count_elsewhere} in the line of {rival}.");
    Some(Fact { squares, ..Fact::new(kind, text, line.clone(), other.clone()) })
}
