//! Ends games whose result the engines' scores, or endgame tables, already tell.
//! Only the play phase counts.

use std::path::PathBuf;

use shakmaty::{ByColor, Chess, Color, KnownOutcome, Position as _};
use shakmaty_syzygy::{Tablebase, Wdl};
use tabiya_rules::Position;

use super::Error;
use super::host::Evaluation;

/// A draw, once both engines have long scored the game level.
#[derive(Clone, Copy, Debug)]
pub struct DrawRule {
    pub after_move: u32,
    pub moves: u32,
    pub score: i32,
}

/// A loss, once an engine has long scored itself lost.
#[derive(Clone, Copy, Debug)]
pub struct ResignRule {
    pub moves: u32,
    pub score: i32,
    /// Whether the winner must agree.
    pub is_two_sided: bool,
}

/// The result that Syzygy tables give, once a capture or pawn move has reached them.
pub struct TablebaseRule {
    tables: Tablebase<Chess>,
    pub most_men: usize,
    /// Whether a win that comes too late for the fifty-move rule still counts.
    pub ignores_fifty_moves: bool,
}

impl TablebaseRule {
    pub fn open(folders: impl Iterator<Item = PathBuf>) -> Result<Self, Error> {
        let mut tables = Tablebase::new();
        for folder in folders {
            if tables.add_directory(&folder).map_err(Error::file(&folder))? == 0 {
                return Err(Error::content(&folder, "there is no Syzygy table in it"));
            }
        }
        Ok(Self { most_men: tables.max_pieces(), tables, ignores_fifty_moves: false })
    }

    fn result(&self, chess: &Chess) -> Option<KnownOutcome> {
        if chess.halfmoves() > 0 || chess.board().occupied().count() > self.most_men {
            return None;
        }
        let wdl = self.tables.probe_wdl_after_zeroing(chess).ok()?;
        let least_win = if self.ignores_fifty_moves { Wdl::CursedWin } else { Wdl::Win };
        let winner = (wdl >= least_win).then_some(chess.turn());
        Some(KnownOutcome::from_winner(winner.or((-wdl >= least_win).then_some(!chess.turn()))))
    }
}

/// The rules in force.
#[derive(Default)]
pub struct Adjudication {
    pub draw: Option<DrawRule>,
    pub resign: Option<ResignRule>,
    pub max_moves: Option<u32>,
    pub tablebases: Option<TablebaseRule>,
}

/// Follows one game's scores.
pub(super) struct Adjudicator<'a> {
    rules: &'a Adjudication,
    plies: u32,
    level_plies: u32,
    losing_moves: ByColor<u32>,
    winning_moves: ByColor<u32>,
}

impl<'a> Adjudicator<'a> {
    pub(super) fn new(rules: &'a Adjudication) -> Self {
        let (losing_moves, winning_moves) = Default::default();
        Self { rules, plies: 0, level_plies: 0, losing_moves, winning_moves }
    }

    /// Notes a move of the play phase. `is_zeroing` is for captures and pawn moves.
    pub(super) fn note(&mut self, mover: Color, evaluation: Option<Evaluation>, is_zeroing: bool) {
        let count = |streak: &mut u32, holds: &dyn Fn(i32) -> bool| {
            let goes_on = evaluation.is_some_and(|it| holds(it.centipawns()));
            *streak = if goes_on { *streak + 1 } else { 0 };
        };
        self.plies += 1;
        if let Some(draw) = self.rules.draw {
            count(&mut self.level_plies, &|score| !is_zeroing && score.abs() <= draw.score);
        }
        if let Some(resign) = self.rules.resign {
            count(&mut self.losing_moves[mover], &|score| score <= -resign.score);
            count(&mut self.winning_moves[mover], &|score| score >= resign.score);
        }
    }

    /// The result and its reason, if the game is to end here.
    pub(super) fn verdict(&self, position: &Position) -> Option<(KnownOutcome, &'static str)> {
        if let Some(result) =
            self.rules.tablebases.as_ref().and_then(|it| it.result(position.chess()?))
        {
            return Some((result, "Adjudicated by the endgame tables"));
        }
        let resigns = |side: Color| {
            self.rules.resign.is_some_and(|rule| {
                self.losing_moves[side] >= rule.moves
                    && (!rule.is_two_sided || self.winning_moves[!side] >= rule.moves)
            })
        };
        let moves = self.plies / 2;
        let is_level =
            |rule: DrawRule| moves >= rule.after_move && self.level_plies / 2 >= rule.moves;
        if let Some(loser) = Color::ALL.into_iter().find(|&side| resigns(side)) {
            let reason = loser.fold_wb("Black wins by adjudication", "White wins by adjudication");
            Some((KnownOutcome::Decisive { winner: !loser }, reason))
        } else if self.rules.draw.is_some_and(is_level) {
            Some((KnownOutcome::Draw, "Draw by adjudication"))
        } else {
            let is_too_long = self.rules.max_moves.is_some_and(|most| moves >= most);
            is_too_long.then_some((KnownOutcome::Draw, "Draw by adjudication: the move limit"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ply at which the game ends, and how. A score of 1 stands for a capture.
    fn ending(rules: &Adjudication, scores: &[i32]) -> Option<(usize, &'static str)> {
        let mut adjudicator = Adjudicator::new(rules);
        scores.iter().enumerate().find_map(|(ply, &score)| {
            let mover = Color::from_white(ply % 2 == 0);
            adjudicator.note(mover, Some(Evaluation::Centipawns(score)), score == 1);
            adjudicator
                .verdict(&Position::Play(Chess::new()))
                .map(|(result, _)| (ply + 1, result.as_str()))
        })
    }

    #[test]
    fn a_resignation_needs_an_unbroken_streak() {
        let rules = |is_two_sided| Adjudication {
            resign: Some(ResignRule { moves: 2, score: 500, is_two_sided }),
            ..Adjudication::default()
        };
        let scores = [-500, 0, 0, 0, -500, 0, -600, 500, -600, 500];
        assert_eq!(ending(&rules(false), &scores), Some((7, "0-1")));
        assert_eq!(ending(&rules(true), &scores), Some((10, "0-1")));
    }

    #[test]
    fn a_draw_waits_for_its_move_number_and_for_quiet() {
        let draw = Some(DrawRule { after_move: 2, moves: 1, score: 10 });
        let rules = Adjudication { draw, ..Adjudication::default() };
        assert_eq!(ending(&rules, &[0, 0, 0, 0]), Some((4, "1/2-1/2")));
        assert_eq!(ending(&rules, &[0, 0, 0, 1, 11, -10, 10]), Some((7, "1/2-1/2")));
    }
}
