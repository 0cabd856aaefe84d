//! Reads request bodies, and the game that each one carries.

use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use shakmaty::{CastlingMode, Move};
use tabiya_rules::notation::{self, MoveError, names, rule_file};
use tabiya_rules::{Game, Position, RuleSet};

use super::error::ApiError;

const MEGABYTE: usize = 1 << 20;
pub(super) const LARGEST_BODY: usize = MEGABYTE;
pub(super) const MOST_PLIES: usize = 4000;

/// A body of any kind.
pub(super) struct Upload(pub Bytes);

impl<S: Send + Sync> FromRequest<S> for Upload {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &S) -> Result<Self, ApiError> {
        Bytes::from_request(request, state).await.map(Self).map_err(|rejection| {
            match rejection.status() {
                status @ StatusCode::PAYLOAD_TOO_LARGE => {
                    let most = LARGEST_BODY / MEGABYTE;
                    ApiError::new(status, "limit", format!("the text is larger than {most} MB"))
                }
                status => ApiError::new(status, "request", rejection.body_text()),
            }
        })
    }
}

/// A body of JSON.
pub(super) struct Body<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for Body<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &S) -> Result<Self, ApiError> {
        let Upload(bytes) = Upload::from_request(request, state).await?;
        serde_json::from_slice(&bytes).map(Self).map_err(|error| {
            ApiError::new(StatusCode::BAD_REQUEST, "request", format!("bad request: {error}"))
        })
    }
}

/// A request with nothing in it but a game.
#[derive(Deserialize)]
pub(super) struct AboutGame {
    pub game: GameMoves,
}

/// A game as the page writes it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct GameMoves {
    /// A built-in game's name, or the text of a rule file.
    variant: String,
    fen: Option<String>,
    #[serde(default)]
    moves: Vec<String>,
}

impl GameMoves {
    pub(super) fn replay(&self) -> Result<Game, ApiError> {
        let rules = parse_variant(&self.variant)?;
        let start = match &self.fen {
            Some(fen) => notation::parse_fen(rules, fen, CastlingMode::Standard)
                .map_err(|error| ApiError::refused("fen", error))?,
            None => Position::start(rules),
        };
        let mut game = Game::from_position(rules, start);
        for token in &self.moves {
            play(&mut game, token, notation::parse_move)?;
        }
        Ok(game)
    }

    /// The game, if it has a next move to search for.
    pub(super) fn replay_unfinished(&self) -> Result<Game, ApiError> {
        let game = self.replay()?;
        match game.outcome() {
            Some(outcome) => Err(ApiError::refused("over", format!("the game is over: {outcome}"))),
            None => Ok(game),
        }
    }
}

/// The inverse of [`view::variant`](super::view::variant).
pub(super) fn parse_variant(text: &str) -> Result<RuleSet, ApiError> {
    text.parse().or_else(|unknown| {
        if text.contains('=') {
            Ok(rule_file::parse(text)?)
        } else {
            Err(ApiError::refused("variant", unknown))
        }
    })
}

pub(super) fn play(
    game: &mut Game,
    token: &str,
    parse: fn(&Position, &str) -> Result<Move, MoveError>,
) -> Result<(), ApiError> {
    if game.moves().len() >= MOST_PLIES {
        return Err(ApiError::refused("limit", format!("a game has {MOST_PLIES} plies at most")));
    }
    notation::play_token(game, token, parse).map_err(|error| {
        let reason = notation::explain_error(game.position(), token, &error);
        ApiError::refused(error.code(), format!("{}: {reason}", names::excerpt(token)))
    })
}
