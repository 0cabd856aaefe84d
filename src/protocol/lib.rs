//! The text protocols: UCI with the `place` commands, XBoard's, and OpenBench's request for openings.

#![warn(missing_docs)]

mod engine_thread;
mod error;
mod options;
mod stdio;
mod uci;
mod xboard;

pub use error::Error;
pub use stdio::{Line, Output, lines};

use std::io;

use fastrand::Rng;
use tabiya_engine::{Control, Engine, Limits};
use tabiya_rules::{Game, Variant, notation};

use engine_thread::EngineThread;

/// Serves one client until it quits or its lines end.
pub fn serve(lines: impl Iterator<Item = Line> + Send + 'static, out: Output) -> io::Result<()> {
    let engine = EngineThread::start()?;
    let mut lines = lines.peekable();
    if lines.next_if(|first| first.text == "xboard").is_some() {
        xboard::serve(lines, engine, out);
    } else {
        uci::serve(lines, engine, out);
    }
    Ok(())
}

const RANDOM_PLIES: usize = 8;
const MOST_LOPSIDED_CENTIPAWNS: i32 = 200;

/// Openings for OpenBench, which asks for them in the program's arguments.
///
/// It answers `genfens N seed S book None`, with `variant V` after it for finished random setups.
pub fn genfens(request: &str, out: &Output) -> Result<(), Error> {
    let words: Vec<&str> = request.split_whitespace().collect();
    let (mut count, mut seed, mut variant) = (0, 0, Variant::Chess);
    for pair in words.chunks(2) {
        let number = |text: &str| {
            text.parse::<u64>().map_err(|_| Error::bad_value(pair[0], "a whole number", text))
        };
        match *pair {
            ["genfens", text] => count = number(text)?,
            ["seed", text] => seed = number(text)?,
            ["variant", name] => {
                variant = name.parse().map_err(|it| Error::Variant(it, String::new()))?;
            }
            ["book", "None"] => {}
            _ => return Err(Error::Genfens(pair.join(" "))),
        }
    }
    let (mut rng, mut engine) = (Rng::with_seed(seed), Engine::new());
    let mut is_balanced = |game: &Game| {
        let report = engine.search(game, &Limits::depth(6), &Control::new(), |_| {});
        let centipawns = report.lines.first().and_then(|line| line.score.centipawns());
        centipawns.is_some_and(|score| score.abs() <= MOST_LOPSIDED_CENTIPAWNS)
    };
    let openings = std::iter::repeat_with(|| random_opening(variant, &mut rng)).flatten();
    for game in openings.filter(|game| is_balanced(game)).take(count as usize) {
        out.send(format_args!("info string genfens {}", notation::fen(game.position())));
    }
    Ok(())
}

fn random_opening(variant: Variant, rng: &mut Rng) -> Option<Game> {
    let mut game = Game::new(variant);
    while game.position().is_drop_phase() || game.moves().len() < RANDOM_PLIES {
        game.play(rng.choice(game.position().legal_moves())?).ok()?;
    }
    Some(game)
}
