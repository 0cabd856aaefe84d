//! A search to run, how it treats commands that arrive meanwhile, and how its progress is written.

use std::time::Instant;

use shakmaty::Move;
use tabiya_engine::{Bound, Control, Limits, Line, Options, Report};
use tabiya_rules::notation;
use tabiya_rules::{Game, Position};

use super::command::Command;

/// A mate in N is written as this plus N.
const MATE: i32 = 100_000;

#[derive(Clone)]
pub(super) struct Task {
    pub purpose: Purpose,
    pub game: Game,
    pub limits: Limits,
    pub options: Options,
}

impl Task {
    pub(super) fn control(&self) -> Control {
        if matches!(self.purpose, Purpose::Ponder(_)) {
            Control::pondering()
        } else {
            Control::new()
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Move,
    Hint,
    /// On the opponent's time, as if this had been played.
    Ponder(Move),
    Analysis,
}

pub(super) enum Reaction {
    /// At once, leaving the search alone.
    Obey,
    /// When the search has ended.
    Wait,
    MoveNow,
    Status,
    PonderHit,
    /// End the search and discard it, then obey.
    CallOff,
}

impl Purpose {
    pub(super) fn reaction(self, command: &Command, position: &Position) -> Reaction {
        use Command as C;
        match (self, command) {
            (_, C::Post(_) | C::Lift(_) | C::Ignored) => Reaction::Obey,
            (
                _,
                C::New
                | C::Variant(_)
                | C::SetBoard(_)
                | C::Undo(_)
                | C::Force
                | C::PlayOther
                | C::Analyze
                | C::Quit,
            ) => Reaction::CallOff,
            (Self::Move | Self::Hint, C::MoveNow) => Reaction::MoveNow,
            (Self::Move | Self::Hint, _) => Reaction::Wait,
            (Self::Analysis, C::Status) => Reaction::Status,
            (Self::Ponder(expected), C::Move(token) | C::Word(token))
                if notation::parse_move(position, token) == Ok(expected) =>
            {
                Reaction::PonderHit
            }
            (_, C::Ping(_) | C::Time(_) | C::Draw | C::MoveNow | C::Error(_)) => Reaction::Obey,
            _ => Reaction::CallOff,
        }
    }
}

/// One line of thinking output: depth, score, centiseconds, nodes and moves.
pub(super) fn thinking(game: &Game, report: &Report, line: &Line) -> String {
    let mate =
        line.score.mate_in().map(|moves| if moves > 0 { MATE + moves } else { moves - MATE });
    let score = mate.or(line.score.centipawns()).unwrap_or_default();
    let moves = notation::spell_moves(game.position(), &line.moves);
    let bound = match line.bound {
        Bound::Exact => "",
        Bound::Lower => "!",
        Bound::Upper => "?",
    };
    let centiseconds = report.elapsed.as_millis() / 10;
    format!("{} {score} {centiseconds} {} {}{bound}", line.depth, report.nodes, moves.join(" "))
}

/// The reply to `.`. It tells of the last whole iteration, which has no moves left to search.
pub(super) fn status(game: &Game, latest: Option<&Report>, started: Instant) -> String {
    let (nodes, depth) = latest.map_or((0, 0), |report| (report.nodes, report.depth));
    let (centiseconds, moves) = (started.elapsed().as_millis() / 10, game.position().legal_moves());
    format!("stat01: {centiseconds} {nodes} {depth} 0 {}", moves.len())
}
