//! Drops, moves and lines of them, in UCI's notation and in PGN's.

use shakmaty::san::{SanError, SanPlus};
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Chess, File, Move, Role, Square};

use super::refusal;
use crate::{Game, Position, Rule, Setup};

/// One of the ways to read a drop or move.
pub(crate) type Parse = fn(&Position, &str) -> Result<Move, MoveError>;

/// Why a token is not a legal drop or move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The token is no drop or move in any position.
    #[error("not a drop like N@f3 or a move like e2e4")]
    Syntax,
    /// A drop rule refuses it. The text is a sentence for the player.
    #[error("{1}")]
    Refused(Rule, String),
    /// The rules of chess refuse it.
    #[error("not a legal move in this position")]
    Illegal,
    /// It could mean several moves.
    #[error("more than one piece could make this move")]
    Ambiguous,
    /// In a score, the number before it shows that a move is missing or extra.
    #[error("{0}, so a move is missing or extra")]
    Misnumbered(String),
    /// It passes the turn, as `--`, `Z0` and `0000` do.
    #[error("this is a null move, and a side may not pass")]
    Null,
    /// A score is written in a way that cannot be read. The text says how.
    #[error("{0}")]
    Unreadable(String),
}

impl MoveError {
    /// The [code](Rule::code) of the drop rule, or else `syntax`, `illegal`, `ambiguous` or
    /// `numbering`.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Syntax | Self::Unreadable(_) => "syntax",
            Self::Refused(rule, _) => rule.code(),
            Self::Illegal | Self::Null => "illegal",
            Self::Ambiguous => "ambiguous",
            Self::Misnumbered(_) => "numbering",
        }
    }
}

/// A drop as `N@f3` or a move as `e2e4`. Castling is king-takes-rook in Chess960 mode, and
/// wherever the king's two-square move would mean something else.
pub fn uci(mv: Move, mode: CastlingMode) -> String {
    let is_orthodox = match mv {
        Move::Castle { king, rook } => {
            king.file() == File::E && matches!(rook.file(), File::A | File::H)
        }
        _ => true,
    };
    mv.to_uci(if is_orthodox { mode } else { CastlingMode::Chess960 }).to_string()
}

/// A legal drop or move as PGN writes it: `P@e4`, `Nxf3+`, `O-O`.
pub fn san(position: &Position, mv: Move) -> String {
    match position.chess() {
        Some(chess) => SanPlus::from_move(chess.clone(), mv).to_string(),
        None => uci(mv, CastlingMode::Standard),
    }
}

/// Reads a legal drop in any spelling, or a legal move in UCI's notation.
pub fn parse_uci(position: &Position, token: &str) -> Result<Move, MoveError> {
    let Some(chess) = position.chess().filter(|_| !token.contains('@')) else {
        return parse_drop(position, token);
    };
    refuse_null(token)?;
    let uci: UciMove = token.to_ascii_lowercase().parse().map_err(|_| MoveError::Syntax)?;
    uci.to_move(chess).map_err(|_| MoveError::Illegal)
}

/// Reads a legal drop or move as a person might write it: `Nf3`, `N@f3`, `g1f3`, `0-0`, `e8=Q+!`.
pub fn parse_move(position: &Position, token: &str) -> Result<Move, MoveError> {
    let token = token.trim_end_matches(['!', '?']);
    let Some(chess) = position.chess().filter(|_| !token.contains('@')) else {
        return parse_drop(position, token);
    };
    // UCI's notation may be in either case, but `B3b4` is a bishop's move, and not `b3b4`.
    let names_a_bishop = token.starts_with('B') && token.parse::<SanPlus>().is_ok();
    match parse_uci(position, &token.trim_end_matches(['+', '#']).replace('=', "")) {
        parsed if !names_a_bishop && parsed != Err(MoveError::Syntax) => parsed,
        _ => parse_san(chess, token),
    }
}

/// Reads a drop or move in this way, and makes it.
pub fn play_token(game: &mut Game, token: &str, parse: Parse) -> Result<(), MoveError> {
    let mv = parse(game.position(), token)?;
    game.play(mv).map_err(|_| MoveError::Illegal)
}

fn parse_san(chess: &Chess, token: &str) -> Result<Move, MoveError> {
    let is_castling = token.starts_with(['0', 'o']) && token.contains('-');
    let mut token = if is_castling { token.replace(['0', 'o'], "O") } else { token.to_owned() };
    // A promotion's piece may lack its sign, or its capital.
    if let Some((to, piece)) = token.trim_end_matches(['+', '#']).rsplit_once(['1', '8'])
        && let &[letter] = piece.trim_start_matches('=').as_bytes()
        && Role::from_char(letter.into()).is_some()
    {
        token = format!("{}={}", &token[..=to.len()], char::from(letter.to_ascii_uppercase()));
    }
    let parsed: SanPlus = token.parse().map_err(|_| MoveError::Syntax)?;
    parsed.san.to_move(chess).map_err(|error| match error {
        SanError::AmbiguousSan => MoveError::Ambiguous,
        SanError::IllegalSan => MoveError::Illegal,
    })
}

/// Reads a legal drop in any spelling.
pub fn parse_drop(position: &Position, token: &str) -> Result<Move, MoveError> {
    refuse_null(token)?;
    let out_of_phase = |sentence: &str| MoveError::Refused(Rule::Phase, sentence.to_owned());
    let Some((role, to)) = drop_parts(token) else {
        let is_move = token.parse::<UciMove>().is_ok() || token.parse::<SanPlus>().is_ok();
        return Err(if is_move && position.is_drop_phase() {
            out_of_phase("nothing moves until both hands are empty")
        } else {
            MoveError::Syntax
        });
    };
    let setup = position.setup().ok_or_else(|| out_of_phase(refusal::DROPS_ARE_OVER))?;
    setup.check_drop(role, to).map_err(|rule| {
        let piece = role.of(setup.turn());
        MoveError::Refused(rule, refusal::state_rule(setup.rules(), setup.board(), piece, to, rule))
    })?;
    Ok(Move::Put { role, to })
}

fn refuse_null(token: &str) -> Result<(), MoveError> {
    if ["--", "Z0", "0000", "@@@@"].contains(&token) { Err(MoveError::Null) } else { Ok(()) }
}

/// Those legal drops that are named, or are of a piece that is. Each such piece must be in hand.
pub fn chosen_drops(
    position: &Position,
    pieces: &[Role],
    named: &[Move],
) -> Result<Vec<Move>, MoveError> {
    let side = position.turn();
    if let Some(role) = pieces.iter().find(|&&role| !position.hand(side).holds(role)) {
        return Err(MoveError::Refused(Rule::NotInHand, refusal::not_in_hand(role.of(side))));
    }
    let is_chosen = |drop: &Move| pieces.contains(&drop.role()) || named.contains(drop);
    Ok(position.legal_moves().into_iter().filter(is_chosen).collect())
}

/// The piece and square of `N@f3`, `Nf3`, `@e4` or `e4`, legal or not.
pub(crate) fn drop_parts(token: &str) -> Option<(Role, Square)> {
    let bare = token.trim_end_matches(['+', '#', '!', '?']);
    let (prefix, square) = bare.as_bytes().split_last_chunk::<2>()?;
    let role = match prefix {
        [] | [b'@'] => Role::Pawn,
        [letter] | [letter, b'@'] => Role::from_char(char::from(*letter))?,
        _ => return None,
    };
    Some((role, Square::from_ascii(&square.to_ascii_lowercase()).ok()?))
}

/// As in `2... N@f6 3. P@c4`, for as far as the line is legal.
pub fn spell_line(start: &Position, line: &[Move]) -> String {
    let spell = |(ply, (position, mv))| numbered(&position, mv, opens_a_phase(line, ply));
    start.plies(line).enumerate().map(spell).collect::<Vec<_>>().join(" ")
}

/// Each drop or move as PGN writes it, for as far as the line is legal.
pub fn spell_moves(start: &Position, line: &[Move]) -> Vec<String> {
    start.plies(line).map(|(position, mv)| san(&position, mv)).collect()
}

/// The number that goes before the next move: `6.` for White, `6...` for Black.
pub fn move_label(position: &Position) -> String {
    format!("{}{}", position.move_number(), position.turn().fold_wb(".", "..."))
}

/// Whether this ply is the line's first, or the first after the drops, which may be Black's.
pub(super) fn opens_a_phase(line: &[Move], ply: usize) -> bool {
    ply == 0 || line[ply - 1].is_put() != line[ply].is_put()
}

/// Black's move needs its number only if it does not follow White's directly.
pub(super) fn numbered(position: &Position, mv: Move, stands_apart: bool) -> String {
    let repeats_turn = position.setup().is_some_and(Setup::repeats_turn);
    if stands_apart || repeats_turn || position.turn().is_white() {
        format!("{} {}", move_label(position), san(position, mv))
    } else {
        san(position, mv)
    }
}
