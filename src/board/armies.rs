//! Armies to spar against, as the files that `placer=fixed:` reads.

use axum::Json;
use axum::extract::Path;
use serde::Deserialize;
use serde_json::{Value, json};
use shakmaty::{CastlingMode, Color, Move, Square};
use tabiya_rules::FixedSetup;
use tabiya_rules::Position;
use tabiya_rules::notation::{self, names, text};

use super::error::ApiError;
use super::request::{self, Body, GameMoves, Upload};
use super::view::Side;

#[derive(Deserialize)]
pub(super) struct OfSide {
    game: GameMoves,
    side: Side,
}

/// What a side placed in a game, in the order of its drops.
pub(super) async fn of_side(Body(request): Body<OfSide>) -> Result<Json<Value>, ApiError> {
    let (game, color) = (request.game.replay()?, Color::from(request.side));
    let unfinished = |why| ApiError::refused("phase", format!("{} {why}", names::side(color)));
    if !game.start().is_drop_phase() {
        return Err(unfinished("places no army in this game"));
    }
    if !game.position().hand(color).is_empty() {
        return Err(unfinished("has not finished placing"));
    }
    let given = Position::start(game.rules()).board().occupied();
    let standing = game.start().board().iter().filter(|&(square, _)| !given.contains(square));
    let dropped = game.plies().filter_map(|(position, mv)| match mv {
        Move::Put { role, to } => Some((to, role.of(position.turn()))),
        _ => None,
    });
    let as_white = |square: Square| color.fold_wb(square, square.flip_vertical());
    let own = standing.chain(dropped).filter(|(_, piece)| piece.color == color);
    let drops = own.map(|(square, piece)| (piece.role, as_white(square))).collect();
    Ok(written(&FixedSetup { name: String::new(), drops }))
}

/// An army's file, tidied, if the variant allows the army.
pub(super) async fn read(
    Path(variant): Path<String>,
    Upload(bytes): Upload,
) -> Result<Json<Value>, ApiError> {
    let (variant, army) = (request::parse_variant(&variant)?, parse(&text::decode(&bytes))?);
    if !variant.has_drops() {
        return Err(ApiError::refused("variant", "in chess no army is placed"));
    }
    army.check(variant).map_err(|cause| ApiError::refused("army", cause))?;
    Ok(written(&army))
}

pub(super) fn parse(text: &str) -> Result<FixedSetup, ApiError> {
    FixedSetup::parse("", text).map_err(|cause| ApiError::refused("army", cause))
}

fn written(army: &FixedSetup) -> Json<Value> {
    let spell = |&(role, to)| notation::uci(Move::Put { role, to }, CastlingMode::Standard);
    let drops: Vec<String> = army.drops.iter().map(spell).collect();
    Json(json!({ "text": drops.join(" ") + "\n" }))
}
