//! What the search needs to know about moves, faster than a full legal list could tell it.

mod noisy;
mod packed;
mod pins;
mod quiet;
mod see;

pub(super) use noisy::for_each_noisy;
pub(super) use packed::PackedMove;
pub(super) use quiet::for_each_quiet;
pub(super) use see::material_gain;
pub use see::see_reaches;

/// Runs the body for each of the mover's men but pawns, with the squares that it attacks. Each role
/// gets its own copy, as a jump by role would be mispredicted.
macro_rules! for_each_piece {
    ($chess:ident, |$role:ident, $from:ident, $reach:ident| $body:block) => {
        for_each_piece!([Knight, Bishop, Rook, Queen, King] $chess $role $from $reach $body)
    };
    ([$($each:ident),*] $chess:ident $role:ident $from:ident $reach:ident $body:block) => {$(
        let $role = Role::$each;
        for $from in $chess.our($role) {
            let $reach = attacks::attacks($from, $role.of($chess.turn()), $chess.board().occupied());
            $body
        }
    )*};
}
use for_each_piece;

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use shakmaty::{Move, Position as _};

    use super::*;
    use tabiya_rules::{attacked_by, random_positions};

    #[test]
    fn noisy_and_quiet_moves_are_exactly_the_legal_ones() {
        for position in random_positions(1).take(60_000) {
            let Some(chess) = position.chess() else { continue };
            let mut generated = HashSet::<Move>::new();
            for_each_noisy(chess, chess.is_check(), |mv| {
                assert!(mv.is_noisy() && generated.insert(mv.into()));
            });
            for_each_quiet(chess, attacked_by(chess.board(), !chess.turn()), |mv| {
                assert!(!mv.is_noisy() && generated.insert(mv.into()));
            });
            assert_eq!(generated, chess.legal_moves().into_iter().collect());
        }
    }
}
