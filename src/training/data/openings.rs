//! Seeded starting points for games of the play phase.

use std::path::PathBuf;

use fastrand::Rng;
use shakmaty::{Board, CastlingMode, Role};
use tabiya_files::Fallible;
use tabiya_rules::{Position, Setup, Variant};

use super::{Sample, chunks};

/// Random setups of every variant, Chess960 and ordinary chess, or else setups from self-play.
pub(super) struct Openings {
    /// Each is one drop short of finished.
    setups: Vec<Sample>,
}

impl Openings {
    pub(super) fn new(setup_data: &[PathBuf]) -> Fallible<Self> {
        let mut setups = chunks::load(setup_data)?.concat();
        setups.retain(|sample| {
            sample.board().occupied().count() == 31 && sample.best_drop().is_some()
        });
        if setups.is_empty() && !setup_data.is_empty() {
            return Err("--setups names no data of `setup-data`".into());
        }
        setups.shrink_to_fit();
        Ok(Self { setups })
    }

    pub(super) fn draw(&self, rng: &mut Rng) -> Position {
        let (start, random_plies) = match (rng.choice(&self.setups).and_then(finish), rng.u8(..20))
        {
            (Some(position), _) => (position, 0),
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

fn finish(sample: &Sample) -> Option<Position> {
    let (role, square) = sample.best_drop()?;
    // The drop is known to be legal, and the variants that are trained all castle alike.
    Some(Setup::with_board(Variant::Equinox.into(), &sample.board()).after(role, square))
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
