//! Another UCI engine, run as a separate program, that scores positions.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use shakmaty::Move;

use crate::notation;
use crate::output::Fallible;
use crate::rules::Position;

pub(super) struct Teacher {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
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
    pub(super) fn start(program: &str, lines: u8) -> Fallible<Self> {
        let spawned = Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = spawned.map_err(|error| format!("cannot run {program}: {error}"))?;
        let (input, output) = process.stdin.take().zip(process.stdout.take()).ok_or("no pipes")?;
        let mut teacher = Self { process, input, output: BufReader::new(output) };
        for (name, value) in
            [("Hash", "1"), ("UCI_Chess960", "true"), ("MultiPV", &lines.to_string())]
        {
            writeln!(teacher.input, "setoption name {name} value {value}")?;
        }
        Ok(teacher)
    }

    /// The best lines at this depth, best first.
    pub(super) fn ask(&mut self, position: &Position, depth: u8) -> Fallible<Vec<Lesson>> {
        // Without the clocks, which our networks do not see either.
        let fen = notation::fen(position).split(' ').take(4).collect::<Vec<_>>().join(" ");
        self.input.write_all(format!("position fen {fen} 0 1\ngo depth {depth}\n").as_bytes())?;
        let prefix = format!("info depth {depth} ");
        let (mut lessons, mut line) = (Vec::new(), String::new());
        while !line.starts_with("bestmove") {
            line.clear();
            if self.output.read_line(&mut line)? == 0 {
                return Err(format!("the teacher ended on {fen}").into());
            }
            lessons.extend(line.strip_prefix(&prefix).and_then(|info| lesson(position, info)));
        }
        Ok(lessons)
    }
}

fn lesson(position: &Position, info: &str) -> Option<Lesson> {
    let (facts, line) = info.split_once(" pv ")?;
    let centipawns =
        facts.split_once(" cp ").and_then(|(_, rest)| rest.split(' ').next()?.parse().ok());
    let (mut first_move, mut leaf) = (None, position.clone());
    for token in line.split_whitespace() {
        let mv = notation::parse_uci(&leaf, token).ok()?;
        first_move = first_move.or(Some(mv));
        leaf = leaf.after(mv);
    }
    Some(Lesson { first_move: first_move?, leaf, centipawns })
}

impl Drop for Teacher {
    fn drop(&mut self) {
        // Both fail only if it has already gone.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
