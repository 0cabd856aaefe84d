//! Reads games, and writes one back: `cargo run --example read_pgn`.

use tabiya::notation;
use tabiya::pgn::Reader;

const GAMES: &str = r#"[White "Ann"]
[Variant "equinox"]

1. d4 {solid} Nc6 2. e3 (2. e4 e5) Nf6 *

[Variant "equinox"]

1. d4 d4 *"#;

fn main() {
    // Any `std::io::Read` will do, such as a file. `None` leaves the variant to each game.
    for game in Reader::new(GAMES.as_bytes(), None) {
        match game {
            Ok(record) => {
                let white = record.tag("White").unwrap_or("?");
                println!("{white} reached {}", notation::fen(record.game.position()));
                print!("{record}");
            }
            Err(error) => println!("{error}"),
        }
    }
}
