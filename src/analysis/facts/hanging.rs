//! Threats among the drops: men that are attacked and undefended, or attacked by a cheaper man.

use shakmaty::{Board, Color, Piece, Role, Square};
use tabiya_rules::notation::names;

use super::material::worth;
use super::{Fact, Kind};
use crate::continuation::Continuation;

/// A threat that arises later in a line has little to do with its first drop.
const LATEST_PLY: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Threat {
    victim: (Square, Piece),
    attacker: (Square, Role),
}

/// A threat that lasts to the end of one line's drops and not of the other's, if that leaves the
/// mover more at stake in the worse line.
pub(super) fn contrast(worse: &Continuation, better: &Continuation) -> Option<Fact> {
    let mover = worse.after(0).turn();
    let [worse, better] = [worse, better].map(|line| line.shortened(line.drops()));
    let exposure = |line: &Continuation| {
        let dearest =
            |side| threats(line.end().board(), side).first().copied().map_or(0, Threat::worth);
        dearest(mover) - dearest(!mover)
    };
    (exposure(&worse) > exposure(&better)).then_some(())?;
    lasting(Kind::Hangs, mover, &worse, &better)
        .or_else(|| lasting(Kind::MissedThreat, !mover, &better, &worse))
}

fn lasting(kind: Kind, side: Color, line: &Continuation, other: &Continuation) -> Option<Fact> {
    let (length, end) = (line.moves().len(), other.moves().len());
    // A threat that only the other line's last drop lifts was there all along.
    let last_two = end.saturating_sub(1).max(1)..=end;
    let elsewhere: Vec<_> =
        last_two.flat_map(|plies| threats(other.after(plies).board(), side)).collect();
    threats(line.end().board(), side).into_iter().find_map(|threat| {
        let stands = |&plies: &usize| threats(line.after(plies).board(), side).contains(&threat);
        let since = (1..=length).rev().take_while(stands).last()?;
        // The search must have had a turn in which to meet it.
        let is_tested = length - since >= 2 || !line.end().is_drop_phase();
        // Another man that hangs on the same square would belie the contrast.
        let is_news = elsewhere.iter().all(|other| other.victim.0 != threat.victim.0);
        (since <= LATEST_PLY && is_tested && is_news).then_some(())?;
        let ((square, piece), (from, role)) = (threat.victim, threat.attacker);
        let text = format!(
            "After {}, the {} on {square} hangs to the {} on {from}, and it still does when the \
             searched drops end. In the line of {} it does not.",
            line.shortened(since),
            names::piece(piece),
            names::role(role),
            other.names().next()?,
        );
        Some(Fact::new(kind, text, line.clone(), other.clone()).showing_arrow(since, from, square))
    })
}

/// Those against one side, the dearest victim first.
fn threats(board: &Board, side: Color) -> Vec<Threat> {
    let men = board.iter().filter(|(_, piece)| piece.color == side);
    let mut threats: Vec<_> = men.filter_map(|victim| Threat::against(board, victim)).collect();
    threats.sort_by_key(|threat| -threat.worth());
    threats
}

impl Threat {
    fn against(board: &Board, victim: (Square, Piece)) -> Option<Self> {
        let (square, Piece { color, role }) = victim;
        let attackers = board.attacks_to(square, !color, board.occupied()).into_iter();
        let attackers = attackers.filter_map(|from| Some((from, board.role_at(from)?)));
        let attacker = attackers.min_by_key(|&(_, role)| worth(role))?;
        // A defender may stand behind the attacker.
        let is_defended =
            board.attacks_to(square, color, board.occupied().without(attacker.0)).any();
        let hangs = role != Role::King && (!is_defended || worth(attacker.1) < worth(role));
        hangs.then_some(Self { victim, attacker })
    }

    fn worth(self) -> i32 {
        worth(self.victim.1.role)
    }
}
