//! Everything that the page needs to show a position and to take a move in it, and the editor,
//! whose board and turn become a FEN or have the rule that they break named.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use shakmaty::{Board, ByColor, CastlingMode, Color, KnownOutcome, Move, Piece, Role, Square};
use tabiya_analysis::words::capitalised;
use tabiya_rules::notation::{self, names};
use tabiya_rules::{Hand, Position, Rule, RuleSet, Setup, SetupFault};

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

/// The answer to [`Request::Position`](crate::Request::Position).
pub fn describe(request: &Question) -> Result<Description, Error> {
    let mut game = request.game.replay()?;
    if let Some(token) = &request.typed {
        view::play(&mut game, token, view::parse_typed)?;
    }
    let position = game.position();
    let skipped = if request.brief { game.moves().len().saturating_sub(1) } else { 0 };
    let quotas = Color::ALL.map(|color| (color.fold_wb("white", "black"), quotas(position, color)));
    Ok(Description {
        variant: view::variant(&game.rules()),
        moves: game.plies().skip(skipped).map(|(before, mv)| Ply::new(&before, mv)).collect(),
        fen: notation::fen(position),
        turn: position.turn().into(),
        diagram: Diagram::new(&game),
        quotas: quotas.iter().any(|(_, shown)| !shown.is_empty()).then(|| quotas.into()),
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

/// No quota has room for more men than the army has.
fn quotas(position: &Position, color: Color) -> Vec<Quota> {
    let Some(setup) = position.setup() else { return Vec::new() };
    let rules = setup.rules().drops();
    let shown = setup.quotas(color).map(|(quota, left)| {
        let full = quota.most.min(rules.sides[color].men().count_of(quota.men));
        let label = capitalised(&notation::quota_label(rules, quota, color));
        Quota { label, left: left.saturating_sub(quota.most - full), full }
    });
    shown.filter(|quota| quota.full > 0).collect()
}

/// How the game ends if the mover's time runs out.
pub fn flag_fall(position: &Position) -> Ending {
    let (result, loser) = (position.flag_fall(), position.turn());
    let reason = format!("{} ran out of time", names::side(loser));
    let excuse = format!(", but {} cannot mate", names::side(!loser));
    Ending::new(result, if result == KnownOutcome::Draw { reason + &excuse } else { reason })
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Arrangement {
    variant: String,
    board: BTreeMap<String, String>,
    /// None in the drop phase, where the hands hold the rest of each army and settle the turn.
    turn: Option<Side>,
    /// Some of `KQkq`.
    castling: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Arranged {
    fen: String,
    hands: BTreeMap<String, u8>,
    fault: Option<String>,
    /// Where the piece at fault stands, if one is.
    square: Option<String>,
}

pub fn arrange(request: &Arrangement) -> Result<Arranged, Error> {
    let rules = view::parse_variant(&request.variant)?;
    let board = read_board(&request.board)?;
    let hands = ByColor::new_with(|color| rest_of_army(&rules, &board, color));
    let held = |piece: Piece| hands[piece.color].count(piece.role);
    let fen = if let Some(turn) = request.turn {
        let is_asked = |letter: &char| request.castling.contains(*letter);
        let rights: String = "KQkq".chars().filter(is_asked).collect();
        let rights = if rights.is_empty() { "-" } else { &rights };
        format!("{board} {} {rights} - 0 1", Color::from(turn).char())
    } else {
        let letters = |piece: Piece| piece.char().to_string().repeat(held(piece).into());
        format!("{board}[{}]", view::pieces().map(letters).collect::<String>())
    };
    let (fen, fault) = match notation::parse_fen(rules, &fen, CastlingMode::Standard) {
        Ok(_) if request.turn.is_none() && hands.iter().all(|hand| hand.is_empty()) => {
            (fen, Some("both hands are empty, so choose the side to move".to_owned()))
        }
        Ok(position) => (notation::fen(&position), lost_right(request, &position)),
        Err(error) => (fen, Some(error.cause())),
    };
    let culprit = request.turn.is_none().then(|| misplaced(rules, &board, hands)).flatten();
    let (square, rule) = culprit.unzip();
    Ok(Arranged {
        fen,
        hands: view::pieces().map(|piece| (view::piece(piece), held(piece))).collect(),
        fault: rule.flatten().or(fault),
        square: square.map(|square| square.to_string()),
    })
}

fn read_board(pieces: &BTreeMap<String, String>) -> Result<Board, Error> {
    let read = |(square, name): (&String, &String)| {
        let piece = view::pieces().find(|&piece| view::piece(piece) == *name);
        let refusal =
            || Error::Syntax { text: format!("{name} on {square}"), what: "piece on a square" };
        square.parse::<Square>().ok().zip(piece).ok_or_else(refusal)
    };
    pieces.iter().map(read).collect()
}

fn rest_of_army(rules: &RuleSet, board: &Board, color: Color) -> Hand {
    let army = if rules.has_drops() { rules.drops().sides[color].men() } else { Hand::ARMY };
    let mut hand = Hand::default();
    for role in Role::ALL {
        let placed = board.by_piece(role.of(color)).count();
        (placed..army.count(role).into()).for_each(|_| hand.add(role));
    }
    hand
}

/// The square of a piece that breaks a rule. While one army is built ahead of the other, a FEN is
/// refused for that alone, so a piece outside its zone comes with a sentence of its own.
fn misplaced(
    rules: RuleSet,
    board: &Board,
    hands: ByColor<Hand>,
) -> Option<(Square, Option<String>)> {
    let start = Setup::start(rules)?;
    let mut dropped = board.iter().filter(|&(at, it)| start.board().piece_at(at) != Some(it));
    let stray = dropped.find(|&(square, piece)| !start.zone(piece).contains(square));
    match Setup::validated(rules, board, hands) {
        Err(SetupFault::Misplaced(_, square, _) | SetupFault::StarterMissing(_, square)) => {
            Some((square, None))
        }
        Err(SetupFault::UnevenHands) => {
            let (square, piece) = stray?;
            let rule = notation::state_rule(&rules, start.board(), piece, square, Rule::Zone);
            Some((square, Some(rule)))
        }
        _ => None,
    }
}

/// A FEN's impossible castling rights are passed over, but here one has just been asked for.
fn lost_right(request: &Arrangement, position: &Position) -> Option<String> {
    use shakmaty::{CastlingSide, Position as _};
    let castles = position.chess()?.castles();
    request.castling.chars().filter_map(Piece::from_char).find_map(|Piece { color, role }| {
        let wing = CastlingSide::from_king_side(role == Role::King);
        let (side, role) = (names::side(color), names::role(role));
        (!castles.has(color, wing)).then(|| {
            format!(
                "{side} cannot castle on the {role}'s side: the king or the rook is not at home"
            )
        })
    })
}
