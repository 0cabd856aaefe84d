//! Static exchange evaluation: what a move wins if both sides go on capturing on its square.

use shakmaty::{Bitboard, Chess, Color, Position as _, Role, attacks};
use tabiya_rules::FlatMove;

/// In hundredths of a pawn, each about 2.5 of the evaluation's units. A king is never taken.
#[inline]
fn worth(role: Option<Role>) -> i32 {
    [0, 100, 320, 320, 500, 950, 0][role.map_or(0, usize::from)]
}

/// What a move wins before any recapture.
#[inline]
pub fn material_gain(mv: FlatMove) -> i32 {
    worth(mv.capture()) + (worth(mv.promotion()) - worth(Some(Role::Pawn))).max(0)
}

/// Whether the exchange that a move starts wins at least `threshold`. Pins are ignored.
pub fn see_reaches(chess: &Chess, mv: FlatMove, threshold: i32) -> bool {
    if mv.castling_side().is_some() {
        return threshold <= 0;
    }
    // By how much the side that captured last is ahead of its goal, if its man is taken in turn.
    let mut surplus = material_gain(mv) - threshold;
    if surplus < 0 {
        return false;
    }
    surplus -= worth(Some(mv.final_role()));
    if surplus >= 0 {
        return true;
    }

    let (board, us, to) = (chess.board(), chess.turn(), mv.to());
    let mut occupied = board.occupied().without(mv.origin()).without(mv.victim_square());
    let diagonal = |occupied| attacks::bishop_attacks(to, occupied) & board.bishops_and_queens();
    let straight = |occupied| attacks::rook_attacks(to, occupied) & board.rooks_and_queens();
    let pawns = |color: Color| attacks::pawn_attacks(!color, to) & board.by_piece(color.pawn());
    let mut attackers = diagonal(occupied)
        | straight(occupied)
        | pawns(us)
        | pawns(!us)
        | (attacks::knight_attacks(to) & board.knights())
        | (attacks::king_attacks(to) & board.kings());
    let mut side = !us;
    loop {
        attackers &= occupied;
        let own = attackers & board.by_color(side);
        if own.is_empty() {
            return side != us;
        }
        let mut roles = Role::ALL[..5].iter().copied();
        let Some(role) = roles.find(|&role| own.intersects(board.by_role(role))) else {
            // The king can take only if nothing takes it back.
            return (side == us) == (attackers == own);
        };
        surplus = -surplus - 1 - worth(Some(role));
        if surplus >= 0 {
            return side == us;
        }
        occupied ^= (own & board.by_role(role)).isolate_first();
        attackers |= match role {
            Role::Pawn | Role::Bishop => diagonal(occupied),
            Role::Rook => straight(occupied),
            Role::Queen => diagonal(occupied) | straight(occupied),
            Role::Knight | Role::King => Bitboard::EMPTY,
        };
        side = !side;
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::CastlingMode;
    use tabiya_rules::Variant;
    use tabiya_rules::notation::{parse_fen, parse_move};

    use super::*;

    #[test]
    fn exchanges_have_their_exact_values() {
        for (fen, token, value) in [
            ("k7/8/8/4p3/8/8/8/K3R3 w", "Rxe5", 100),
            ("k7/8/3p4/4p3/8/8/8/K3R3 w", "Rxe5", -400),
            ("k3r3/8/8/4p3/8/8/4R3/K3R3 w", "Rxe5", 100),
            ("k3r3/4r3/8/4p3/8/8/4R3/K3R3 w", "Rxe5", -400),
            ("8/8/3k4/4p3/8/8/8/K3R3 w", "Rxe5", -400),
            ("8/8/3k4/4p3/8/8/1B6/K3R3 w", "Rxe5", 100),
            ("k7/8/3p4/4n3/3P4/8/8/K3Q3 w", "dxe5", 320),
            ("k7/8/3p4/8/8/5N2/8/K7 w", "Ne5", -320),
            ("k2r4/8/8/3pP3/8/8/8/K2R4 w - d6", "exd6", 100),
            ("k6r/4P3/8/8/8/8/8/K7 w", "e8=Q", -100),
        ] {
            let position = parse_fen(Variant::Chess, fen, CastlingMode::Standard).unwrap();
            let (chess, mv) =
                (position.chess().unwrap(), parse_move(&position, token).unwrap().into());
            assert!(see_reaches(chess, mv, value), "{fen} {token}");
            assert!(!see_reaches(chess, mv, value + 1), "{fen} {token}");
        }
    }
}
