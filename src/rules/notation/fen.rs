//! FEN, with the hands in brackets during the drop phase, and EPD.

use shakmaty::PositionErrorKinds;
use shakmaty::fen::Fen;
use shakmaty::{Board, ByColor, CastlingMode, Chess, Color, EnPassantMode, Piece, Position as _};

use super::text::is_dash;
use super::{names, refusal};
use crate::validation::{SetupFault, validated_chess};
use crate::{Hand, Position, RuleSet, Setup};

/// Why a FEN was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("bad FEN {}: {cause}", names::quoted(.fen))]
pub struct FenError {
    fen: String,
    cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Cause {
    #[error("{0}")]
    Malformed(&'static str),
    #[error("{} follows the move number", names::quoted(.0))]
    Excess(String),
    #[error("{0:?} in the hands is not a piece")]
    NotAPiece(char),
    #[error("{}", .0.replace(" in fen", ""))]
    Syntax(String),
    #[error("the hands make it {}'s turn, not {}", names::side(*.0), names::quoted(.1))]
    Turn(Color, String),
    #[error("{0}")]
    Unreachable(String),
}

impl FenError {
    /// What is wrong, without the FEN.
    pub fn cause(&self) -> String {
        self.cause.to_string()
    }
}

/// Writes a position. Castling rights of a Chess960 position are file letters.
pub fn fen(position: &Position) -> String {
    match position {
        Position::Drops(setup) => {
            let held = |color| setup.hand(color).pieces().map(move |role| role.of(color).char());
            let hands: String = Color::ALL.into_iter().flat_map(held).collect();
            let (board, turn) = (setup.board(), setup.turn().char());
            format!("{board}[{hands}] {turn} - - 0 {}", setup.move_number())
        }
        Position::Play(chess) => play_fen(chess),
    }
}

fn play_fen(chess: &Chess) -> String {
    let fen = Fen::from_position(chess, EnPassantMode::Legal).to_string();
    if chess.castles().mode().is_standard() || !chess.castles().any() {
        return fen;
    }
    let rooks = chess.castles().castling_rights();
    let letters = |color: Color| {
        let files = (rooks & color.backrank()).into_iter().rev().map(shakmaty::Square::file);
        files.map(move |file| color.fold_wb(file.upper_char(), file.char()))
    };
    let rights: String = Color::ALL.into_iter().flat_map(letters).collect();
    let mut fields: Vec<&str> = fen.split(' ').collect();
    fields[2] = &rights;
    fields.join(" ")
}

/// Reads a position of the variant. Fields after the side to move may be left out, and EPD's
/// operations may follow.
///
/// `mode` says whether `KQkq` may name Chess960 rights; file letters always may.
pub fn parse_fen(
    rules: impl Into<RuleSet>,
    text: &str,
    mode: CastlingMode,
) -> Result<Position, FenError> {
    let is_epd = text.contains(';') && !text.trim().contains(['\r', '\n']);
    let of_epd = is_epd.then(|| epd_position(text));
    parse(rules.into(), &of_epd.as_deref().unwrap_or(text).replace(is_dash, "-"), mode)
        .map_err(|cause| FenError { fen: text.to_owned(), cause })
}

fn parse(rules: RuleSet, text: &str, mode: CastlingMode) -> Result<Position, Cause> {
    let mut fields: Vec<&str> = text.split_whitespace().collect();
    let (board, hands) = split_hands(fields.first().ok_or(Cause::Malformed("it is empty"))?)?;
    if fields.len() > 6 {
        return Err(Cause::Excess(fields[6].to_owned()));
    }
    if board.split('/').count() != 8 {
        return Err(Cause::Malformed(
            "the board must have eight ranks, and any hands go in brackets",
        ));
    }
    fields[0] = board;
    if hands.iter().all(|hand| hand.is_empty()) {
        let has_file_letters =
            fields.get(2).is_some_and(|rights| rights.contains(|c| !"KQkq-".contains(c)));
        let is_960 = has_file_letters || mode.is_chess960() || rules.castling_mode().is_chess960();
        let fen = fields.join(" ").parse::<Fen>().map_err(|it| Cause::Syntax(it.to_string()))?;
        let chess = validated_chess(fen.into_setup(), CastlingMode::from_chess960(is_960));
        return chess.map(Position::Play).map_err(illegal_chess_cause);
    }

    let board = board.parse::<Board>().map_err(|it| Cause::Syntax(it.to_string()))?;
    let setup = Setup::validated(rules, &board, hands)
        .map_err(|fault| Cause::Unreachable(setup_cause(&rules, board, fault)))?;
    let turn = setup.turn();
    match fields.get(1) {
        Some(&field) if field != turn.fold_wb("w", "b") => Err(Cause::Turn(turn, field.to_owned())),
        _ => Ok(Position::Drops(setup)),
    }
}

/// Whether it is meant as a position of the drop phase.
pub(super) fn has_hands(text: &str) -> bool {
    let hands = text.split_whitespace().next().map(split_hands);
    hands.is_some_and(|hands| !hands.is_ok_and(|(_, hands)| hands == ByColor::default()))
}

/// The hands stand in brackets, or as a ninth rank as Pychess writes them.
fn split_hands(field: &str) -> Result<(&str, ByColor<Hand>), Cause> {
    let (board, letters) = match (field.split_once('['), field.rsplit_once('/')) {
        (Some((board, rest)), _) => (
            board,
            rest.strip_suffix(']')
                .ok_or(Cause::Malformed("the hands lack their closing bracket"))?,
        ),
        (None, Some((board, ninth)))
            if board.split('/').count() == 8 && !ninth.contains(char::is_numeric) =>
        {
            (board, ninth)
        }
        _ => (field, ""),
    };
    let mut hands = ByColor::<Hand>::default();
    for letter in letters.chars().filter(|_| letters != "-") {
        let piece = Piece::from_char(letter).ok_or(Cause::NotAPiece(letter))?;
        hands[piece.color].add(piece.role);
    }
    Ok((board, hands))
}

fn setup_cause(rules: &RuleSet, mut board: Board, fault: SetupFault) -> String {
    match fault {
        SetupFault::NoDropPhase => format!("it has pieces in hand, but the variant is {rules}"),
        SetupFault::WrongArmy(piece) => format!(
            "board and hand together must hold exactly {} of the {}s",
            rules.drops().sides[piece.color].men().count(piece.role),
            names::piece(piece)
        ),
        SetupFault::StarterMissing(piece, square) => {
            format!("in {rules} a {} must start on {square}", names::piece(piece))
        }
        SetupFault::UnevenHands => {
            let left = rules.drops().drops() + rules.drops().start().occupied().count()
                - board.occupied().count();
            let white = rules.schedule().white_drops(left as u8);
            let black = left - white;
            format!(
                "the sides drop in turn, so with {left} men in hand White holds {white} and Black {black}"
            )
        }
        SetupFault::Misplaced(piece, square, rule) => {
            board.discard_piece_at(square);
            let sentence = refusal::state_rule(rules, &board, piece, square, rule);
            format!(
                "the {} on {square} breaks the rule {}: {sentence}",
                names::piece(piece),
                rule.code()
            )
        }
    }
}

fn illegal_chess_cause(kinds: PositionErrorKinds) -> Cause {
    let causes = [
        (PositionErrorKinds::MISSING_KING, "a king is missing"),
        (PositionErrorKinds::TOO_MANY_KINGS, "a side has more than one king"),
        (PositionErrorKinds::PAWNS_ON_BACKRANK, "a pawn stands on the first or last rank"),
        (PositionErrorKinds::OPPOSITE_CHECK, "the side that has just moved is in check"),
        (PositionErrorKinds::TOO_MUCH_MATERIAL, "a side has more than 16 men"),
    ];
    let cause = causes.into_iter().find(|&(kind, _)| kinds.contains(kind));
    Cause::Malformed(cause.map_or("it is not a legal chess position", |(_, cause)| cause))
}

/// The FEN in a line of EPD, whose move counters are fields, operations, or missing.
pub fn epd_position(line: &str) -> String {
    let words: Vec<&str> = line
        .split(|c: char| c.is_whitespace() || c == ';')
        .filter(|word| !word.is_empty())
        .collect();
    let (fields, rest) = words.split_at(words.len().min(4));
    if fields.len() < 4 {
        return fields.join(" ");
    }
    let is_number = |word: &&str| word.parse::<u32>().is_ok();
    let counter = |field: usize, opcode: &str, usual| {
        let as_field = rest.iter().copied().take_while(is_number).nth(field);
        let as_operation = rest.iter().copied().skip_while(|&word| word != opcode).nth(1);
        as_field.or(as_operation.filter(is_number)).unwrap_or(usual)
    };
    format!("{} {} {}", fields.join(" "), counter(0, "hmvc", "0"), counter(1, "fmvn", "1"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn move_counters_are_found_wherever_they_stand() {
        for (line, counters) in [
            ("B w - - 3 17", "3 17"),
            ("B w - - hmvc 3; fmvn 17; id \"x\";", "3 17"),
            ("B w - - 3 17; c0 \"x\";", "3 17"),
            ("B w - - ce 25;", "0 1"),
        ] {
            assert_eq!(epd_position(line), format!("B w - - {counters}"));
        }
    }
}
