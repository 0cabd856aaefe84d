//! The position editor: a board and a turn become a FEN, or the rule that they break is named.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use shakmaty::{Board, ByColor, CastlingMode, Color, Piece, Role, Square};
use tabiya_rules::notation::{self, names};
use tabiya_rules::{Hand, Position, Rule, RuleSet, Setup, SetupFault};

use crate::error::Error;
use crate::view::{self, Side};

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
    let culprit = request.turn.is_none().then(|| misplaced(rules, board, hands)).flatten();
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
    let army = if rules.has_drops() { rules.drops().men() } else { Hand::ARMY };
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
    board: Board,
    hands: ByColor<Hand>,
) -> Option<(Square, Option<String>)> {
    let start = Setup::start(rules)?;
    let stray = board.iter().find(|&(square, piece)| !start.zone(piece).contains(square));
    match Setup::validated(rules, &board, hands) {
        Err(SetupFault::Misplaced(_, square, _)) => Some((square, None)),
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
