//! Positions, moves and games as text.

mod fen;
mod illegal;
mod moves;
pub mod names;
pub mod pgn;
mod phrases;
mod refusal;
pub mod rule_file;
mod score;
pub mod text;

pub use fen::{FenError, epd_position, fen, parse_fen};
pub use illegal::explain_error;
pub(crate) use moves::drop_parts;
pub use moves::{MoveError, chosen_drops, parse_drop, parse_move, parse_uci, play_token};
pub use moves::{move_label, san, spell_line, spell_moves, uci};
pub use names::UnknownVariant;
pub use pgn::{play_score, play_score_with, score_words};
pub use phrases::{diagram, quota_label};
pub use refusal::state_rule;
pub use score::ScoreError;
