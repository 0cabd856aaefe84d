//! Syzygy endgame tables: probes within the search, and the ranking of the root moves before it.
//!
//! The search cannot see as far as the tables, so it only chooses among the moves that they rank
//! alike, unless it finds a mate.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use shakmaty::{Chess, Move, Position as _};
use shakmaty_syzygy::{AmbiguousWdl, Dtz, MaybeRounded, Syzygy, SyzygyError, Tablebase, Wdl};
use tabiya_rules::notation::names::quoted;
use tabiya_rules::{Game, Position, key};

use crate::eval::value::{DRAW, TABLE_WIN, is_mate};
use crate::platform;

pub struct Tablebases {
    tables: Tablebase<Chess>,
    /// Damage inside a file shows only when that part is read. Each such table is named once.
    reported: Mutex<HashSet<String>>,
}

impl Tablebases {
    /// `None` if the folders hold no table. What cannot be used is told in `warnings`.
    pub fn open(folders: &[PathBuf], warnings: &mut Vec<String>) -> Option<Self> {
        let mut found = Self { tables: platform::tablebase()?, reported: Mutex::default() };
        for folder in folders {
            let name = quoted(&folder.to_string_lossy());
            match found.add_folder(folder, &name, warnings) {
                Ok(0) => warnings.push(format!("there are no Syzygy tables in {name}")),
                Ok(count) => log::info!("found {count} Syzygy files in {name}"),
                Err(cause) => {
                    warnings.push(format!("cannot read Syzygy tables in {name}: {cause}"));
                }
            }
        }
        (found.tables.max_pieces() > 0).then_some(found)
    }

    /// Returns how many tables it has, the damaged ones included.
    fn add_folder(
        &mut self,
        path: &Path,
        name: &str,
        warnings: &mut Vec<String>,
    ) -> io::Result<usize> {
        let mut count = 0;
        for entry in fs::read_dir(path)? {
            let path = entry?.path();
            match check_magic(&path).and_then(|()| self.tables.add_file(&path)) {
                Ok(()) => {}
                // The name is not a table's.
                Err(error) if error.kind() == ErrorKind::InvalidInput => continue,
                Err(cause) => {
                    let table = quoted(&path.file_name().unwrap_or_default().to_string_lossy());
                    warnings
                        .push(format!("the Syzygy table {table} in {name} is left out: {cause}"));
                }
            }
            count += 1;
        }
        Ok(count)
    }

    fn covers(&self, chess: &Chess) -> bool {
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
    fn wdl(&self, chess: &Chess) -> Option<Wdl> {
        self.tables.probe_wdl_after_zeroing(chess).inspect_err(|error| self.warn_once(error)).ok()
    }

    fn dtz(&self, chess: &Chess) -> Option<MaybeRounded<Dtz>> {
        self.tables.probe_dtz(chess).inspect_err(|error| self.warn_once(error)).ok()
    }

    fn warn_once(&self, error: &SyzygyError) {
        if let SyzygyError::ProbeFailed { metric, material, .. } = error {
            let mut reported = self.reported.lock().unwrap_or_else(PoisonError::into_inner);
            if reported.insert(format!("{metric} {material}")) {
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

/// Plies to add to a win that the tables' rounding may put just past the fifty-move limit.
const ROUNDING_PENALTY: i32 = 200;

/// What the tables say of one move. The greater is the better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TableRank {
    /// Among wins, the fastest progress has the most, and among losses the slowest.
    pub value: i32,
    /// A win that comes too late for the fifty-move rule still gives the opponent room to err.
    hope: i32,
}

#[derive(Default)]
pub struct TablebaseRanking {
    /// Best first. Empty unless the tables know every move.
    ranks: Vec<(Move, TableRank)>,
    /// Without the `.rtbz` files only results are known, and the search must find the progress.
    pub knows_progress: bool,
}

impl TablebaseRanking {
    pub fn of(tables: Option<&Tablebases>, game: &Game, moves: &[Move]) -> Self {
        let Some(tables) =
            tables.filter(|it| game.position().chess().is_some_and(|chess| it.covers(chess)))
        else {
            return Self::default();
        };
        let repeated = game.keys_seen_twice();
        let with = |knows_progress| {
            let ranked = |&mv| {
                Some((
                    mv,
                    rank_move(tables, &game.position().after(mv), &repeated, knows_progress)?,
                ))
            };
            let mut ranks: Vec<_> = moves.iter().map(ranked).collect::<Option<_>>()?;
            ranks.sort_by_key(|&(_, rank)| Reverse(rank));
            Some(Self { ranks, knows_progress })
        };
        with(true).or_else(|| with(false)).unwrap_or_default()
    }

    pub fn hits(&self) -> u64 {
        self.ranks.len() as u64
    }

    /// Keeps the best so many, and all that tie with the very best. Returns the other moves that
    /// win: the tables count to the next capture or pawn move, so any of those may mate sooner.
    pub fn shortlist(&self, moves: &mut Vec<Move>, lines: usize) -> Vec<Move> {
        let Some(&(_, best)) = self.ranks.first() else { return Vec::new() };
        let ties = self.ranks.iter().take_while(|&&(_, rank)| rank == best).count();
        *moves = self.ranks.iter().take(ties.max(lines)).map(|&(mv, _)| mv).collect();
        let rest = self.ranks[moves.len()..].iter();
        rest.filter(|(_, it)| it.value > TABLE_WIN - ROUNDING_PENALTY).map(|&(mv, _)| mv).collect()
    }

    /// A move's rank in the tables, with the search's value where that is a mate which they bear
    /// out. Outside the tables, just the search's value.
    pub fn reconcile(&self, mv: Move, searched: i32) -> TableRank {
        let Some(&(_, rank)) = self.ranks.iter().find(|&&(it, _)| it == mv) else {
            return TableRank { value: searched, hope: 0 };
        };
        let is_borne_out =
            is_mate(searched) && searched.signum() * rank.value > TABLE_WIN - ROUNDING_PENALTY;
        if is_borne_out { TableRank { value: searched, ..rank } } else { rank }
    }
}

/// For the side that has just moved to `child`. A position among `repeated` is a draw.
fn rank_move(
    tables: &Tablebases,
    child: &Position,
    repeated: &[u64],
    with_dtz: bool,
) -> Option<TableRank> {
    let (chess, drawn) = (child.chess()?, TableRank { value: DRAW, hope: 0 });
    let repeats = |position: &Position| repeated.contains(&key::of(position));
    if chess.is_checkmate() {
        return Some(TableRank { value: TABLE_WIN, hope: 0 });
    }
    if child.outcome().is_some() || repeats(child) {
        return Some(drawn);
    }
    let (result, plies) = probe(tables, chess, with_dtz)?;
    let value = match result {
        AmbiguousWdl::Loss => TABLE_WIN - plies,
        AmbiguousWdl::MaybeLoss => TABLE_WIN - plies - ROUNDING_PENALTY,
        AmbiguousWdl::MaybeWin => plies + ROUNDING_PENALTY - TABLE_WIN,
        AmbiguousWdl::Win => plies - TABLE_WIN,
        _ => return Some(TableRank { hope: -result.signum(), ..drawn }),
    };
    let draws = |&reply: &Move| {
        let next = child.after(reply);
        repeats(&next) || next.outcome().is_some_and(|outcome| outcome.winner().is_none())
    };
    let lets_them_draw = value > DRAW && child.legal_moves().iter().any(draws);
    Some(if lets_them_draw { TableRank { hope: 1, ..drawn } } else { TableRank { value, hope: 0 } })
}

/// The result for the side to move, and the plies from the root to a capture or pawn move.
fn probe(tables: &Tablebases, chess: &Chess, with_dtz: bool) -> Option<(AmbiguousWdl, i32)> {
    if chess.halfmoves() == 0 {
        return Some((tables.wdl(chess)?.into(), 1));
    }
    if !with_dtz {
        return Some((tables.wdl(chess)?.into(), 2));
    }
    let distance = tables.dtz(chess)?;
    let result = AmbiguousWdl::from_dtz_and_halfmoves(distance, chess.halfmoves());
    Some((result, 1 + distance.ignore_rounding().0.abs()))
}
