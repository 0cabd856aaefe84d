//! A game, put in terms that one program understands.

use std::fmt::Display;

use shakmaty::{CastlingMode, Move};
use tabiya_rules::notation::{fen, uci};
use tabiya_rules::{Game, Position, RuleSet, Variant};

use crate::host::{needs_chess960, play_phase};

/// How much of a variant a program is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fluency {
    /// The play phase alone, as a game of chess.
    Chess,
    /// The drop phase as a looser variant of this name, with the legal drops listed; then chess.
    Approximate(RuleSet),
    /// The whole game.
    Native,
}

/// What a program is told before a search.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct View {
    pub variant: RuleSet,
    pub castling: CastlingMode,
    /// The `position` command.
    pub position: String,
    /// What ends the `go` command.
    search_moves: String,
}

impl View {
    pub(super) fn of(game: &Game, fluency: Fluency) -> Self {
        match fluency {
            Fluency::Native if game.start().is_drop_phase() => {
                Self::new(game.rules(), game.start(), game.moves())
            }
            // A FEN, since the looser rules may yet refuse a drop on the way here.
            Fluency::Approximate(variant) if game.position().is_drop_phase() => Self {
                search_moves: listed(
                    "searchmoves",
                    &game.position().legal_moves(),
                    CastlingMode::Standard,
                ),
                ..Self::new(variant, game.position(), &[])
            },
            _ => {
                let (start, moves) = play_phase(game);
                Self::new(Variant::Chess.into(), &start, moves)
            }
        }
    }

    /// The same drop-phase view, less the mover's king.
    pub(super) fn without_king(self, position: &Position) -> Self {
        let mut board = position.board().clone();
        if let Some(king) = board.king_of(position.turn()) {
            board.discard_piece_at(king);
        }
        let shown = self.position.replacen(&position.board().to_string(), &board.to_string(), 1);
        Self { position: shown, ..self }
    }

    /// The commands that start a search.
    pub(super) fn search(&self, limits: impl Display) -> String {
        format!("{}\ngo{limits}{}", self.position, self.search_moves)
    }

    fn new(variant: RuleSet, start: &Position, moves: &[Move]) -> Self {
        let castling = CastlingMode::from_chess960(needs_chess960(start));
        let moves = listed("moves", moves, castling);
        let position = if *start == Position::start(variant) {
            format!("position startpos{moves}")
        } else {
            format!("position fen {}{moves}", fen(start))
        };
        Self { variant, castling, position, search_moves: String::new() }
    }
}

fn listed(keyword: &str, moves: &[Move], castling: CastlingMode) -> String {
    let opening = if moves.is_empty() { String::new() } else { format!(" {keyword}") };
    moves.iter().fold(opening, |list, &mv| list + " " + &uci(mv, castling))
}

#[cfg(test)]
mod tests {
    use super::*;
    use tabiya_rules::notation::{parse_fen, play_score};

    fn last_drops(variant: Variant, score: &str) -> Game {
        let text = "r3k1r1/pppppppp/1nb1bn2/8/8/1NB1BN2/PPPPPPPP/R2QK1R1[q] b";
        let start = parse_fen(variant, text, CastlingMode::Standard).unwrap();
        let mut game = Game::from_position(variant, start);
        play_score(&mut game, score).unwrap();
        game
    }

    #[test]
    fn a_chess_engine_gets_the_g1_rook_in_chess960_mode() {
        let view = View::of(&last_drops(Variant::EquinoxG1, "Q@d8 O-O"), Fluency::Chess);
        assert_eq!((view.variant, view.castling), (Variant::Chess.into(), CastlingMode::Chess960));
        assert!(view.position.ends_with("R2QK1R1 w GAga - 0 17 moves e1g1"), "{}", view.position);
    }

    #[test]
    fn looser_rules_come_with_the_legal_drops() {
        let fluency = Fluency::Approximate(Variant::Equinox.into());
        let view = View::of(&last_drops(Variant::EquinoxG1, ""), fluency);
        assert_eq!(view.variant, Variant::Equinox);
        assert_eq!(view.search_moves, " searchmoves Q@b8 Q@c8 Q@d8 Q@f8 Q@h8");
        let kingless = view.without_king(last_drops(Variant::EquinoxG1, "").position());
        assert!(kingless.position.starts_with("position fen r5r1/pppppppp/"));
    }
}
