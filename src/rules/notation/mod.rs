//! Positions, moves and games as text.

mod diagram;
mod epd;
mod fen;
mod illegal;
mod line;
mod moves;
pub mod names;
mod numbering;
pub mod pgn;
mod phrases;
mod punctuation;
mod refusal;
pub mod rule_file;
mod score;
pub mod text;

pub use diagram::diagram;
pub use epd::epd_position;
pub use fen::{FenError, fen, parse_fen};
pub use illegal::explain_error;
pub use line::{move_label, spell_line, spell_moves};
pub(crate) use moves::drop_parts;
pub use moves::{MoveError, parse_move, parse_uci, san, uci};
pub use moves::{chosen_drops, parse_drop, play_token};
pub use names::UnknownVariant;
pub use phrases::quota_label;
pub use refusal::state_rule;
pub use score::{ScoreError, play_score};
pub use score::{play_score_with, score_words};
