//! A search to run, and how it treats commands that arrive meanwhile.

use shakmaty::Move;
use tabiya_engine::{Limits, Options};
use tabiya_rules::notation;
use tabiya_rules::{Game, Position};

use super::command::Command;

#[derive(Clone)]
pub struct Task {
    pub kind: SearchKind,
    pub game: Game,
    pub limits: Limits,
    pub options: Options,
}

#[derive(Clone, Copy)]
pub enum SearchKind {
    Move,
    Hint,
    /// On the opponent's time, as if this had been played.
    Ponder(Move),
    Analysis,
}

pub enum Reaction {
    /// At once, leaving the search alone.
    Obey,
    /// When the search has ended.
    Wait,
    MoveNow,
    Status,
    PonderHit,
    /// End the search and discard it, then obey.
    Abort,
}

impl SearchKind {
    pub fn reaction(self, command: &Command, position: &Position) -> Reaction {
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
            ) => Reaction::Abort,
            (Self::Move | Self::Hint, C::MoveNow) => Reaction::MoveNow,
            (Self::Move | Self::Hint, _) => Reaction::Wait,
            (Self::Analysis, C::Status) => Reaction::Status,
            (Self::Ponder(expected), C::Move(token) | C::Word(token))
                if notation::parse_move(position, token) == Ok(expected) =>
            {
                Reaction::PonderHit
            }
            (_, C::Ping(_) | C::Time(_) | C::Draw | C::MoveNow | C::Error(_)) => Reaction::Obey,
            _ => Reaction::Abort,
        }
    }
}
