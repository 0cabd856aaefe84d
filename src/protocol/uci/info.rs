//! Search results in UCI's words.

use std::time::Duration;

use shakmaty::{CastlingMode, Move};
use tabiya_engine::eval::value::{DRAW, mated_in};
use tabiya_engine::{Bound, Line, Report, Score, Wdl};
use tabiya_rules::notation;
use tabiya_rules::{Outcome, Position};

use crate::options::Settings;

/// How the client has asked to be told.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    castling: CastlingMode,
    shows_wdl: bool,
}

impl Dialect {
    pub(super) fn of(&Settings { castling, shows_wdl, .. }: &Settings) -> Self {
        Self { castling, shows_wdl }
    }

    pub(super) fn moves(self, moves: &[Move]) -> String {
        moves.iter().map(|&mv| notation::uci(mv, self.castling)).collect::<Vec<_>>().join(" ")
    }

    /// An `info` line for each of the report's lines.
    pub(super) fn info(self, report: &Report) -> String {
        let totals = format!(
            "nodes {} nps {} hashfull {}{} time {}",
            report.nodes,
            report.nodes_per_second(),
            report.hashfull,
            if report.tablebase_hits > 0 {
                format!(" tbhits {}", report.tablebase_hits)
            } else {
                String::new()
            },
            report.elapsed.as_millis(),
        );
        let info = |(index, line): (usize, &Line)| {
            let Line { depth, selective_depth, moves, .. } = line;
            let bound = match line.bound {
                Bound::Exact => "",
                Bound::Lower => " lowerbound",
                Bound::Upper => " upperbound",
            };
            let (rank, wdl, pv) = (index + 1, self.wdl(line.wdl), self.moves(moves));
            format!(
                "info depth {depth} seldepth {selective_depth} multipv {rank} score {}{bound}{wdl} {totals} pv {pv}",
                line.score
            )
        };
        report.lines.iter().enumerate().map(info).collect::<Vec<_>>().join("\n")
    }

    fn wdl(self, wdl: Wdl) -> String {
        if self.shows_wdl { format!(" wdl {wdl}") } else { String::new() }
    }

    /// The last words of a search: its final lines, unless they were just sent, and the move.
    pub(super) fn conclusion(
        self,
        position: &Position,
        report: &Report,
        last_sent: &Report,
    ) -> String {
        let Some(best) = report.best_move() else {
            let (value, wdl) = match position.outcome().and_then(Outcome::winner) {
                Some(_) => (mated_in(0), Wdl { win: 0, draw: 0, loss: 1000 }),
                None => (DRAW, Wdl { win: 0, draw: 1000, loss: 0 }),
            };
            return format!(
                "info depth 0 score {}{}\nbestmove (none)",
                Score(value),
                self.wdl(wdl)
            );
        };
        let timeless = |report: &Report| Report { elapsed: Duration::ZERO, ..report.clone() };
        let news = if timeless(report) == timeless(last_sent) {
            String::new()
        } else {
            self.info(report) + "\n"
        };
        let ponder = report.ponder_move().map(|mv| format!(" ponder {}", self.moves(&[mv])));
        format!("{news}bestmove {}{}", self.moves(&[best]), ponder.unwrap_or_default())
    }
}
