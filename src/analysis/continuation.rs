//! A line of drops and moves that can spell itself.

use std::fmt;

use serde::{Serialize, Serializer};
use shakmaty::{CastlingMode, Move};

use crate::notation::{san, spell_line, uci};
use crate::rules::Game;

/// Legal drops and moves from some position. It prints numbered, and serialises as a list.
#[derive(Clone, Debug)]
pub(crate) struct Continuation(Game);

impl Continuation {
    pub(super) fn new(game: &Game, moves: &[Move]) -> Self {
        let mut line = Game::from_position(game.variant(), game.position().clone());
        // A line is worth showing as far as it is legal.
        let _ = moves.iter().try_for_each(|&mv| line.play(mv));
        Self(line)
    }

    pub(crate) fn moves(&self) -> &[Move] {
        self.0.moves()
    }

    /// Each drop or move as PGN writes it.
    pub(super) fn names(&self) -> impl Iterator<Item = String> {
        self.0.plies().map(|(position, mv)| san(&position, mv))
    }

    pub(super) fn shortened(&self, plies: usize) -> Self {
        let mut line = self.0.clone();
        line.truncate(plies);
        Self(line)
    }
}

impl fmt::Display for Continuation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&spell_line(self.0.start(), self.0.moves()))
    }
}

impl Serialize for Continuation {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.names())
    }
}

/// As in `N@f3`.
pub(super) fn drop_name(drop: Move) -> String {
    uci(drop, CastlingMode::Standard)
}
