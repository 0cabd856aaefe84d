//! Equinox's dead-end test, against a search of every way to finish an army.

use tabiya::rules::{Position, Rule, Variant};
use tabiya::shakmaty::{Bitboard, Color, File, Move, Rank, Role, Square, attacks};

/// One side's men, as seen from its own edge.
#[derive(Clone, Copy, Default)]
struct Army {
    pawns: Bitboard,
    pieces: Bitboard,
    rooks: Bitboard,
}

impl Army {
    fn with(mut self, role: Role, square: Square) -> Self {
        if role == Role::Pawn { &mut self.pawns } else { &mut self.pieces }.add(square);
        self.rooks.set(square, role == Role::Rook);
        self
    }

    fn keeps_the_quotas(self) -> bool {
        (self.pawns & Rank::Fourth).count() <= 2
            && (self.pawns & Rank::Third).count() <= 3
            && (self.pieces & Rank::Fourth).count() <= 1
            && self.pieces.without(Rank::First).count() <= 4
    }

    /// Tries every square for each pawnless file, then for each piece in hand.
    fn can_finish(self, hand: &[Role]) -> bool {
        let occupied = self.pawns | self.pieces;
        let pawnless = File::ALL.into_iter().find(|&file| self.pawns.is_disjoint(file));
        let (role, zone, rest) = match (pawnless, hand) {
            (Some(file), _) => (Role::Pawn, (Bitboard::SOUTH & file).without(Rank::First), hand),
            (None, [role @ (Role::King | Role::Queen), rest @ ..]) => {
                (*role, Rank::First.into(), rest)
            }
            (None, [role, rest @ ..]) => (*role, Bitboard::SOUTH, rest),
            (None, []) => {
                return attacks::rook_attacks(self.rooks.first().unwrap(), occupied)
                    .is_disjoint(self.rooks);
            }
        };
        let mut larger = zone.without(occupied).into_iter().map(|square| self.with(role, square));
        larger.any(|army| army.keeps_the_quotas() && army.can_finish(rest))
    }
}

fn can_finish_after(position: &Position, role: Role, square: Square) -> bool {
    let side = position.turn();
    let own_men = position.board().iter().filter(|(_, piece)| piece.color == side);
    let men = own_men.map(|(square, piece)| (square, piece.role)).chain([(square, role)]);
    let army = men.fold(Army::default(), |army, (square, role)| {
        army.with(role, side.fold_wb(square, square.flip_vertical()))
    });
    let mut hand: Vec<Role> = position.hand(side).pieces().collect();
    hand.remove(hand.iter().position(|&held| held == role).unwrap());
    hand.retain(|&held| held != Role::Pawn);
    army.can_finish(&hand)
}

/// Dead ends are rare in random play, so most drops crowd one wing or hold the rooks back.
fn awkward_drop(position: &Position, rng: &mut fastrand::Rng) -> Option<Move> {
    let (drops, home) = (position.legal_moves(), position.turn().backrank());
    let is_awkward = |drop: &&Move| match drop.role() {
        Role::Rook => false,
        Role::Pawn => drop.to().rank().distance(home) > 1,
        Role::King | Role::Queen => drop.to().file() <= File::B,
        _ => drop.to().rank() != home && drop.to().file().to_u32() < 3,
    };
    let awkward: Vec<&Move> = drops.iter().filter(is_awkward).collect();
    rng.choice(awkward).filter(|_| rng.u8(..3) > 0).or(rng.choice(&drops)).copied()
}

#[test]
fn a_drop_is_a_dead_end_exactly_when_no_completion_exists() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut dead_ends = [0; 2];
    for _ in 0..150 {
        let mut position = Position::start(Variant::Equinox);
        while position.is_drop_phase() {
            for (role, square) in
                Role::ALL.into_iter().flat_map(|role| Square::ALL.map(|square| (role, square)))
            {
                if let verdict @ (Ok(()) | Err(Rule::DeadEnd)) = position.check_drop(role, square) {
                    let fen = || tabiya::notation::fen(&position);
                    assert_eq!(
                        verdict.is_ok(),
                        can_finish_after(&position, role, square),
                        "{} {role:?} {square}",
                        fen()
                    );
                    dead_ends[usize::from(square.rank() == position.turn().backrank())] +=
                        u32::from(verdict.is_err());
                }
            }
            let Some(drop) = awkward_drop(&position, &mut rng) else {
                assert_eq!(
                    position.hand(Color::White).len(),
                    0,
                    "only the last drop can be missing"
                );
                break;
            };
            position = position.play(drop).unwrap();
        }
    }
    // Off the first rank they are the pawns' fault, and on it the rooks'.
    assert!(dead_ends.iter().all(|&seen| seen > 50), "{dead_ends:?}");
}
