//! How the page spells variants, pieces, moves and results.

use serde::{Deserialize, Serialize};
use shakmaty::{CastlingMode, Color, KnownOutcome, Move, Piece, Role};
use tabiya_rules::notation::{self, rule_file};
use tabiya_rules::{Game, Outcome, Position, RuleSet};

/// A built-in game's name, or else the whole rule file, so that the rules go wherever a game does.
pub(super) fn variant(rules: &RuleSet) -> String {
    if rules.is_built_in() { rules.to_string() } else { rule_file::text(rules) }
}

pub(super) fn side(color: Color) -> &'static str {
    color.fold_wb("white", "black")
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(super) enum Side {
    White,
    Black,
}

impl From<Color> for Side {
    fn from(color: Color) -> Self {
        color.fold_wb(Self::White, Self::Black)
    }
}

impl From<Side> for Color {
    fn from(side: Side) -> Self {
        Self::from_white(matches!(side, Side::White))
    }
}

pub(super) fn pieces() -> impl Iterator<Item = Piece> {
    Color::ALL.into_iter().flat_map(|color| Role::ALL.map(|role| role.of(color)))
}

/// As in `wN` or `bP`.
pub(super) fn piece(piece: Piece) -> String {
    format!("{}{}", piece.color.char(), piece.role.upper_char())
}

/// The move as UCI writes it in this position, which no other move there shares.
pub(super) fn uci(position: &Position, mv: Move) -> String {
    use shakmaty::Position as _;
    let mode = position.chess().map_or(CastlingMode::Standard, |chess| chess.castles().mode());
    notation::uci(mv, mode)
}

/// A move for the list of moves.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Ply {
    pub uci: String,
    san: String,
    number: u32,
    side: Side,
}

impl Ply {
    pub(super) fn new(position: &Position, mv: Move) -> Self {
        Self {
            uci: uci(position, mv),
            san: notation::san(position, mv),
            number: position.move_number(),
            side: position.turn().into(),
        }
    }

    pub(super) fn all(game: &Game) -> Vec<Self> {
        game.plies().map(|(position, mv)| Self::new(&position, mv)).collect()
    }
}

/// A move as a hand makes it: from a square or a piece in hand, to a square.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Gesture {
    from: String,
    to: String,
}

impl Gesture {
    /// The turn does not tell who made it, since the last drop and the first move may be one side's.
    pub(super) fn last(game: &Game) -> Option<Self> {
        let &mv = game.moves().last()?;
        let dropper = game.position().board().color_at(mv.to()).filter(|_| mv.is_put());
        Some(Self::new(dropper.unwrap_or(!game.position().turn()), mv))
    }

    /// Castling is the king's move to where it ends up.
    pub(super) fn new(mover: Color, mv: Move) -> Self {
        let to = mv.castling_side().map_or(mv.to(), |wing| wing.king_to(mover));
        Self { to: to.to_string(), ..Self::onto_rook(mover, mv) }
    }

    /// Castling is the king's move onto its rook.
    pub(super) fn onto_rook(mover: Color, mv: Move) -> Self {
        let from = mv.from().map_or_else(|| piece(mv.role().of(mover)), |from| from.to_string());
        Self { from, to: mv.to().to_string() }
    }
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Ending {
    pub result: String,
    pub reason: String,
}

impl Ending {
    pub(super) fn new(result: KnownOutcome, reason: String) -> Self {
        Self { result: result.to_string(), reason }
    }
}

impl From<Outcome> for Ending {
    fn from(outcome: Outcome) -> Self {
        Self::new(outcome.result(), outcome.to_string())
    }
}
