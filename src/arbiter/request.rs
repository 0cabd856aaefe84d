//! What people ask of the arbiter, and why it refuses.

use std::fmt;
use std::num::ParseIntError;

use serde::{Deserialize, Serialize};
use tabiya_board::{GameMoves, Side};

use crate::clocks::TimeControl;
use crate::table::{LONGEST_NAME, MOST_PLIES};
use crate::{GAMES_EACH, MOST_GAMES};

/// Names a game in its link. Whoever knows it may watch, and take a seat that is free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct GameId(pub(crate) u64);

impl GameId {
    /// From the system's source of secrets.
    pub fn random() -> Self {
        Self(secret())
    }
}

fn secret() -> u64 {
    getrandom::u64().expect("the system has random numbers")
}

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl TryFrom<String> for GameId {
    type Error = ParseIntError;

    fn try_from(digits: String) -> Result<Self, ParseIntError> {
        u64::from_str_radix(&digits, 16).map(Self)
    }
}

impl From<GameId> for String {
    fn from(id: GameId) -> Self {
        id.to_string()
    }
}

/// The secret that holds one seat of one game: 32 hexadecimal digits. A player brings his own, so
/// that he has the seat even if the answer never reaches him.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Token(u128);

impl Token {
    pub(crate) fn random() -> Self {
        Self(u128::from(secret()) << 64 | u128::from(secret()))
    }
}

impl TryFrom<String> for Token {
    type Error = &'static str;

    fn try_from(digits: String) -> Result<Self, Self::Error> {
        let number = u128::from_str_radix(&digits, 16).ok().filter(|_| digits.len() == 32);
        number.map(Self).ok_or("a token is 32 hexadecimal digits")
    }
}

impl From<Token> for String {
    fn from(token: Token) -> Self {
        format!("{:032x}", token.0)
    }
}

/// A game as its first player wants it.
#[derive(Deserialize)]
pub struct Invitation {
    /// With the opening, if play starts from one.
    pub(crate) game: GameMoves,
    pub(crate) token: Token,
    pub(crate) name: String,
    pub(crate) side: Side,
    pub(crate) clock: Option<TimeControl>,
    /// Whether the second player may take the first one's side instead of replying.
    #[serde(default)]
    pub(crate) pie: bool,
}

/// What needs the other player's consent.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Proposal {
    Draw,
    TakeBack,
    Rematch,
}

/// What the holder of a token does.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    /// Takes the free seat, under a name.
    Join(String),
    /// Makes a drop or move.
    Move {
        /// In UCI's notation.
        uci: String,
        /// That of the position for which it is meant, so that it can safely be sent twice.
        step: u32,
        /// Milliseconds from seeing that position to moving. The rest of the turn was lag.
        thought: Option<u64>,
    },
    /// Takes the other side, under the pie rule.
    Swap,
    /// Resigns, or withdraws an invitation.
    Resign,
    /// Makes an offer, in place of any that stands.
    Offer(Proposal),
    /// Accepts the opponent's offer.
    Accept(Proposal),
    /// Declines the opponent's offer, or withdraws one's own.
    Decline,
}

impl Action {
    /// Whether it may lead to a new game.
    pub fn opens_game(&self) -> bool {
        matches!(self, Self::Offer(Proposal::Rematch))
    }
}

/// Why a request is refused, in words for the player.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each has its message")]
pub enum Refusal {
    #[error(transparent)]
    Rules(#[from] tabiya_board::Error),
    #[error("this game is not on the server: it has expired, or the link is cut short")]
    NoGame,
    #[error("you have no seat in this game")]
    NoSeat,
    #[error("both seats are taken")]
    SeatTaken,
    #[error("the game starts when both seats are taken")]
    NotStarted,
    #[error("the game is over")]
    Over,
    #[error("it is your opponent's turn")]
    NotYourTurn,
    #[error("the game has moved on")]
    Stale,
    #[error("that is not on offer now")]
    NotOnOffer,
    #[error("a name has {LONGEST_NAME} letters at most")]
    Name,
    #[error("a clock starts with 1 second to 3 hours, and gains 3 minutes a move at most")]
    Clock,
    #[error("a shared game has {MOST_PLIES} plies at most")]
    TooLong,
    #[error("the server has its {MOST_GAMES} games, and takes no more until some expire")]
    Full,
    #[error("this address has {GAMES_EACH} open games: finish or withdraw one first")]
    ShareUsed,
    #[error(
        "the server could not store this, perhaps for a full disk. The game stands as it was, and so do the clocks"
    )]
    NotStored,
}

impl Refusal {
    /// A word for programs.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Rules(error) => error.code(),
            Self::NoGame => "not-found",
            Self::NoSeat | Self::SeatTaken => "seat",
            Self::NotStarted | Self::NotYourTurn => "turn",
            Self::Over => "over",
            Self::Stale => "stale",
            Self::NotOnOffer => "offer",
            Self::Name | Self::Clock | Self::TooLong | Self::Full | Self::ShareUsed => "limit",
            Self::NotStored => "store",
        }
    }
}
