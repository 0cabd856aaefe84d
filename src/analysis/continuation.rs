//! A line of drops and moves that can spell itself.

use std::fmt;

use serde::{Serialize, Serializer};
use shakmaty::{CastlingMode, Move};
use tabiya_rules::notation::{san, spell_line, uci};
use tabiya_rules::{Game, Position};

/// Legal drops and moves from some position. It prints numbered, and serialises as a list.
#[derive(Clone, Debug)]
pub struct Continuation {
    start: Position,
    moves: Vec<Move>,
}

impl Continuation {
    /// The moves must be legal.
    pub(crate) fn new(start: &Position, moves: &[Move]) -> Self {
        Self { start: start.clone(), moves: moves.to_vec() }
    }

    /// Its drops and moves.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Each drop or move, with the position in which it is made.
    pub fn plies(&self) -> impl Iterator<Item = (Position, Move)> {
        self.start.plies(&self.moves)
    }

    /// The position after so many plies, or after all that there are.
    pub fn after(&self, plies: usize) -> Position {
        self.moves.iter().take(plies).fold(self.start.clone(), |position, &mv| position.after(mv))
    }

    /// The position that it leads to.
    pub fn end(&self) -> Position {
        self.after(self.moves.len())
    }

    /// How many of its plies are drops.
    pub fn drops(&self) -> usize {
        self.moves.iter().take_while(|mv| mv.is_put()).count()
    }

    /// Each drop or move as PGN writes it.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.plies().map(|(position, mv)| san(&position, mv))
    }

    /// So many of its first plies.
    pub fn shortened(&self, plies: usize) -> Self {
        Self::new(&self.start, &self.moves[..plies.min(self.moves.len())])
    }
}

impl fmt::Display for Continuation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&spell_line(&self.start, &self.moves))
    }
}

impl Serialize for Continuation {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.names())
    }
}

/// As in `N@f3`.
pub fn drop_name(drop: Move) -> String {
    uci(drop, CastlingMode::Standard)
}

/// The game after these legal drops and moves.
pub(super) fn continued(game: &Game, moves: &[Move]) -> Game {
    let mut game = game.clone();
    moves.iter().try_for_each(|&mv| game.play(mv)).expect("a searched line is legal");
    game
}
