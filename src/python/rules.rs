//! Rules and positions, in python-chess's numbers for squares, pieces and colours.

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use shakmaty::{
    Bitboard, Board, ByColor, ByRole, CastlingMode, Color, Position as _, Role, Square,
};
use tabiya_files::LoadedRules;
use tabiya_files::rule_file::{LoadError, name_or_file, network_path};
use tabiya_rules::notation::pgn::{self, tag};
use tabiya_rules::notation::{self, names, rule_file};

use crate::value_error;

pyo3::create_exception!(_tabiya.native, MoveError, PyValueError, "A sentence, and its code.");

/// The squares of the pawns, knights, bishops, rooks, queens and kings, and of White's men.
type Men = (u64, u64, u64, u64, u64, u64, u64);
/// The arguments of `chess.Move`.
type Drop = (u8, u8, Option<u8>, u8);

/// A game, with the network that was learned for it.
#[pyclass(frozen, eq, hash, module = "_tabiya.native")]
#[derive(PartialEq)]
pub struct Rules(pub LoadedRules);

impl Hash for Rules {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.rules.hash(state);
    }
}

#[pymethods]
impl Rules {
    #[staticmethod]
    fn load(name_or_path: &str) -> PyResult<Self> {
        name_or_file(name_or_path).map(Self).map_err(load_error)
    }

    /// The game that PGN's tags `Variant` and `VariantRules` describe.
    #[staticmethod]
    fn of_tags(name: &str, rules: Option<&str>) -> PyResult<Self> {
        let Some(rules) = rules else {
            let built_in = name.parse::<tabiya_rules::RuleSet>().map_err(value_error)?;
            return Ok(Self(built_in.into()));
        };
        let tags = [tag::written("Variant", name), tag::written("VariantRules", rules)];
        let record = pgn::read_one(None, &(tags.join("\n") + "\n\n*"), None);
        let record = record.map_err(value_error)?.expect("the text is not blank");
        Ok(Self(record.game.rules().into()))
    }

    #[staticmethod]
    fn built_in() -> Vec<Self> {
        tabiya_rules::RuleSet::built_in().map(|rules| Self(rules.into())).collect()
    }

    #[getter]
    fn name(&self) -> String {
        self.0.rules.to_string()
    }

    /// As the protocols call it.
    #[getter]
    fn word(&self) -> String {
        names::one_word(&self.0.rules)
    }

    /// The value of `VariantRules`, which a built-in game does without.
    #[getter]
    fn tag(&self) -> Option<String> {
        (!self.0.rules.is_built_in()).then(|| rule_file::one_line(&self.0.rules))
    }

    /// As a rule file.
    #[getter]
    fn text(&self) -> String {
        rule_file::text(&self.0.rules)
    }

    #[getter]
    fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// A network beside the rule file that does not fit it.
    #[getter]
    fn unused_network(&self) -> Option<PathBuf> {
        let path = self.0.path.as_deref().map(network_path);
        path.filter(|path| self.0.checksum.is_none() && path.exists())
    }

    #[getter]
    fn has_drops(&self) -> bool {
        self.0.rules.has_drops()
    }

    #[getter]
    fn is_chess960(&self) -> bool {
        self.0.rules.castling_mode().is_chess960()
    }

    #[getter]
    fn starting_fen(&self) -> String {
        notation::fen(&tabiya_rules::Position::start(self.0.rules))
    }

    /// The rule file, unless another program would no longer find these rules in it.
    fn unchanged_path(&self) -> PyResult<Option<&Path>> {
        self.0.unchanged_path().map_err(load_error)
    }

    pub fn position(&self, fen: &str, chess960: bool) -> PyResult<Position> {
        let mode = CastlingMode::from_chess960(chess960);
        notation::parse_fen(self.0.rules, fen, mode).map(Position).map_err(value_error)
    }

    /// The men who have yet to join these, as a FEN lists them.
    fn hands(&self, men: Men) -> PyResult<String> {
        let (start, board) = (tabiya_rules::Position::start(self.0.rules), board(men)?);
        let mut letters = String::new();
        for color in Color::ALL {
            for piece in Role::ALL.into_iter().rev().map(|role| role.of(color)) {
                let held = usize::from(start.hand(color).count(piece.role));
                let all = held + start.board().by_piece(piece).count();
                let left = all.saturating_sub(board.by_piece(piece).count());
                letters.extend(std::iter::repeat_n(piece.char(), left));
            }
        }
        Ok(letters)
    }

    /// The position of the drop phase with these men on the board.
    fn setup(&self, men: Men, is_whites_turn: bool) -> PyResult<Position> {
        let turn = Color::from_white(is_whites_turn).char();
        self.position(&format!("{}[{}] {turn}", board(men)?, self.hands(men)?), false)
    }
}

fn load_error(error: LoadError) -> PyErr {
    match &error {
        LoadError::Unreadable(_, cause) => {
            std::io::Error::new(cause.kind(), error.to_string()).into()
        }
        LoadError::Changed(_) => PyOSError::new_err(error.to_string()),
        _ => value_error(error),
    }
}

fn board((pawn, knight, bishop, rook, queen, king, white): Men) -> PyResult<Board> {
    let black = (pawn | knight | bishop | rook | queen | king) & !white;
    let by_role = ByRole { pawn, knight, bishop, rook, queen, king }.map(Bitboard);
    Board::try_from_bitboards(by_role, ByColor { black, white }.map(Bitboard)).map_err(value_error)
}

/// A position in either phase.
#[pyclass(frozen, module = "_tabiya.native")]
pub struct Position(pub tabiya_rules::Position);

#[pymethods]
impl Position {
    #[getter]
    fn fen(&self) -> String {
        notation::fen(&self.0)
    }

    #[getter]
    fn is_drop_phase(&self) -> bool {
        self.0.is_drop_phase()
    }

    #[getter]
    fn turn(&self) -> bool {
        self.0.turn().is_white()
    }

    #[getter]
    fn move_number(&self) -> u32 {
        self.0.move_number()
    }

    #[getter]
    fn castling_rights(&self) -> u64 {
        self.0.chess().map_or(0, |chess| chess.castles().castling_rights().0)
    }

    #[getter]
    fn has_legal_drop(&self) -> bool {
        self.0.is_drop_phase() && !self.0.legal_moves().is_empty()
    }

    /// The legal drops on these squares.
    fn drops(&self, squares: u64) -> Vec<Drop> {
        let moves = self.0.legal_moves();
        let wanted = moves.iter().filter(|mv| mv.is_put() && Bitboard(squares).contains(mv.to()));
        wanted.copied().map(numbers).collect()
    }

    fn allows(&self, piece_type: i64, square: i64) -> bool {
        let drop = Role::try_from(piece_type).ok().zip(Square::try_from(square).ok());
        drop.is_some_and(|(role, square)| self.0.check_drop(role, square).is_ok())
    }

    /// Reads a legal drop in any spelling.
    fn parse_drop(&self, token: &str) -> PyResult<Drop> {
        notation::parse_drop(&self.0, token).map(numbers).map_err(|error| move_error(&error))
    }

    fn after_drop(&self, token: &str) -> PyResult<Self> {
        let drop = notation::parse_drop(&self.0, token).map_err(|error| move_error(&error))?;
        Ok(Self(self.0.after(drop)))
    }
}

fn numbers(drop: shakmaty::Move) -> Drop {
    (drop.to().into(), drop.to().into(), None, drop.role().into())
}

fn move_error(error: &notation::MoveError) -> PyErr {
    MoveError::new_err((error.to_string(), error.code()))
}
