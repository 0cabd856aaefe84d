//! Armies such as chess players know, for a side that places without regard to the other.

use fastrand::Rng;
use shakmaty::{Color, Move, Rank};
use tabiya_engine::eval::Evaluator;
use tabiya_rules::{FixedSetup, Position, Variant, as_whites};

use super::gumbel;

/// On each move's value, in the evaluation's units, so that openings differ and yet make sense.
const NOISE: f32 = 15.0;

/// One side's men after a quiet chess opening, in a random order.
pub(super) fn from_an_opening(evaluator: &mut Evaluator, rng: &mut Rng) -> FixedSetup {
    let mut position = Position::start(Variant::Chess);
    for _ in 0..rng.u8(12..=32) {
        let stays_home = |mv: &Move| position.turn().relative_rank(mv.to().rank()) <= Rank::Fourth;
        let moves = position.legal_moves().into_iter().filter(stays_home);
        let children = moves.map(|mv| position.after(mv)).filter(|child| !child.is_check());
        let best = children
            .min_by_key(|child| evaluator.evaluate_afresh(child) - (NOISE * gumbel(rng)) as i32);
        position = best.unwrap_or(position);
    }
    let side = Color::from_white(rng.bool());
    let men = position.board().iter().filter(|(_, piece)| piece.color == side);
    let mut drops: Vec<_> =
        men.map(|(to, piece)| as_whites(side, Move::Put { role: piece.role, to })).collect();
    rng.shuffle(&mut drops);
    FixedSetup { name: String::new(), drops }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn armies_are_whole_in_their_own_half_and_differ() {
        let (mut engine, mut rng) = (crate::small_engine(&[]).unwrap(), Rng::with_seed(1));
        let mut seen = HashSet::new();
        for _ in 0..20 {
            let mut army = from_an_opening(engine.evaluator(), &mut rng);
            assert_eq!(army.drops.len(), 16);
            assert!(army.drops.iter().all(|(_, square)| square.rank() <= Rank::Fourth));
            army.drops.sort_unstable();
            assert!(seen.insert(army.drops));
        }
    }
}
