//! What a line wins or loses once its captures have settled.

use std::cmp::Reverse;

use shakmaty::{ByRole, Color, Move, Role};
use tabiya_rules::Position;
use tabiya_rules::notation::names;

use super::{Fact, Kind};
use crate::continuation::Continuation;
use crate::evaluation::Cost;

/// Further into play, a line is too unsure to promise anything.
const PLIES_TRUSTED: usize = 10;
/// Material explains a cost only if each pawn of it is worth this much, up to a piece's three.
const LEAST_CENTIPAWNS_A_PAWN: i32 = 25;

pub(super) struct Haul {
    /// As far as it takes to show the result.
    line: Continuation,
    /// The men that the line's first mover has gained on the opponent.
    men: ByRole<i32>,
}

impl Haul {
    /// `None` if the line comes to no rest in play.
    pub fn of(line: &Continuation) -> Option<Self> {
        let start = line.after(0);
        let haul = |plies: usize| {
            let [was, is] = [&start, &line.after(plies)].map(|at| surplus(at, start.turn()));
            Self { line: line.shortened(plies), men: ByRole::new_with(|role| is[role] - was[role]) }
        };
        let first = line.drops().max(1);
        let rests = (first..=first + PLIES_TRUSTED).filter(|&plies| is_at_rest(line, plies));
        let mut hauls = rests.rev().map(haul);
        let last = hauls.next()?;
        let men = last.men;
        Some(hauls.take_while(|earlier| earlier.men == men).last().unwrap_or(last))
    }

    fn pawns(&self) -> i32 {
        Role::ALL.into_iter().map(|role| self.men[role] * worth(role)).sum()
    }

    /// As in `After 17. dxc5, White has won a bishop for a pawn.`
    fn sentence(&self) -> String {
        let sign = self.pawns().signum();
        let men = |sign: i32| {
            let name = |role: Role| match self.men[role] * sign {
                ..=0 => None,
                1 => Some(format!("a {}", names::role(role))),
                count => Some(format!("{count} {}s", names::role(role))),
            };
            names::listed(&Role::ALL.into_iter().rev().filter_map(name).collect::<Vec<_>>(), "and")
        };
        let winner = names::side(self.line.after(0).turn() ^ (sign < 0));
        let result = match (sign, men(-sign)) {
            (0, _) => "neither side has won material".to_owned(),
            (_, price) if price.is_empty() => format!("{winner} has won {}", men(sign)),
            (_, price) => format!("{winner} has won {} for {price}", men(sign)),
        };
        format!("After {}, {result}.", self.line)
    }
}

pub(super) fn contrast(worse: &Haul, better: &Haul, cost: Cost) -> Option<Fact> {
    let gap = better.pawns() - worse.pawns();
    let fits = cost.cp.is_none_or(|cp| cp >= gap.min(3) * LEAST_CENTIPAWNS_A_PAWN);
    (gap > 0 && fits).then_some(())?;
    let (kind, shown, other) = if worse.pawns() < 0 {
        (Kind::Loses, worse, better)
    } else {
        (Kind::MissedGain, better, worse)
    };
    let winner = shown.line.after(0).turn() ^ (kind == Kind::Loses);
    let winners = shown.line.plies().enumerate().filter(|(_, (at, _))| at.turn() == winner);
    let prize = |mv: Move| mv.capture().max(mv.promotion()).map(worth);
    let (ply, _) = winners.min_by_key(|&(_, (_, mv))| Reverse(prize(mv)))?;
    let text = format!("{} {}", shown.sentence(), other.sentence());
    Some(Fact::new(kind, text, shown.line.clone(), other.line.clone()).showing_move(ply))
}

/// Whether, after so many plies, the line goes on with a quiet move of play, or the game is over.
fn is_at_rest(line: &Continuation, plies: usize) -> bool {
    let position = line.after(plies);
    let Some(&next) = line.moves().get(plies) else {
        return plies == line.moves().len() && position.outcome().is_some();
    };
    let is_forcing = next.is_capture() || next.is_promotion() || position.after(next).is_check();
    !position.is_check() && !is_forcing
}

/// How many more of each kind a side has than its opponent, on the board and in hand.
fn surplus(position: &Position, side: Color) -> ByRole<i32> {
    let count = |role: Role, side: Color| {
        position.board().by_piece(role.of(side)).count() as i32
            + i32::from(position.hand(side).count(role))
    };
    ByRole::new_with(|role| count(role, side) - count(role, !side))
}

/// In pawns. The king is dearer than anything that it could take.
pub fn worth(role: Role) -> i32 {
    ByRole { pawn: 1, knight: 3, bishop: 3, rook: 5, queen: 9, king: 100 }[role]
}
