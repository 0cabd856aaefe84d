//! The tactic that a move allows or misses. It is seen on the board, and then put to the test: without
//! the move that carries it out, the cost must come back.

use shakmaty::{Bitboard, Board, Chess, Move, Position as _, Role, Square, attacks};
use tabiya_engine::search::see_reaches;
use tabiya_rules::notation::{san, spell_line};
use tabiya_rules::{Position, pass};

use super::{Cause, CauseKind, Error, Remark, dearest, men};
use crate::continuation::continued;
use crate::facts::worth;
use crate::{Analyst, Continuation, Evaluation};

/// A tactic further into a line has little to do with its first move.
const LATEST_PLY: usize = 5;
/// The share of the cost that must hang on the tactic.
const AT_STAKE: f64 = 0.5;

/// A kind, and words that go on from "which".
type Tactic = (CauseKind, Remark);

impl Analyst<'_> {
    pub(super) fn tactic(&mut self, error: &Error) -> Option<Cause> {
        let mover = error.game.position().turn();
        for (candidate, striker) in [(error.worse, !mover), (error.better, mover)] {
            let line = &candidate.line;
            for (ply, (position, blow)) in line.plies().enumerate().take(LATEST_PLY + 1) {
                let Some((kind, remark)) = seen(line, ply).filter(|_| position.turn() == striker)
                else {
                    continue;
                };
                let with_it = candidate.score.lead() * if striker == mover { 1.0 } else { -1.0 };
                let without = self.lead_without(error, line, ply);
                if without.is_none_or(|without| with_it - without < AT_STAKE * error.cost()) {
                    continue;
                }
                let (verb, first) = if striker == mover { ("misses", 0) } else { ("allows", 1) };
                let moves = spell_line(&line.after(first), &line.moves()[first..=ply]);
                let (name, blow) = (error.worse.name(), san(&position, blow));
                let remark = remark.reworded(|words| match ply - first {
                    0 => format!("{name} {verb} {blow}, which {words}."),
                    _ => format!("{name} {verb} {moves}. There {blow} {words}."),
                });
                // A capture is shown as it is about to be made.
                let is_capture = matches!(kind, CauseKind::Material | CauseKind::Overload);
                let shown = line.shortened(ply + usize::from(!is_capture));
                return Some(remark.into_cause(kind, error.better.mv, shown));
            }
        }
        None
    }

    /// What is left to the side that makes a line's move, if that move is forbidden, and so is
    /// another that only prepares it.
    fn lead_without(&mut self, error: &Error, line: &Continuation, ply: usize) -> Option<f64> {
        let (game, blow) = (continued(error.game, &line.moves()[..ply]), line.moves()[ply]);
        let (mut others, mut forbidden) = (game.position().legal_moves().to_vec(), blow);
        loop {
            others.retain(|&other| other != forbidden);
            others.first()?;
            let next = self.best(&game, &others, self.effort.times(1.0))?;
            let is_the_blow = |mv: &Move| (mv.from(), mv.to()) == (blow.from(), blow.to());
            if forbidden != blow || !next.moves.get(2).is_some_and(is_the_blow) {
                return Some(Evaluation::of(&next).lead());
            }
            forbidden = next.moves[0];
        }
    }
}

/// The tactic, if any, that a line's move looks like.
fn seen(line: &Continuation, ply: usize) -> Option<Tactic> {
    let (before, mv) = (line.after(ply), line.moves()[ply]);
    let after = before.after(mv);
    let (board, from, to) = (after.board(), mv.from()?, mv.to());
    // A recapture only restores the balance.
    let is_recapture =
        ply > 0 && line.moves()[ply - 1].is_capture() && line.moves()[ply - 1].to() == to;
    let wins = !is_recapture && mv.is_capture() && see_reaches(before.chess()?, mv.into(), 1);
    let taken = || {
        let victim = men(before.board(), [to]);
        (wins && !mv.is_en_passant())
            .then(|| (CauseKind::Material, Remark::new(format!("wins {victim}"), [(from, to)])))
    };
    let is_safe = !mv.is_castle() && see_reaches(before.chess()?, mv.into(), 0);
    let by_the_man = || fork(&after, to).or_else(|| pin_or_skewer(board, to));
    is_safe
        .then(by_the_man)
        .flatten()
        .or_else(|| discovered_attack(&before, board, to))
        .or_else(|| overload(before.board(), &line.moves()[ply..]))
        .or_else(taken)
        .or_else(|| {
            let mate = mate_threat(&after)?;
            let remark = Remark::new(format!("threatens mate on {}", mate.1), [mate]);
            Some((CauseKind::MateThreat, remark))
        })
}

fn value(board: &Board, square: Square) -> i32 {
    board.role_at(square).map_or(0, worth)
}

/// Whether the man on `from` would gain by taking the one on `to`, if nothing stood between.
fn is_prey(board: &Board, from: Square, to: Square) -> bool {
    let guards = |side| board.attacks_to(to, side, board.occupied().without(from));
    value(board, to) > value(board, from)
        || board.color_at(to).is_some_and(|it| guards(it).is_empty())
}

fn prey(board: &Board, from: Square) -> Bitboard {
    let enemies = board.color_at(from).map_or(Bitboard::EMPTY, |side| board.by_color(!side));
    (board.attacks_from(from) & enemies)
        .into_iter()
        .filter(|&to| is_prey(board, from, to))
        .collect()
}

fn mate_threat(position: &Position) -> Option<(Square, Square)> {
    let passed = Position::Play(pass(position.chess()?)?);
    let mates = |&mv: &Move| passed.after(mv).chess().is_some_and(Chess::is_checkmate);
    passed.legal_moves().into_iter().find(mates).and_then(|mv| Some((mv.from()?, mv.to())))
}

fn fork(position: &Position, from: Square) -> Option<Tactic> {
    let (board, mate) = (position.board(), mate_threat(position));
    let prey = prey(board, from).without(mate.map_or(Bitboard::EMPTY, |mate| mate.1.into()));
    (prey.without(board.pawns()).any() && (prey.more_than_one() || mate.is_some())).then_some(())?;
    let named = dearest(board, prey);
    let victims = men(board, named.clone());
    let words = match mate {
        Some((_, to)) => format!("makes a double attack: it threatens mate on {to}, and {victims}"),
        None => format!("forks {victims}"),
    };
    Some((CauseKind::Fork, Remark::new(words, named.into_iter().map(|to| (from, to)).chain(mate))))
}

fn pin_or_skewer(board: &Board, from: Square) -> Option<Tactic> {
    let piece = board.piece_at(from)?;
    let (enemies, reach) = (board.by_color(!piece.color), board.attacks_from(from));
    (reach & enemies).without(board.pawns()).into_iter().find_map(|front| {
        let beyond = attacks::attacks(from, piece, board.occupied().without(front)).without(reach);
        let back = (beyond & enemies).first().filter(|&back| is_prey(board, from, back))?;
        let [shield, prize] = [front, back].map(|square| men(board, [square]));
        let (kind, words) = if value(board, back) > value(board, front) {
            (CauseKind::Pin, format!("pins {shield} to {prize}"))
        } else {
            is_prey(board, from, front).then_some(())?;
            (CauseKind::Skewer, format!("skewers {shield} and {prize}"))
        };
        Some((kind, Remark::new(words, [(from, back)])))
    })
}

fn discovered_attack(before: &Position, board: &Board, moved: Square) -> Option<Tactic> {
    let sliders = board.sliders() & board.by_color(before.turn()) & before.board().occupied();
    sliders.without(moved).into_iter().find_map(|from| {
        let new = prey(board, from).without(before.board().attacks_from(from));
        let to = *dearest(board, new.without(board.pawns())).first()?;
        let words = format!("uncovers an attack by {} on {}", men(board, [from]), men(board, [to]));
        Some((CauseKind::DiscoveredAttack, Remark::new(words, [(from, to)])))
    })
}

/// A capture draws a guard away, and then its other ward falls.
fn overload(board: &Board, line: &[Move]) -> Option<Tactic> {
    let &[lure, recapture, blow, ..] = line else { return None };
    let (guard, ward) = (recapture.from()?, blow.to());
    let is_lured = lure.is_capture() && recapture.to() == lure.to() && ward != lure.to();
    let guards = board.attacks_to(ward, board.color_at(guard)?, board.occupied());
    (is_lured && blow.capture() > Some(Role::Pawn) && guards == guard.into()).then_some(())?;
    let words =
        format!("overloads {}: it must also guard {}", men(board, [guard]), men(board, [ward]));
    Some((CauseKind::Overload, Remark::new(words, [(guard, lure.to()), (guard, ward)])))
}

#[cfg(test)]
mod tests {
    use shakmaty::CastlingMode;
    use tabiya_rules::notation::{parse_fen, play_score};
    use tabiya_rules::{Game, Variant};

    use super::*;

    #[test]
    fn each_tactic_is_named_with_its_men() {
        for (board, moves, words) in [
            ("r3k3/8/8/1N6/8/8/8/4K3", "Nc7+", "forks the king on e8 and the rook on a8"),
            ("4k3/8/2n5/8/8/8/8/4KB2", "Bb5", "pins the knight on c6 to the king on e8"),
            ("8/8/8/1k4q1/8/8/7K/R7", "Kh1", ""),
            ("8/8/8/2k3q1/8/8/7K/R7", "Ra5+", "skewers the king on c5 and the queen on g5"),
            (
                "3q3k/8/8/8/3N4/8/8/3R3K",
                "Nb5",
                "uncovers an attack by the rook on d1 on the queen on d8",
            ),
            ("5rk1/5ppp/8/8/8/3B4/8/3Q3K", "Qh5", "threatens mate on h7"),
            (
                "5rk1/5ppp/8/4b3/8/3B4/8/3Q3K",
                "Qh5",
                "makes a double attack: it threatens mate on h7, and the bishop on e5",
            ),
            (
                "7k/3q4/2n5/5b2/8/8/8/K1R2R2",
                "Rxc6 Qxc6 Rxf5",
                "overloads the queen on d7: it must also guard the bishop on f5",
            ),
            ("7k/8/8/3n4/4P3/8/8/K7", "exd5", "wins the knight on d5"),
        ] {
            let start =
                parse_fen(Variant::Chess, &format!("{board} w"), CastlingMode::Standard).unwrap();
            let mut game = Game::from_position(Variant::Chess, start);
            play_score(&mut game, moves).unwrap();
            let found = seen(&Continuation::new(game.start(), game.moves()), 0);
            assert_eq!(found.map(|it| it.1.words).unwrap_or_default(), words);
        }
    }
}
