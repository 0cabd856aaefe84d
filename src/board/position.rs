//! Everything that the page needs to show a position and to take a move in it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use shakmaty::{Color, KnownOutcome, Move, Piece, Square};
use tabiya_analysis::words::capitalised;
use tabiya_rules::notation::{self, names};
use tabiya_rules::{Position, Setup};

use crate::error::Error;
use crate::view::{self, Diagram, Ending, GameMoves, Gesture, Ply, Side};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Position"))]
pub struct Description {
    variant: String,
    moves: Vec<Ply>,
    fen: String,
    turn: Side,
    #[serde(flatten)]
    diagram: Diagram,
    quotas: Option<BTreeMap<&'static str, Vec<Quota>>>,
    legal: Vec<Legal>,
    /// Empty unless the mover has no legal drop.
    bars: Vec<Bar>,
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
    left: u8,
    full: u8,
}

/// A rule that keeps a piece in hand off an empty square.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Bar {
    piece: String,
    square: String,
    reason: String,
}

#[derive(Deserialize)]
pub struct Question {
    game: GameMoves,
    /// One more move, as a person typed it.
    typed: Option<String>,
    /// Whether `moves` need hold only the last.
    #[serde(default)]
    brief: bool,
}

pub fn describe(request: &Question) -> Result<Description, Error> {
    let mut game = request.game.replay()?;
    if let Some(token) = &request.typed {
        view::play(&mut game, token, view::parse_typed)?;
    }
    let position = game.position();
    let skipped = if request.brief { game.moves().len().saturating_sub(1) } else { 0 };
    Ok(Description {
        variant: view::variant(&game.rules()),
        moves: game.plies().skip(skipped).map(|(before, mv)| Ply::new(&before, mv)).collect(),
        fen: notation::fen(position),
        turn: position.turn().into(),
        diagram: Diagram::new(&game),
        quotas: Color::ALL
            .into_iter()
            .map(|color| Some((color.fold_wb("white", "black"), quotas(position, color)?)))
            .collect(),
        legal: position.legal_moves().into_iter().flat_map(|mv| gestures(position, mv)).collect(),
        bars: bars(position),
        ending: game.outcome().map(Ending::from),
        flag_fall: flag_fall(position),
    })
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

fn bars(position: &Position) -> Vec<Bar> {
    if !position.setup().is_some_and(Setup::is_stuck) {
        return Vec::new();
    }
    let (mover, empty) = (position.turn(), !position.board().occupied());
    let held = view::pieces()
        .filter(|piece| piece.color == mover && position.hand(mover).holds(piece.role));
    let drops = held.flat_map(|piece| empty.into_iter().map(move |square| (piece, square)));
    let bar = |(piece, square): (Piece, Square)| {
        let drop = format!("{}@{square}", piece.role.upper_char());
        let reason = notation::parse_uci(position, &drop).err()?.to_string();
        Some(Bar { piece: view::piece(piece), square: square.to_string(), reason })
    };
    drops.filter_map(bar).collect()
}

/// `None` if there are none to show. No quota has room for more men than the army has.
fn quotas(position: &Position, color: Color) -> Option<Vec<Quota>> {
    let setup = position.setup()?;
    let rules = setup.rules().drops();
    let shown = setup.quotas(color).map(|(quota, left)| {
        let full = quota.most.min(quota.men.iter().map(|role| rules.men().count(role)).sum());
        let label = capitalised(&notation::quota_label(rules, quota, color));
        Quota { label, left: left.saturating_sub(quota.most - full), full }
    });
    let shown: Vec<Quota> = shown.filter(|quota| quota.full > 0).collect();
    (!shown.is_empty()).then_some(shown)
}

/// How the game ends if the mover's time runs out.
fn flag_fall(position: &Position) -> Ending {
    let (result, loser) = (position.flag_fall(), position.turn());
    let reason = format!("{} ran out of time", names::side(loser));
    let excuse = format!(", but {} cannot mate", names::side(!loser));
    Ending::new(result, if result == KnownOutcome::Draw { reason + &excuse } else { reason })
}
