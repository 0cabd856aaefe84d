//! The rules of every variant, over both phases of a game.

#![warn(missing_docs)]

mod army;
mod bans;
mod drop_rules;
mod flat_move;
mod game;
pub mod key;
mod look_ahead;
mod move_list;
pub mod notation;
mod position;
mod rule_set;
mod sets;
mod setup;
mod threats;
mod validation;
mod variant;

pub use army::{ArmyError, FixedSetup, as_whites, nearest_drop};
pub(crate) use drop_rules::{Allow, MOST_QUOTAS};
pub use drop_rules::{Castling, DropRules, Quota, Rule};
pub use flat_move::FlatMove;
pub use game::{Game, IllegalMove, random_positions};
pub(crate) use look_ahead::{Unfinishable, check_army};
pub use move_list::{MAX_MOVES, MoveList, Moves};
pub use position::{Outcome, Position, pass, perft};
pub(crate) use rule_set::LONGEST_NAME;
pub use rule_set::RuleSet;
pub use sets::{Hand, Ranks, Roles};
pub use setup::{Setup, SetupIdentity};
pub use threats::{Threats, attacked_by, pawn_attacks, pawn_pushes};
pub use validation::SetupFault;
pub use variant::Variant;
