//! Men that are attacked and undefended, or attacked by a cheaper man.

use shakmaty::{Bitboard, Board, Piece, Position as _, Role, Square};

use super::{Fact, Kind};
use crate::notation::names;
use crate::rules::Position;

/// A wild setup can have a dozen men hanging, and the dearest tell the story.
const MOST_NAMED: usize = 3;

struct Threat {
    victim: (Square, Piece),
    attacker: (Square, Role),
}

/// What hangs after the drop and did not before, and the other way round.
pub(super) fn changes(before: &Position, after: &Position) -> Vec<Fact> {
    let (old, new) = (threats(before.board()), threats(after.board()));
    let is_in = |threats: &[Threat], threat: &Threat| {
        threats.iter().any(|known| known.victim == threat.victim)
    };
    let arisen = new.iter().filter(|threat| !is_in(&old, threat));
    let arisen = arisen.map(|threat| {
        Fact::new(
            Kind::Hangs,
            threat.squares(),
            format!("As the board stands, {}.", threat.clause()),
        )
    });
    let saved = old.iter().filter(|threat| !is_in(&new, threat)).map(|threat| {
        let (square, piece) = threat.victim;
        Fact::new(
            Kind::Saved,
            square,
            format!("The {} on {square} no longer hangs.", names::piece(piece)),
        )
    });
    arisen.take(MOST_NAMED).chain(saved.take(MOST_NAMED)).collect()
}

/// What hangs in the finished setup, which may lie some drops beyond the position after ours.
pub(super) fn in_play(finished: &Position, after: &Position) -> Option<Fact> {
    let chess = finished.chess()?;
    let threats = threats(chess.board());
    let named = || threats.iter().take(MOST_NAMED);
    let check = chess.is_check().then(|| "the white king is in check".to_owned());
    let mut clauses: Vec<String> = check.into_iter().chain(named().map(Threat::clause)).collect();
    if clauses.is_empty() {
        clauses.push("nothing hangs".to_owned());
    }
    let line = if after.is_drop_phase() { " after this line" } else { "" };
    let text = format!("When White starts play{line}, {}.", clauses.join("; "));
    let squares = named().map(Threat::squares).fold(chess.checkers(), Bitboard::with);
    Some(Fact::new(Kind::HangsInPlay, squares, text))
}

/// The dearest victim first.
fn threats(board: &Board) -> Vec<Threat> {
    let mut threats: Vec<_> =
        board.iter().filter_map(|victim| Threat::against(board, victim)).collect();
    threats.sort_by_key(|threat| std::cmp::Reverse(worth(threat.victim.1.role)));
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

    fn clause(&self) -> String {
        let ((square, piece), (from, role)) = (self.victim, self.attacker);
        let (victim, attacker) = (names::piece(piece), names::role(role));
        format!("the {victim} on {square} hangs to the {attacker} on {from}")
    }

    fn squares(&self) -> Bitboard {
        Bitboard::from(self.victim.0).with(self.attacker.0)
    }
}

fn worth(role: Role) -> u8 {
    match role {
        Role::Pawn => 1,
        Role::Knight | Role::Bishop => 3,
        Role::Rook => 5,
        Role::Queen => 9,
        Role::King => u8::MAX,
    }
}
