//! A position in either phase, and how the rules end a game.

use std::num::NonZeroU32;

use arrayvec::ArrayVec;
use shakmaty::{
    Board, Chess, Color, KnownOutcome, Move, Position as _, PositionError, Role, Square,
};

use super::{Hand, MoveList, Rule, RuleSet, Setup};

/// A position in either phase.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(clippy::large_enum_variant, reason = "a box would cost the search an allocation a drop")]
pub enum Position {
    /// A hand still holds a piece.
    Drops(Setup),
    /// Ordinary chess. The engine panics on one with more than 32 men, which shakmaty makes only
    /// if told to ignore too much material.
    Play(Chess),
}

impl Position {
    /// Where a game under these rules starts.
    pub fn start(rules: impl Into<RuleSet>) -> Self {
        Setup::start(rules).map_or_else(|| Self::Play(Chess::new()), Self::Drops)
    }

    /// The unfinished setup, during the drop phase.
    pub fn setup(&self) -> Option<&Setup> {
        match self {
            Self::Drops(setup) => Some(setup),
            Self::Play(_) => None,
        }
    }

    /// The chess position, during the play phase.
    pub fn chess(&self) -> Option<&Chess> {
        match self {
            Self::Drops(_) => None,
            Self::Play(chess) => Some(chess),
        }
    }

    /// Whether a hand still holds a piece.
    pub fn is_drop_phase(&self) -> bool {
        self.setup().is_some()
    }

    /// The men on the board.
    pub fn board(&self) -> &Board {
        match self {
            Self::Drops(setup) => setup.board(),
            Self::Play(chess) => chess.board(),
        }
    }

    /// What a side has yet to drop.
    pub fn hand(&self, color: Color) -> Hand {
        self.setup().map_or_else(Hand::default, |setup| setup.hand(color))
    }

    /// The side to move or drop.
    pub fn turn(&self) -> Color {
        match self {
            Self::Drops(setup) => setup.turn(),
            Self::Play(chess) => chess.turn(),
        }
    }

    /// The move number, which runs on through both phases.
    pub fn move_number(&self) -> u32 {
        match self {
            Self::Drops(setup) => setup.move_number(),
            Self::Play(chess) => chess.fullmoves().get(),
        }
    }

    /// Plies of play since the last capture or pawn move.
    pub fn halfmove_clock(&self) -> u32 {
        self.chess().map_or(0, Chess::halfmoves)
    }

    /// Whether the side to move is in check. There are no checks in the drop phase.
    pub fn is_check(&self) -> bool {
        self.chess().is_some_and(Chess::is_check)
    }

    /// Every legal drop or move.
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = ArrayVec::new();
        match self {
            Self::Drops(setup) => {
                for role in Role::ALL {
                    moves.extend(setup.targets(role).into_iter().map(|to| Move::Put { role, to }));
                }
            }
            Self::Play(chess) => moves.extend(chess.legal_moves()),
        }
        MoveList(moves)
    }

    /// Names the first rule, if any, that refuses this drop by the side to move.
    pub fn check_drop(&self, role: Role, square: Square) -> Result<(), Rule> {
        self.setup().ok_or(Rule::Phase)?.check_drop(role, square)
    }

    /// Whether the side to move may make this drop or move.
    pub fn is_legal(&self, mv: Move) -> bool {
        match mv {
            Move::Put { role, to } => self.check_drop(role, to).is_ok(),
            _ => self.chess().is_some_and(|chess| chess.is_legal(mv)),
        }
    }

    /// The position after a drop or move, if that is legal.
    pub fn play(&self, mv: Move) -> Option<Self> {
        self.is_legal(mv).then(|| self.after(mv))
    }

    /// Each drop or move of a line, with the position in which it is made, for as far as it is legal.
    pub fn plies(&self, line: &[Move]) -> impl Iterator<Item = (Self, Move)> {
        line.iter().scan(self.clone(), |position, &mv| {
            let next = position.play(mv)?;
            Some((std::mem::replace(position, next), mv))
        })
    }

    /// The position after a drop or move that is known to be legal.
    #[inline]
    #[doc(hidden)]
    pub fn after(&self, mv: Move) -> Self {
        let mut next = self.clone();
        next.play_unchecked(mv);
        next
    }

    #[inline]
    #[doc(hidden)]
    pub fn play_unchecked(&mut self, mv: Move) {
        match self {
            Self::Drops(setup) => {
                setup.put(mv.role().of(setup.turn()), mv.to());
                if setup.drops_left() == 0 {
                    *self = Self::Play(begin(setup));
                }
            }
            Self::Play(chess) => chess.play_unchecked(mv),
        }
    }

    /// The result if the mover's time runs out: a loss, unless the opponent cannot mate.
    #[doc(hidden)]
    pub fn flag_fall(&self) -> KnownOutcome {
        let winner = !self.turn();
        let cannot_mate = self.chess().is_some_and(|chess| chess.has_insufficient_material(winner));
        KnownOutcome::from_winner((!cannot_mate).then_some(winner))
    }

    /// How the game has ended, as far as one position shows: [`Game`](super::Game) adds repetition.
    pub fn outcome(&self) -> Option<Outcome> {
        let winner = !self.turn();
        match (self, self.legal_moves().is_empty()) {
            (Self::Drops(_), is_stuck) => is_stuck.then_some(Outcome::NoLegalDrop { winner }),
            (Self::Play(chess), true) if chess.is_check() => Some(Outcome::Checkmate { winner }),
            (Self::Play(_), true) => Some(Outcome::Stalemate),
            (Self::Play(chess), false) if chess.is_insufficient_material() => {
                Some(Outcome::InsufficientMaterial)
            }
            (Self::Play(chess), false) => (chess.halfmoves() >= 100).then_some(Outcome::FiftyMoves),
        }
    }
}

/// The first position of play.
fn begin(finished: &Setup) -> Chess {
    let setup = shakmaty::Setup {
        board: finished.board().clone(),
        turn: finished.rules().drops().first,
        castling_rights: finished.castling_rooks(),
        fullmoves: NonZeroU32::new(finished.move_number()).unwrap_or(NonZeroU32::MIN),
        ..shakmaty::Setup::empty()
    };
    let chess = setup.position(finished.rules().castling_mode());
    chess
        .or_else(PositionError::ignore_too_much_material)
        .or_else(PositionError::ignore_impossible_check)
        .expect("legal drops leave two kings, no pawn on an edge rank and the waiting king safe")
}

/// The same position with the other side to move, unless the mover is in check.
pub fn pass(chess: &Chess) -> Option<Chess> {
    chess.clone().swap_turn().or_else(PositionError::ignore_too_much_material).ok()
}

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

/// The number of legal sequences of `depth` drops and moves.
///
/// ```
/// use tabiya_rules::{Position, Variant, perft};
///
/// assert_eq!(perft(&Position::start(Variant::RandomOpening), 2), 109_496);
/// ```
pub fn perft(position: &Position, depth: u32) -> u64 {
    match (position, depth) {
        (_, 0) => 1,
        (Position::Play(chess), _) => shakmaty::perft(chess, depth),
        (Position::Drops(setup), 1) => {
            Role::ALL.into_iter().map(|role| setup.targets(role).count() as u64).sum()
        }
        (Position::Drops(_), _) => {
            position.legal_moves().iter().map(|&mv| perft(&position.after(mv), depth - 1)).sum()
        }
    }
}
