//! The rules of every variant, over both phases of a game.
//!
//! ```
//! use tabiya::rules::{Game, Rule, Variant};
//! use tabiya::shakmaty::{Move, Role, Square};
//!
//! let mut game = Game::new(Variant::Equinox);
//! assert_eq!(game.position().legal_moves().len(), 136);
//!
//! game.play(Move::Put { role: Role::Knight, to: Square::F3 })?;
//! assert_eq!(game.position().check_drop(Role::King, Square::E5), Err(Rule::Zone));
//! # Ok::<(), tabiya::rules::IllegalMove>(())
//! ```

mod bans;
mod built_in;
mod drop_rules;
mod flat_move;
mod game;
mod hand;
pub(crate) mod key;
mod look_ahead;
mod move_list;
mod outcome;
mod perft;
pub(crate) mod play;
mod position;
#[cfg(test)]
mod random_games;
mod rule_set;
mod sets;
mod setup;
mod threats;
mod variant;

pub use bans::Rule;
pub use built_in::Quotas;
pub(crate) use drop_rules::{Allow, Castling, DropRules, MOST_QUOTAS, Quota};
pub(crate) use flat_move::FlatMove;
pub use game::{Game, IllegalMove};
pub use hand::Hand;
pub(crate) use look_ahead::{Unfinishable, check_army};
pub(crate) use move_list::MAX_MOVES;
pub use move_list::{MoveList, Moves};
pub use outcome::Outcome;
pub use perft::perft;
pub use position::Position;
#[cfg(test)]
pub(crate) use random_games::random_positions;
pub(crate) use rule_set::LONGEST_NAME;
pub use rule_set::RuleSet;
pub(crate) use sets::{Ranks, Roles};
pub use setup::Setup;
pub(crate) use setup::{SetupFault, SetupIdentity};
pub(crate) use threats::{Threats, attacked_by, pawn_attacks, pawn_pushes};
pub use variant::Variant;
