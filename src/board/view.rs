//! How the page spells variants, games, pieces, moves and results, and how a person types a move.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use shakmaty::{CastlingMode, Color, KnownOutcome, Move, Piece, Role, Square};
use tabiya_rules::notation::{self, MoveError, parse_move, rule_file};
use tabiya_rules::{Game, Outcome, Position, RuleSet};

use crate::error::Error;

/// A built-in game's name, or else the whole rule file, so that the rules go wherever a game does.
pub fn variant(rules: &RuleSet) -> String {
    if rules.is_built_in() { rules.to_string() } else { rule_file::stored_text(rules) }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Side {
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

pub fn pieces() -> impl Iterator<Item = Piece> {
    Color::ALL.into_iter().flat_map(|color| Role::ALL.map(|role| role.of(color)))
}

/// As in `wN` or `bP`.
pub fn piece(piece: Piece) -> String {
    format!("{}{}", piece.color.char(), piece.role.upper_char())
}

/// The move as UCI writes it in this position, which no other move there shares.
pub fn uci(position: &Position, mv: Move) -> String {
    use shakmaty::Position as _;
    let mode = position.chess().map_or(CastlingMode::Standard, |chess| chess.castles().mode());
    notation::uci(mv, mode)
}

/// What a page needs to draw a game's board and hands.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Diagram {
    placing: bool,
    board: BTreeMap<String, String>,
    hands: BTreeMap<String, u8>,
    last: Option<Gesture>,
    check: Option<String>,
}

impl Diagram {
    /// After the game's last move.
    pub fn new(game: &Game) -> Self {
        let (position, board) = (game.position(), game.position().board());
        let king = board.king_of(position.turn());
        Self {
            placing: position.is_drop_phase(),
            board: board.iter().map(|(square, man)| (square.to_string(), piece(man))).collect(),
            hands: pieces()
                .map(|man| (piece(man), position.hand(man.color).count(man.role)))
                .collect(),
            last: Gesture::last(game),
            check: king.filter(|_| position.is_check()).map(|square| square.to_string()),
        }
    }
}

/// A move for the list of moves.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Ply {
    pub uci: String,
    san: String,
    number: u32,
    side: Side,
}

impl Ply {
    pub fn new(position: &Position, mv: Move) -> Self {
        Self {
            uci: uci(position, mv),
            san: notation::san(position, mv),
            number: position.move_number(),
            side: position.turn().into(),
        }
    }
}

/// A move as a hand makes it: from a square or a piece in hand, to a square.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Gesture {
    from: String,
    to: String,
}

impl Gesture {
    /// The turn does not tell who made it, since the last drop and the first move may be one side's.
    fn last(game: &Game) -> Option<Self> {
        let &mv = game.moves().last()?;
        let dropper = game.position().board().color_at(mv.to()).filter(|_| mv.is_put());
        Some(Self::new(dropper.unwrap_or(!game.position().turn()), mv))
    }

    pub fn between(from: Square, to: Square) -> Self {
        Self { from: from.to_string(), to: to.to_string() }
    }

    /// Castling is the king's move to where it ends up.
    pub fn new(mover: Color, mv: Move) -> Self {
        let to = mv.castling_side().map_or(mv.to(), |wing| wing.king_to(mover));
        Self { to: to.to_string(), ..Self::onto_rook(mover, mv) }
    }

    /// Castling is the king's move onto its rook.
    pub fn onto_rook(mover: Color, mv: Move) -> Self {
        let from = mv.from().map_or_else(|| piece(mv.role().of(mover)), |from| from.to_string());
        Self { from, to: mv.to().to_string() }
    }
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Ending {
    pub result: String,
    pub reason: String,
}

impl Ending {
    pub fn new(result: KnownOutcome, reason: String) -> Self {
        Self { result: result.to_string(), reason }
    }
}

impl From<Outcome> for Ending {
    fn from(outcome: Outcome) -> Self {
        Self::new(outcome.result(), outcome.to_string())
    }
}

pub const MOST_PLIES: usize = 4000;

/// A request with nothing in it but a game.
#[derive(Deserialize)]
pub struct AboutGame {
    pub game: GameMoves,
}

#[derive(Deserialize)]
pub struct AboutSide {
    pub game: GameMoves,
    pub side: Side,
}

/// A game as the page writes it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GameMoves {
    /// A built-in game's name, or the text of a rule file.
    pub variant: String,
    pub fen: Option<String>,
    #[serde(default)]
    pub moves: Vec<String>,
}

impl GameMoves {
    pub fn replay(&self) -> Result<Game, Error> {
        let rules = parse_variant(&self.variant)?;
        let start = match &self.fen {
            Some(fen) => notation::parse_fen(rules, fen, CastlingMode::Standard)?,
            None => Position::start(rules),
        };
        let mut game = Game::from_position(rules, start);
        for token in &self.moves {
            play(&mut game, token, parse_move)?;
        }
        Ok(game)
    }

    /// The game, if it has a next move to search for.
    pub fn replay_unfinished(&self) -> Result<Game, Error> {
        let game = self.replay()?;
        game.outcome().map_or(Ok(game), |outcome| Err(Error::Over(outcome)))
    }
}

/// The inverse of [`variant`].
pub fn parse_variant(text: &str) -> Result<RuleSet, Error> {
    Ok(if text.contains('=') { rule_file::parse(text)? } else { text.parse()? })
}

pub fn parse_result(result: Option<&str>) -> Result<Option<KnownOutcome>, Error> {
    let refusal = |text: &str| Error::Syntax { text: text.to_owned(), what: "result" };
    let known = result.filter(|&text| text != "*");
    known.map(|text| text.parse().map_err(|_| refusal(text))).transpose()
}

pub fn play(
    game: &mut Game,
    token: &str,
    parse: fn(&Position, &str) -> Result<Move, MoveError>,
) -> Result<(), Error> {
    if game.moves().len() >= MOST_PLIES {
        return Err(Error::TooLong(MOST_PLIES));
    }
    notation::play_token(game, token, parse).map_err(|error| {
        let reason = notation::explain_error(game.position(), token, &error);
        Error::Move { token: token.to_owned(), error, reason }
    })
}

/// The token as it stands comes first, so `bxc3` is a pawn's move wherever a pawn can make it.
pub fn parse_typed(position: &Position, token: &str) -> Result<Move, MoveError> {
    let mut refusal = MoveError::Syntax;
    for spelling in [token.to_owned()].into_iter().chain(respellings(token)) {
        match parse_move(position, &spelling) {
            Ok(mv) => return Ok(mv),
            Err(error) if refusal == MoveError::Syntax => refusal = error,
            Err(_) => {}
        }
    }
    Err(refusal)
}

/// As a pawn's move and as a piece's, with the letters in the case that PGN has.
fn respellings(token: &str) -> impl Iterator<Item = String> {
    let mut lower = token.trim_end_matches(['+', '#']).replace('=', "").to_ascii_lowercase();
    if let Some(promotion) = lower.chars().last().filter(|letter| "qrbn".contains(*letter)) {
        lower.pop();
        lower.extend(['=', promotion.to_ascii_uppercase()]);
    }
    let of_piece = lower.split_at_checked(1).map(|(role, rest)| role.to_ascii_uppercase() + rest);
    // Whoever types `Bxc3` does not mean the pawn.
    let of_pawn = (!token.starts_with('B') || lower.contains('=')).then_some(lower);
    [of_pawn, of_piece].into_iter().flatten()
}

#[cfg(test)]
mod tests {
    use super::*;
    use tabiya_rules::Variant;
    use tabiya_rules::notation::{parse_fen, san};

    #[test]
    fn letters_may_be_in_either_case_but_a_bishop_is_never_taken_for_a_pawn() {
        let fen = "r3k3/1P6/8/8/2p5/1P6/8/2B1K1N1 w - - 0 1";
        let position = parse_fen(Variant::Chess, fen, CastlingMode::Standard).unwrap();
        let read = |token| parse_typed(&position, token).map(|mv| san(&position, mv));
        let cases = [
            ("nf3", "Nf3"),
            ("NF3", "Nf3"),
            ("b8N", "b8=N"),
            ("b8n", "b8=N"),
            ("B8=n", "b8=N"),
            ("bxa8q", "bxa8=Q+"),
            ("bxc4", "bxc4"),
            ("bf4", "Bf4"),
            ("kd2", "Kd2"),
        ];
        for (token, expected) in cases {
            assert_eq!(read(token).as_deref(), Ok(expected), "{token}");
        }
        assert_eq!([read("Bxc4"), read("nf4")], [Err(MoveError::Illegal), Err(MoveError::Illegal)]);
        assert_eq!([read("é"), read("")], [Err(MoveError::Syntax), Err(MoveError::Syntax)]);
    }
}
