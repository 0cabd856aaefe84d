//! A move as somebody types it in a hurry.

use shakmaty::Move;
use tabiya_rules::Position;
use tabiya_rules::notation::{MoveError, parse_move};

/// The token as it stands comes first, so `bxc3` is a pawn's move wherever a pawn can make it.
pub(super) fn parse(position: &Position, token: &str) -> Result<Move, MoveError> {
    let mut refusal = MoveError::Syntax;
    for spelling in [token.to_owned()].into_iter().chain(respellings(token)) {
        match parse_move(position, &spelling) {
            Ok(mv) => return Ok(mv),
            Err(error) if refusal == MoveError::Syntax => refusal = error,
            Err(_) => {}
        }
    }
    Err(refusal)
}

/// As a pawn's move and as a piece's, with the letters in the case that PGN has.
fn respellings(token: &str) -> impl Iterator<Item = String> {
    let mut lower = token.trim_end_matches(['+', '#']).replace('=', "").to_ascii_lowercase();
    if let Some(promotion) = lower.chars().last().filter(|letter| "qrbn".contains(*letter)) {
        lower.pop();
        lower.extend(['=', promotion.to_ascii_uppercase()]);
    }
    let of_piece = lower.split_at_checked(1).map(|(role, rest)| role.to_ascii_uppercase() + rest);
    // Whoever types `Bxc3` does not mean the pawn.
    let of_pawn = (!token.starts_with('B') || lower.contains('=')).then_some(lower);
    [of_pawn, of_piece].into_iter().flatten()
}

#[cfg(test)]
mod tests {
    use shakmaty::CastlingMode;

    use super::*;
    use tabiya_rules::Variant;
    use tabiya_rules::notation::{parse_fen, san};

    #[test]
    fn letters_may_be_in_either_case_but_a_bishop_is_never_taken_for_a_pawn() {
        let fen = "r3k3/1P6/8/8/2p5/1P6/8/2B1K1N1 w - - 0 1";
        let position = parse_fen(Variant::Chess, fen, CastlingMode::Standard).unwrap();
        let read = |token| parse(&position, token).map(|mv| san(&position, mv));
        let cases = [
            ("nf3", "Nf3"),
            ("NF3", "Nf3"),
            ("b8N", "b8=N"),
            ("b8n", "b8=N"),
            ("B8=n", "b8=N"),
            ("bxa8q", "bxa8=Q+"),
            ("bxc4", "bxc4"),
            ("bf4", "Bf4"),
            ("kd2", "Kd2"),
        ];
        for (token, expected) in cases {
            assert_eq!(read(token).as_deref(), Ok(expected), "{token}");
        }
        assert_eq!([read("Bxc4"), read("nf4")], [Err(MoveError::Illegal), Err(MoveError::Illegal)]);
        assert_eq!([read("é"), read("")], [Err(MoveError::Syntax), Err(MoveError::Syntax)]);
    }
}
