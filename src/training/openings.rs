//! Seeded starting points for games of the play phase.

use std::path::Path;

use fastrand::Rng;
use shakmaty::{Board, CastlingMode, Role};

use super::Result;
use super::chunks::at;
use crate::notation;
use crate::rules::{Position, Variant};

/// Random setups of every variant, Chess960 and ordinary chess, or else the positions of a book.
pub(super) struct Openings {
    book: Vec<Position>,
}

impl Openings {
    pub(super) fn new(book: Option<&Path>) -> Result<Self> {
        let Some(path) = book else { return Ok(Self { book: Vec::new() }) };
        let text = std::fs::read_to_string(path).map_err(|error| at(path, &error))?;
        let parse = |line: &str| {
            let fen = line.split_whitespace().take(4).collect::<Vec<_>>().join(" ");
            notation::parse_fen(Variant::Chess, &fen, CastlingMode::Standard)
        };
        let book: std::result::Result<_, _> = text.lines().map(parse).collect();
        Ok(Self { book: book.map_err(|error| at(path, &error))? })
    }

    pub(super) fn draw(&self, rng: &mut Rng) -> Position {
        let (start, random_plies) = match (rng.choice(&self.book), rng.u8(..20)) {
            (Some(position), _) => (position.clone(), rng.u8(..3)),
            (None, 0..6) => (random_setup(Variant::RandomOpening, rng), 0),
            (None, 6..13) => (random_setup(Variant::Equinox, rng), 0),
            (None, 13..15) => (random_setup(Variant::Placement, rng), 2),
            (None, 15) => (chess960(rng), 4),
            (None, _) => (Position::start(Variant::Chess), rng.u8(6..10)),
        };
        (0..random_plies).fold(start, |position, _| {
            rng.choice(position.legal_moves()).map_or(position.clone(), |mv| position.after(mv))
        })
    }
}

fn chess960(rng: &mut Rng) -> Position {
    let board = Board::chess960(rng.u32(..960));
    let setup = shakmaty::Setup { castling_rights: board.rooks(), board, ..Default::default() };
    Position::Play(setup.position(CastlingMode::Chess960).expect("a Chess960 start is legal"))
}

/// Half of the kings go on their own first rank, as they mostly do in real games.
fn random_setup(variant: Variant, rng: &mut Rng) -> Position {
    let kings_stay_home = rng.bool();
    let mut position = Position::start(variant);
    while position.is_drop_phase() {
        let mut drops = position.legal_moves();
        let home = position.turn().backrank();
        drops.retain(|drop| {
            !kings_stay_home || drop.role() != Role::King || drop.to().rank() == home
        });
        position = rng.choice(drops).map_or(Position::start(variant), |drop| position.after(drop));
    }
    position
}
