//! Search results in UCI's words.

use std::time::Duration;

use shakmaty::Move;
use tabiya_engine::eval::value::{DRAW, mated_in};
use tabiya_engine::{Bound, Line, Report, Score, Wdl};
use tabiya_rules::notation;
use tabiya_rules::{Outcome, Position};

use crate::options::Settings;

pub fn moves(settings: &Settings, moves: &[Move]) -> String {
    moves.iter().map(|&mv| notation::uci(mv, settings.castling())).collect::<Vec<_>>().join(" ")
}

/// An `info` line for each of the report's lines.
pub fn lines(settings: &Settings, report: &Report) -> String {
    let Report { nodes, hashfull, tablebase_hits: hits, .. } = *report;
    let hits = if hits > 0 { format!(" tbhits {hits}") } else { String::new() };
    let (nps, time) = (report.nodes_per_second(), report.elapsed.as_millis());
    let totals = format!("nodes {nodes} nps {nps} hashfull {hashfull}{hits} time {time}");
    let info = |(index, line): (usize, &Line)| {
        let Line { depth, selective_depth, score, .. } = line;
        let bound = match line.bound {
            Bound::Exact => "",
            Bound::Lower => " lowerbound",
            Bound::Upper => " upperbound",
        };
        let (rank, wdl, pv) =
            (index + 1, chances(settings, line.wdl), moves(settings, &line.moves));
        format!(
            "info depth {depth} seldepth {selective_depth} multipv {rank} score {score}{bound}{wdl} {totals} pv {pv}"
        )
    };
    report.lines.iter().enumerate().map(info).collect::<Vec<_>>().join("\n")
}

fn chances(settings: &Settings, wdl: Wdl) -> String {
    if settings.shows_wdl { format!(" wdl {wdl}") } else { String::new() }
}

/// The last words of a search: its final lines, unless they were just sent, and the move.
pub fn conclusion(
    settings: &Settings,
    position: &Position,
    report: &Report,
    last_sent: &Report,
) -> String {
    let Some(best) = report.best_move() else {
        let (value, wdl) = match position.outcome().and_then(Outcome::winner) {
            Some(_) => (mated_in(0), Wdl { win: 0, draw: 0, loss: 1000 }),
            None => (DRAW, Wdl { win: 0, draw: 1000, loss: 0 }),
        };
        let (score, wdl) = (Score(value), chances(settings, wdl));
        return format!("info depth 0 score {score}{wdl}\nbestmove (none)");
    };
    let timeless = |report: &Report| Report { elapsed: Duration::ZERO, ..report.clone() };
    let news = if timeless(report) == timeless(last_sent) {
        String::new()
    } else {
        lines(settings, report) + "\n"
    };
    let ponder = report.ponder_move().map(|mv| format!(" ponder {}", moves(settings, &[mv])));
    format!("{news}bestmove {}{}", moves(settings, &[best]), ponder.unwrap_or_default())
}
