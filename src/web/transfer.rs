//! Games from PGN and FEN, and to PGN.

use axum::Json;
use axum::extract::Path;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::error::ApiError;
use super::request::{self, Body, MOST_PLIES, Score, Upload};
use super::view::{Ending, Ply};
use crate::notation::pgn::{Fault, Reader, Record, tag};
use crate::notation::{self, names};
use crate::rules::{Game, Position, Variant};

const MOST_GAMES: usize = 200;

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Found {
    games: Vec<Imported>,
    /// One for each game that could not be read.
    errors: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Imported {
    variant: String,
    fen: Option<String>,
    moves: Vec<Ply>,
    tags: Vec<(String, String)>,
    ending: Option<Ending>,
}

impl From<Record> for Imported {
    fn from(Record { game, tags, annotations, result, ending, .. }: Record) -> Self {
        let is_usual_start = *game.start() == Position::start(game.variant());
        // The reader takes a lone last comment for a note on the move, even "White resigns".
        let last_note = annotations.last().and_then(|last| last.comment.clone());
        let is_about_result =
            |note: &String| ["White", "Black", "Draw"].iter().any(|start| note.starts_with(start));
        let reason = ending
            .or(last_note.filter(is_about_result))
            .unwrap_or_else(|| "The game ended here".to_owned());
        Self {
            variant: game.variant().to_string(),
            fen: (!is_usual_start).then(|| notation::fen(game.start())),
            moves: Ply::all(&game),
            tags,
            ending: result.map(|result| Ending::new(result, reason)),
        }
    }
}

/// The variant is for text that names none, and `auto` leaves it to be worked out.
pub(super) async fn import(
    Path(variant): Path<String>,
    Upload(text): Upload,
) -> Result<Json<Found>, ApiError> {
    let fallback = (variant != "auto").then(|| request::parse_variant(&variant)).transpose()?;
    if let Some(fen) = as_fen(&text) {
        let game = Record::new(read_fen(fen, fallback)?).into();
        return Ok(Json(Found { games: vec![game], errors: Vec::new() }));
    }
    // A long file must not hold up another tab's move.
    let reading = tokio::task::spawn_blocking(move || read_pgn(&text, fallback));
    reading.await.map(Json).map_err(ApiError::internal)
}

fn as_fen(text: &[u8]) -> Option<&str> {
    let text = str::from_utf8(text).ok()?.trim_start_matches('\u{feff}').trim();
    let is_board = text.split_whitespace().next()?.matches('/').count() > 2;
    (is_board && !text.starts_with(['[', '{', ';', '%'])).then_some(text)
}

fn read_fen(fen: &str, variant: Option<Variant>) -> Result<Game, ApiError> {
    let read = |variant| request::game_from_fen(variant, fen);
    if let Some(variant) = variant {
        return read(variant);
    }
    let placing = [Variant::Equinox, Variant::RandomOpening, Variant::Placement];
    let fitting: Vec<Game> = placing.into_iter().filter_map(|variant| read(variant).ok()).collect();
    match fitting.as_slice() {
        // These rules are the loosest, so their complaint is the likeliest to be the real one.
        [] => read(Variant::RandomOpening),
        [game, ..] if !game.position().is_drop_phase() => read(Variant::Chess),
        [game] => Ok(game.clone()),
        _ => Err(ApiError::refused("variant", "this FEN fits more than one variant: choose one")),
    }
}

fn read_pgn(text: &[u8], fallback: Option<Variant>) -> Found {
    let mut found = Found::default();
    for (number, record) in (1..).zip(Reader::new(text, fallback)) {
        if number > MOST_GAMES {
            found.errors.push(format!("only the first {MOST_GAMES} games are listed"));
            break;
        }
        match record {
            Ok(record) if record.game.moves().len() > MOST_PLIES => {
                found.errors.push(format!("game {number} is longer than {MOST_PLIES} plies"));
            }
            Ok(record) => found.games.push(record.into()),
            Err(error) => found.errors.push(error.to_string()),
        }
    }
    if found.games.is_empty() && found.errors.is_empty() {
        found.errors.push("the text holds no game and no position".to_owned());
    }
    found
}

#[derive(Deserialize)]
pub(super) struct Export {
    game: Score,
    #[serde(default)]
    tags: Vec<(String, String)>,
    /// For an end that the rules do not show, such as a resignation.
    ending: Option<Ending>,
}

pub(super) async fn export(Body(request): Body<Export>) -> Result<Json<Value>, ApiError> {
    let mut record = Record::new(request.game.replay()?);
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
