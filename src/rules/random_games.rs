//! Seeded positions for property tests.

use super::{Position, Variant};

/// Every position of endless random games, of each variant in turn.
pub fn random_positions(seed: u64) -> impl Iterator<Item = Position> {
    const PLIES_PER_GAME: usize = 150;
    let mut seeds = fastrand::Rng::with_seed(seed);
    Variant::ALL.iter().cycle().flat_map(move |&variant| {
        let mut rng = seeds.fork();
        let next = move |at: &Position| rng.choice(at.legal_moves()).map(|mv| at.after(mv));
        std::iter::successors(Some(Position::start(variant)), next).take(PLIES_PER_GAME)
    })
}
