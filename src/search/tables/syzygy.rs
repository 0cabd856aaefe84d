//! Syzygy endgame tables.

use std::io;
use std::path::Path;

use shakmaty::{Chess, Move, Position};
use shakmaty_syzygy::{AmbiguousWdl, Tablebase, Wdl};

use crate::eval::value::{DRAW, TABLE_WIN};

#[derive(Default)]
pub(crate) struct Tablebases(Tablebase<Chess>);

impl Tablebases {
    /// Returns how many table files the folder holds.
    pub(crate) fn add_folder(&mut self, folder: &Path) -> io::Result<usize> {
        self.0.add_directory(folder)
    }

    fn covers(&self, chess: &Chess) -> bool {
        chess.board().occupied().count() <= self.0.max_pieces() && !chess.castles().any()
    }

    /// The value of a position that a capture or pawn move has just reached.
    pub(crate) fn value(&self, chess: &Chess, ply: usize) -> Option<i32> {
        if chess.halfmoves() != 0 || !self.covers(chess) {
            return None;
        }
        Some(match self.0.probe_wdl_after_zeroing(chess).ok()? {
            Wdl::Win => TABLE_WIN - ply as i32,
            Wdl::Loss => ply as i32 - TABLE_WIN,
            Wdl::BlessedLoss | Wdl::Draw | Wdl::CursedWin => DRAW,
        })
    }

    /// For each move its value and its merit, if the tables know them all. Among winning moves those
    /// that make the fastest progress have the most merit, and among losing ones the slowest.
    pub(crate) fn judge_root(&self, chess: &Chess, moves: &[Move]) -> Option<Vec<(i32, i32)>> {
        let judge = |&mv: &Move| {
            let mut child = chess.clone();
            child.play_unchecked(mv);
            let distance = self.0.probe_dtz(&child).ok()?;
            let plies = match () {
                () if child.is_checkmate() => return Some((TABLE_WIN, TABLE_WIN)),
                () if mv.is_zeroing() => 1,
                () => 1 + distance.ignore_rounding().0.abs(),
            };
            Some(match AmbiguousWdl::from_dtz_and_halfmoves(distance, child.halfmoves()) {
                AmbiguousWdl::Loss | AmbiguousWdl::MaybeLoss => {
                    (TABLE_WIN - plies, TABLE_WIN - plies)
                }
                AmbiguousWdl::Win | AmbiguousWdl::MaybeWin => {
                    (plies - TABLE_WIN, plies - TABLE_WIN)
                }
                // A win that comes too late for the fifty-move rule still gives the opponent room to err.
                drawn => (DRAW, -drawn.signum()),
            })
        };
        self.covers(chess).then(|| moves.iter().map(judge).collect())?
    }
}
