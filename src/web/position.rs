//! Everything that the page needs to show a position and to take a move in it.

use std::collections::BTreeMap;

use axum::Json;
use serde::Serialize;
use shakmaty::{Color, KnownOutcome, Move, Position as _, Role};

use super::error::ApiError;
use super::request::{AboutGame, Body};
use super::view::{self, Ending, Gesture, Ply};
use crate::notation::{self, names};
use crate::rules::{Position, Quotas};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Position"))]
pub(super) struct Description {
    variant: String,
    moves: Vec<Ply>,
    fen: String,
    #[cfg_attr(test, ts(type = r#""white" | "black""#))]
    turn: &'static str,
    placing: bool,
    board: BTreeMap<String, String>,
    hands: BTreeMap<String, u8>,
    quotas: Option<BTreeMap<&'static str, [Quota; 4]>>,
    legal: Vec<Legal>,
    last: Option<Gesture>,
    check: Option<String>,
    ending: Option<Ending>,
    /// How the game would end if the mover's time ran out.
    flag_fall: Ending,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Legal {
    #[serde(flatten)]
    gesture: Gesture,
    uci: String,
    /// What stands on the target afterwards.
    piece: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Quota {
    label: String,
    left: u32,
    full: u32,
}

pub(super) async fn describe(
    Body(request): Body<AboutGame>,
) -> Result<Json<Description>, ApiError> {
    let game = request.game.replay()?;
    let position = game.position();
    let (board, turn) = (position.board(), position.turn());
    let pieces = Color::ALL.into_iter().flat_map(|color| Role::ALL.map(|role| role.of(color)));
    let held =
        pieces.map(|piece| (view::piece(piece), position.hand(piece.color).count(piece.role)));
    Ok(Json(Description {
        variant: game.variant().to_string(),
        moves: Ply::all(&game),
        fen: notation::fen(position),
        turn: view::side(turn),
        placing: position.is_drop_phase(),
        board: board.iter().map(|(square, man)| (square.to_string(), view::piece(man))).collect(),
        hands: held.collect(),
        quotas: Color::ALL
            .into_iter()
            .map(|color| Some((view::side(color), quotas(position, color)?)))
            .collect(),
        legal: position.legal_moves().into_iter().flat_map(|mv| gestures(position, mv)).collect(),
        last: game.moves().last().map(|&mv| Gesture::new(!turn, mv)),
        check: board.king_of(turn).filter(|_| position.is_check()).map(|king| king.to_string()),
        ending: game.outcome().map(Ending::from),
        flag_fall: flag_fall(position),
    }))
}

/// The king may always castle onto its rook, and also to its own square if that is two away.
fn gestures(position: &Position, mv: Move) -> impl Iterator<Item = Legal> {
    let mover = position.turn();
    let leaps = mv.castling_side().zip(mv.from()).is_some_and(|(wing, king)| {
        king.distance(wing.king_to(mover)) > 1 && wing.king_to(mover) != mv.to()
    });
    let ways = [Some(Gesture::onto_rook(mover, mv)), leaps.then(|| Gesture::new(mover, mv))];
    ways.into_iter().flatten().map(move |gesture| Legal {
        gesture,
        uci: view::uci(position, mv),
        piece: view::piece(mv.promotion().unwrap_or(mv.role()).of(mover)),
    })
}

fn quotas(position: &Position, color: Color) -> Option<[Quota; 4]> {
    let left = position.setup()?.quotas_left(color)?;
    let quota = |what: &str, own_rank: u32, count: fn(Quotas) -> u32| Quota {
        label: format!("{what} {}", color.fold_wb(own_rank, 9 - own_rank)),
        left: count(left),
        full: count(Quotas::FULL),
    };
    Some([
        quota("Pawns on rank", 3, |quotas| quotas.third_rank_pawns),
        quota("Pawns on rank", 4, |quotas| quotas.fourth_rank_pawns),
        quota("Pieces on rank", 4, |quotas| quotas.fourth_rank_pieces),
        quota("Pieces off rank", 1, |quotas| quotas.advanced_pieces),
    ])
}

/// How the game ends if the mover's time runs out.
fn flag_fall(position: &Position) -> Ending {
    let winner = !position.turn();
    let reason = format!("{} ran out of time", names::side(!winner));
    if position.chess().is_some_and(|chess| chess.has_insufficient_material(winner)) {
        Ending::new(
            KnownOutcome::Draw,
            format!("{reason}, but {} cannot mate", names::side(winner)),
        )
    } else {
        Ending::new(KnownOutcome::Decisive { winner }, reason)
    }
}
