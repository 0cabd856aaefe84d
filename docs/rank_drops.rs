//! Ranks the drops after a few moves of Equinox: `cargo run --release --example rank_drops`.

use std::time::Duration;

use tabiya::engine::{Control, Engine, Limits};
use tabiya::notation;
use tabiya::rules::{Game, Variant};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut game = Game::new(Variant::Equinox);
    notation::play_score(&mut game, "1. d4 Nc6 2. e3 Nf6")?;

    let limits = Limits::movetime(Duration::from_millis(500));
    let ranking = Engine::new().rank(&game, &limits, &Control::new(), |_| {});
    for line in ranking.lines.iter().take(5) {
        let drop = notation::san(game.position(), line.moves[0]);
        println!("{drop}  {}  expects {:.0}%", line.score, 100.0 * line.wdl.expected_score());
    }
    Ok(())
}
