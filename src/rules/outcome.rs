//! The ways in which the rules end a game.

use shakmaty::{Color, KnownOutcome};

/// How the rules ended a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The side to move is mated.
    Checkmate {
        /// The side that mated.
        winner: Color,
    },
    /// The side to drop has pieces in hand and nowhere to put them.
    NoLegalDrop {
        /// The other side.
        winner: Color,
    },
    /// The side to move has no move and is not in check.
    Stalemate,
    /// Neither side can mate.
    InsufficientMaterial,
    /// Fifty moves passed without a capture or pawn move.
    FiftyMoves,
    /// The same position stood three times.
    Repetition,
}

impl Outcome {
    /// The winner, or `None` for a draw.
    pub fn winner(self) -> Option<Color> {
        match self {
            Self::Checkmate { winner } | Self::NoLegalDrop { winner } => Some(winner),
            _ => None,
        }
    }

    /// Whether it ends a game only if a player claims it.
    pub fn needs_claim(self) -> bool {
        matches!(self, Self::FiftyMoves | Self::Repetition)
    }

    /// The result, which prints as `1-0`, `0-1` or `1/2-1/2`.
    pub fn result(self) -> KnownOutcome {
        KnownOutcome::from_winner(self.winner())
    }
}
