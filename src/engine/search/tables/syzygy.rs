//! Syzygy endgame tables.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use shakmaty::{Chess, Position};
use shakmaty_syzygy::{Dtz, MaybeRounded, Syzygy, SyzygyError, Tablebase, Wdl};

use crate::eval::value::{DRAW, TABLE_WIN};

#[derive(Default)]
pub(crate) struct Tablebases {
    tables: Tablebase<Chess>,
    /// Damage inside a file shows only when that part is read. Each such table is named once.
    complaints: Mutex<HashSet<String>>,
}

impl Tablebases {
    /// Returns how many tables were added. Those that cannot be used go into `damaged`.
    pub(crate) fn add_folder(
        &mut self,
        folder: &Path,
        damaged: &mut Vec<(PathBuf, io::Error)>,
    ) -> io::Result<usize> {
        let mut count = 0;
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            match check_magic(&path).and_then(|()| self.tables.add_file(&path)) {
                Ok(()) => count += 1,
                // The name is not a table's.
                Err(error) if error.kind() == ErrorKind::InvalidInput => {}
                Err(error) => damaged.push((path, error)),
            }
        }
        Ok(count)
    }

    pub fn covers(&self, chess: &Chess) -> bool {
        chess.board().occupied().count() <= self.tables.max_pieces() && !chess.castles().any()
    }

    /// The value of a position that a capture or pawn move has just reached.
    pub fn value(&self, chess: &Chess, ply: usize) -> Option<i32> {
        if chess.halfmoves() != 0 || !self.covers(chess) {
            return None;
        }
        Some(match self.wdl(chess)? {
            Wdl::Win => TABLE_WIN - ply as i32,
            Wdl::Loss => ply as i32 - TABLE_WIN,
            Wdl::BlessedLoss | Wdl::Draw | Wdl::CursedWin => DRAW,
        })
    }

    /// The result as if the fifty-move count stood at zero.
    pub fn wdl(&self, chess: &Chess) -> Option<Wdl> {
        self.tables.probe_wdl_after_zeroing(chess).inspect_err(|error| self.complain(error)).ok()
    }

    pub(crate) fn dtz(&self, chess: &Chess) -> Option<MaybeRounded<Dtz>> {
        self.tables.probe_dtz(chess).inspect_err(|error| self.complain(error)).ok()
    }

    fn complain(&self, error: &SyzygyError) {
        if let SyzygyError::ProbeFailed { metric, material, .. } = error {
            let mut complaints = self.complaints.lock().unwrap_or_else(PoisonError::into_inner);
            if complaints.insert(format!("{metric} {material}")) {
                log::warn!("a Syzygy table is damaged: {error}");
            }
        }
    }
}

fn check_magic(path: &Path) -> io::Result<()> {
    let is_named = |extension| path.extension().is_some_and(|it| it == extension);
    let kind = [Chess::TBW, Chess::TBZ].into_iter().find(|kind| is_named(kind.ext));
    // Opening a pipe could wait for ever.
    let kind = kind.filter(|_| path.is_file()).ok_or(ErrorKind::InvalidInput)?;
    let mut magic = [0; 4];
    File::open(path)?.read_exact(&mut magic)?;
    (magic == kind.magic)
        .then_some(())
        .ok_or_else(|| io::Error::other("it does not begin as a table does"))
}
