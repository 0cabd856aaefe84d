//! What the search needs to know about moves, faster than a full legal list could tell it.

mod noisy;
mod packed;
mod pins;
mod quiet;
mod see;

pub(super) use noisy::{for_each_noisy, is_noisy};
pub(super) use packed::PackedMove;
pub(super) use quiet::for_each_quiet;
pub(super) use see::material_gain;
pub(crate) use see::see_reaches;

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use shakmaty::Position as _;

    use super::*;
    use crate::rules::{attacked_by, random_positions};

    #[test]
    fn noisy_and_quiet_moves_are_exactly_the_legal_ones() {
        for position in random_positions(1).take(60_000) {
            let Some(chess) = position.chess() else { continue };
            let mut generated = HashSet::new();
            for_each_noisy(chess, chess.is_check(), |mv| {
                assert!(is_noisy(mv) && generated.insert(mv));
            });
            for_each_quiet(chess, attacked_by(chess.board(), !chess.turn()), |mv| {
                assert!(!is_noisy(mv) && generated.insert(mv));
            });
            assert_eq!(generated, chess.legal_moves().into_iter().collect());
        }
    }
}
