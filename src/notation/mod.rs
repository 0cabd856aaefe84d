//! Positions, moves and games as text.
//!
//! ```
//! use tabiya::notation;
//! use tabiya::rules::{Game, Variant};
//!
//! let mut game = Game::new(Variant::Equinox);
//! notation::play_score(&mut game, "1. d4 Nc6")?;
//! assert!(notation::fen(game.position()).starts_with("8/8/2n5/8/3P4/8/8/8["));
//!
//! let refusal = notation::play_score(&mut game, "2. e3 c6").unwrap_err();
//! assert_eq!(refusal.to_string(), "2... c6: a black knight already stands on c6");
//! # Ok::<(), notation::ScoreError>(())
//! ```

mod diagram;
mod epd;
mod fen;
mod illegal;
mod line;
mod moves;
pub(crate) mod names;
mod numbering;
pub(crate) mod pgn;
mod phrases;
mod punctuation;
mod refusal;
pub mod rule_file;
mod score;
pub(crate) mod text;

pub(crate) use diagram::diagram;
pub(crate) use epd::epd_position;
pub use fen::{FenError, fen, parse_fen, parse_fen_under};
pub(crate) use illegal::explain_error;
pub(crate) use line::{move_label, spell_line, spell_moves};
pub use moves::{MoveError, parse_move, parse_uci, san, uci};
pub(crate) use moves::{chosen_drops, drop_parts, parse_drop, play_token};
pub use names::UnknownVariant;
pub(crate) use phrases::quota_label;
pub(crate) use refusal::state_rule;
pub use score::{ScoreError, play_score};
pub(crate) use score::{play_score_with, score_words};
