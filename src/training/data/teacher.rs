//! Another UCI engine, run as a separate program, that scores positions.

use std::fmt::Write;

use shakmaty::{CastlingMode, Move};
use tabiya_engine::Control;
use tabiya_files::Fallible;
use tabiya_referee::host::{Evaluation, Program, Uci};
use tabiya_rules::Position;
use tabiya_rules::notation;

pub(super) struct Teacher {
    program: Program,
    uci: Uci,
}

/// One of the teacher's lines. It has at least one move.
pub(super) struct Lesson {
    pub first_move: Move,
    /// Where the line ends.
    pub leaf: Position,
    /// For the side that starts the line; `None` for a mate.
    pub centipawns: Option<i32>,
}

impl Teacher {
    pub(super) fn start(command: &str, lines: u8) -> Fallible<Self> {
        let options = [("Hash", "1"), ("UCI_Chess960", "true"), ("MultiPV", &lines.to_string())];
        let options = options.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
        let program = Program { command: command.to_owned(), options, ..Program::default() };
        let uci =
            Uci::start(&program, &Control::default()).map_err(|fault| program.error(fault))?;
        Ok(Self { program, uci })
    }

    /// The best lines at this depth that start with one of these moves, best first.
    pub(super) fn ask(
        &mut self,
        position: &Position,
        moves: &[Move],
        depth: u8,
    ) -> Fallible<Vec<Lesson>> {
        // Without the clocks, which our networks do not see either.
        let fen = notation::fen(position).split(' ').take(4).collect::<Vec<_>>().join(" ");
        let mut commands = format!("position fen {fen} 0 1\ngo depth {depth} searchmoves");
        for mv in moves {
            write!(commands, " {}", mv.to_uci(CastlingMode::Chess960))?;
        }
        let mut lessons = Vec::new();
        let answer = self.uci.search(commands, None, |info| {
            if info.depth == Some(depth.into()) {
                lessons.extend(Lesson::of(position, info.pv, info.evaluation));
            }
        });
        answer.map_err(|fault| self.program.error(fault))?;
        Ok(lessons)
    }
}

impl Lesson {
    fn of(position: &Position, line: &str, evaluation: Evaluation) -> Option<Self> {
        let (mut first_move, mut leaf) = (None, position.clone());
        for token in line.split_whitespace() {
            let mv = notation::parse_uci(&leaf, token).ok()?;
            first_move = first_move.or(Some(mv));
            leaf = leaf.after(mv);
        }
        let centipawns = match evaluation {
            Evaluation::Centipawns(centipawns) => Some(centipawns),
            Evaluation::Mate(_) => None,
        };
        Some(Self { first_move: first_move?, leaf, centipawns })
    }
}
