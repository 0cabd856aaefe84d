//! Finds the errors in a game: `cargo run --release --example review_game`.

use tabiya::analysis::{self, Effort};
use tabiya::engine::{Control, Options};
use tabiya::pgn::Reader;

const GAME: &str = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let record = Reader::new(GAME.as_bytes(), None).next().ok_or("there is no game")??;

    let (options, control) = (Options::default(), Control::new());
    let review = analysis::review(&record, &options, Effort::default(), &control, |_| {})?;
    for turn in review.turns() {
        if let Some(why) = &turn.why {
            println!("{}  {}", turn.label(), why.summary);
        }
    }
    println!("{}", review.decided.text);
    Ok(())
}
