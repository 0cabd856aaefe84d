//! Tells a player why a move of the play phase is illegal.

use shakmaty::uci::UciMove;
use shakmaty::{Bitboard, Chess, Piece, Position as _, Role, Square, attacks};

use super::{MoveError, names};
use crate::{Position, pawn_pushes};

/// The error's own sentence, or a closer one if the token names both squares, as a mouse does.
pub fn explain_error(position: &Position, token: &str, error: &MoveError) -> String {
    match (error, position.chess(), token.parse()) {
        (MoveError::Illegal, Some(chess), Ok(UciMove::Normal { from, to, .. })) => {
            explain(chess, from, to)
        }
        _ => error.to_string(),
    }
}

fn explain(chess: &Chess, from: Square, to: Square) -> String {
    let side = names::side(chess.turn());
    let Some(piece) = chess.board().piece_at(from) else {
        return format!("nothing stands on {from}");
    };
    let role = names::role(piece.role);
    let is_legal_otherwise =
        || chess.legal_moves().iter().any(|mv| mv.from() == Some(from) && mv.to() == to);
    if piece.color != chess.turn() {
        format!("it is {side}'s turn")
    } else if let Some(may_castle) = castling_right(chess, piece, from, to) {
        let cause = if may_castle {
            "the way must be clear, and the king may not be in check, cross it or end in it"
        } else {
            "that king and rook have no right to"
        };
        format!("{side} cannot castle there: {cause}")
    } else if chess.us().contains(to) {
        format!("one of {side}'s own pieces stands on {to}")
    } else if !reach(chess, piece, from).contains(to) {
        format!("the {role} on {from} cannot reach {to}")
    } else if is_legal_otherwise() {
        "a pawn on the last rank, and nothing else, becomes a queen, rook, bishop or knight".into()
    } else if chess.is_check() {
        format!("{side}'s king would still be in check")
    } else {
        format!("{side}'s king would be in check")
    }
}

/// If the move looks like castling, whether the side has the right on that wing.
fn castling_right(chess: &Chess, piece: Piece, from: Square, to: Square) -> Option<bool> {
    let is_on_first_rank = [from, to].iter().all(|square| square.rank() == piece.color.backrank());
    let is_leap = from.distance(to) == 2 || chess.our(Role::Rook).contains(to);
    let wing = shakmaty::CastlingSide::from_king_side(to > from);
    (piece.role == Role::King && is_on_first_rank && is_leap)
        .then(|| chess.castles().has(piece.color, wing))
}

/// Where the piece could go if its king's safety did not matter.
fn reach(chess: &Chess, piece: Piece, from: Square) -> Bitboard {
    let occupied = chess.board().occupied();
    let attacked = attacks::attacks(from, piece, occupied);
    if piece.role != Role::Pawn {
        return attacked;
    }
    let victims = chess.them() | chess.maybe_ep_square().map_or(Bitboard::EMPTY, Bitboard::from);
    pawn_pushes(piece.color, from.into(), occupied) | (attacked & victims)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::{parse_move, play_score};
    use crate::{Game, Variant};

    #[test]
    fn each_kind_of_illegal_move_has_its_own_sentence() {
        let cases = [
            ("", "e3e4", "nothing stands on e3"),
            ("", "e7e5", "it is White's turn"),
            ("", "d1d2", "one of White's own pieces stands on d2"),
            ("", "f1c4", "the bishop on f1 cannot reach c4"),
            ("", "e2d3", "the pawn on e2 cannot reach d3"),
            ("e3 e6", "e3e5", "the pawn on e3 cannot reach e5"),
            ("", "e2e4q", "a pawn on the last rank"),
            ("", "e1g1", "White cannot castle there: the way must be clear"),
            ("e4 e5 Ke2 a6 Ke1 a5", "e1h1", "White cannot castle there: that king and rook"),
            ("e4 e5 a3 Qh4", "f2f4", "White's king would be in check"),
            ("e4 f5 Qh5", "a7a6", "Black's king would still be in check"),
            ("", "Nf6", "not a legal move"),
        ];
        for (score, token, expected) in cases {
            let mut game = Game::new(Variant::Chess);
            play_score(&mut game, score).unwrap();
            let error = parse_move(game.position(), token).unwrap_err();
            let sentence = explain_error(game.position(), token, &error);
            assert!(sentence.starts_with(expected), "{token}: {sentence}");
        }
    }
}
