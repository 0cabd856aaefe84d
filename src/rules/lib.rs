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
mod order;
mod position;
mod rule_set;
mod sets;
mod setup;
mod side_rules;
mod threats;
mod validation;
mod variant;

pub use army::{ArmyError, FixedSetup, as_whites, nearest_drop};
pub(crate) use drop_rules::Allow;
pub use drop_rules::{Castling, DropRules, Rule};
pub use flat_move::FlatMove;
pub use game::{Game, IllegalMove, random_positions};
pub(crate) use look_ahead::{MOST_ROOKS_APART, Unfinishable, check_army, has_room_for_both_armies};
pub use move_list::{MAX_MOVES, MoveList, Moves};
pub use order::Order;
pub use position::{Outcome, Position, pass, perft};
pub(crate) use rule_set::LONGEST_NAME;
pub use rule_set::RuleSet;
pub use sets::{Hand, Ranks, Roles};
pub use setup::{Setup, SetupIdentity};
pub(crate) use side_rules::{MOST_QUOTAS, own_view};
pub use side_rules::{Quota, SideRules};
pub use threats::{Threats, attacked_by, pawn_attacks, pawn_pushes};
pub use validation::SetupFault;
pub use variant::Variant;
