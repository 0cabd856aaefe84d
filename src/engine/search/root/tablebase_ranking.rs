//! Ranks the root moves by the endgame tables, before any search.
//!
//! The search cannot see as far as the tables, so it only chooses among the moves that they rank
//! alike, unless it finds a mate.

use std::cmp::Reverse;

use shakmaty::{Chess, Move, Position as _};
use shakmaty_syzygy::AmbiguousWdl;
use tabiya_rules::{Game, Position, key};

use crate::eval::value::{DRAW, TABLE_WIN, is_mate};
use crate::search::Tablebases;

/// Plies to add to a win that the tables' rounding may put just past the fifty-move limit.
const ROUNDING_PENALTY: i32 = 200;

/// What the tables say of one move. The greater is the better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Standing {
    /// Among wins, the fastest progress has the most, and among losses the slowest.
    value: i32,
    /// A win that comes too late for the fifty-move rule still gives the opponent room to err.
    hope: i32,
}

#[derive(Default)]
pub(super) struct TablebaseRanking {
    /// Best first. Empty unless the tables know every move.
    standings: Vec<(Move, Standing)>,
    /// Without the `.rtbz` files only results are known, and the search must find the progress.
    pub knows_progress: bool,
}

impl TablebaseRanking {
    pub(super) fn of(tables: Option<&Tablebases>, game: &Game, moves: &[Move]) -> Self {
        let Some(tables) =
            tables.filter(|it| game.position().chess().is_some_and(|chess| it.covers(chess)))
        else {
            return Self::default();
        };
        let repeated = game.keys_seen_twice();
        let with = |knows_progress| {
            let judge = |&mv| {
                Some((mv, standing(tables, &game.position().after(mv), &repeated, knows_progress)?))
            };
            let mut standings: Vec<_> = moves.iter().map(judge).collect::<Option<_>>()?;
            standings.sort_by_key(|&(_, standing)| Reverse(standing));
            Some(Self { standings, knows_progress })
        };
        with(true).or_else(|| with(false)).unwrap_or_default()
    }

    pub(super) fn hits(&self) -> u64 {
        self.standings.len() as u64
    }

    /// Keeps the best so many, and all that tie with the very best. Returns the other moves that
    /// win: the tables count to the next capture or pawn move, so any of those may mate sooner.
    pub(super) fn shortlist(&self, moves: &mut Vec<Move>, lines: usize) -> Vec<Move> {
        let Some(&(_, best)) = self.standings.first() else { return Vec::new() };
        let ties = self.standings.iter().take_while(|&&(_, standing)| standing == best).count();
        *moves = self.standings.iter().take(ties.max(lines)).map(|&(mv, _)| mv).collect();
        let rest = self.standings[moves.len()..].iter();
        rest.filter(|(_, it)| it.value > TABLE_WIN - ROUNDING_PENALTY).map(|&(mv, _)| mv).collect()
    }

    /// A move's standing in the tables, with the search's value where that is a mate which they bear
    /// out. Outside the tables, just the search's value.
    pub(super) fn reconcile(&self, mv: Move, searched: i32) -> Standing {
        let Some(&(_, standing)) = self.standings.iter().find(|&&(it, _)| it == mv) else {
            return Standing { value: searched, hope: 0 };
        };
        let is_borne_out =
            is_mate(searched) && searched.signum() * standing.value > TABLE_WIN - ROUNDING_PENALTY;
        if is_borne_out { Standing { value: searched, ..standing } } else { standing }
    }
}

impl Standing {
    pub(super) fn value(self) -> i32 {
        self.value
    }
}

/// For the side that has just moved to `child`. A position among `repeated` is a draw.
fn standing(
    tables: &Tablebases,
    child: &Position,
    repeated: &[u64],
    with_dtz: bool,
) -> Option<Standing> {
    let (chess, drawn) = (child.chess()?, Standing { value: DRAW, hope: 0 });
    let repeats = |position: &Position| repeated.contains(&key::of(position));
    if chess.is_checkmate() {
        return Some(Standing { value: TABLE_WIN, hope: 0 });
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
        _ => return Some(Standing { hope: -result.signum(), ..drawn }),
    };
    let draws = |&reply: &Move| {
        let next = child.after(reply);
        repeats(&next) || next.outcome().is_some_and(|outcome| outcome.winner().is_none())
    };
    let lets_them_draw = value > DRAW && child.legal_moves().iter().any(draws);
    Some(if lets_them_draw { Standing { hope: 1, ..drawn } } else { Standing { value, hope: 0 } })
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
