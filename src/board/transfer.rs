//! Games from PGN and FEN, and to PGN.

use axum::Json;
use axum::extract::Path;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabiya_rules::notation::pgn::{self, Fault, Reader, Record, tag};
use tabiya_rules::notation::{self, names, text};
use tabiya_rules::{Position, RuleSet, Variant};

use super::error::ApiError;
use super::lines::Lines;
use super::request::{self, Body, GameMoves, MOST_PLIES, Upload};
use super::view::{self, Ending, Ply};

const MOST_GAMES: usize = 200;
/// Variations included. A tree of this size can still be sent back in one request.
const MOST_MOVES: usize = 10_000;

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Found {
    games: Vec<Imported>,
    /// One for each game that could not be read.
    errors: Vec<String>,
    /// What a game could be, if one names no variant and its moves leave it open.
    variants: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Imported {
    variant: String,
    fen: Option<String>,
    moves: Vec<Ply>,
    lines: Lines,
    tags: Vec<(String, String)>,
    ending: Option<Ending>,
    /// The text's own words on how the game ended.
    closing: Option<String>,
}

impl From<Record> for Imported {
    fn from(mut record: Record) -> Self {
        let lines = Lines::take(&mut record);
        let Record { game, tags, result, ending: closing, .. } = record;
        let is_usual_start = *game.start() == Position::start(game.rules());
        let reason = closing.clone().or(game.outcome().map(|outcome| outcome.to_string()));
        let reason = reason.unwrap_or_else(|| "The game ended here".to_owned());
        Self {
            variant: view::variant(&game.rules()),
            fen: (!is_usual_start).then(|| notation::fen(game.start())),
            moves: Ply::all(&game),
            lines,
            tags,
            ending: result.map(|result| Ending::new(result, reason)),
            closing,
        }
    }
}

/// The variant is for text that names none, and `auto` leaves it to be worked out.
pub(super) async fn import(
    Path(variant): Path<String>,
    Upload(bytes): Upload,
) -> Result<Json<Found>, ApiError> {
    let fallback = (variant != "auto").then(|| request::parse_variant(&variant)).transpose()?;
    // A long file must not hold up another tab's move.
    let reading = tokio::task::spawn_blocking(move || {
        let text = text::decode(&bytes);
        as_fen(&text).map_or_else(|| Ok(read_pgn(&text, fallback)), |fen| read_fen(fen, fallback))
    });
    reading.await.map_err(ApiError::internal)?.map(Json)
}

fn as_fen(text: &str) -> Option<&str> {
    let text = text.trim();
    let is_board = text.split_whitespace().next()?.matches('/').count() > 2;
    (is_board && !text.starts_with(['[', '{', ';', '%'])).then_some(text)
}

fn read_fen(fen: &str, fallback: Option<RuleSet>) -> Result<Found, ApiError> {
    let record = pgn::read_one(Some(fen), "", fallback)
        .map_err(|fault| ApiError::refused(fault.code(), &fault).offering(candidates(&fault)))?;
    Ok(Found { games: record.into_iter().map(Imported::from).collect(), ..Found::default() })
}

fn candidates(fault: &Fault) -> Vec<String> {
    match fault {
        Fault::MissingVariant(variants) => variants.iter().map(Variant::to_string).collect(),
        _ => Vec::new(),
    }
}

fn read_pgn(text: &str, fallback: Option<RuleSet>) -> Found {
    let mut found = Found::default();
    for (number, record) in (1..).zip(Reader::new(text.as_bytes(), fallback)) {
        if number > MOST_GAMES {
            found.errors.push(format!("only the first {MOST_GAMES} games are listed"));
            break;
        }
        match record.map(Imported::from) {
            Ok(game) if game.moves.len() > MOST_PLIES => {
                found.errors.push(format!("game {number} is longer than {MOST_PLIES} plies"));
            }
            Ok(game) if game.lines.moves.len() > MOST_MOVES => {
                found.errors.push(format!("game {number} has more than {MOST_MOVES} moves in all"));
            }
            Ok(game) => found.games.push(game),
            Err(error) => {
                if found.variants.is_empty() {
                    found.variants = candidates(&error.fault);
                }
                found.errors.push(error.to_string());
            }
        }
    }
    if found.games.is_empty() && found.errors.is_empty() {
        found.errors.push("the text holds no game and no position".to_owned());
    }
    found
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Export {
    game: GameMoves,
    /// The whole tree from the game's start, in place of its moves.
    lines: Option<Lines>,
    #[serde(default)]
    tags: Vec<(String, String)>,
    /// For an end that the rules do not show, such as a resignation.
    ending: Option<Ending>,
}

pub(super) async fn export(Body(request): Body<Export>) -> Result<Json<Value>, ApiError> {
    let game = request.game.replay()?;
    let mut record = match request.lines {
        Some(lines) => lines.into_record(game)?,
        None => Record::new(game),
    };
    let bad =
        |what, text| ApiError::refused("syntax", format!("{} is no {what}", names::quoted(text)));
    if tag::are_too_many(request.tags.iter().map(|(name, _)| name.as_str())) {
        return Err(ApiError::refused("limit", Fault::TooManyTags.to_string()));
    }
    for (name, value) in &request.tags {
        if name.is_empty() || !name.chars().all(tag::is_name_character) {
            return Err(bad("tag name", name));
        }
        record.set_tag(name, value);
    }
    if let Some(Ending { result, reason }) = &request.ending {
        record.result = Some(result.parse().map_err(|_| bad("result", result))?);
        record.ending = Some(reason.clone());
    }
    Ok(Json(json!({ "pgn": record.to_string() })))
}
