//! The steps of a node in play.

mod extensions;
mod learning;
mod move_pruning;
mod node_pruning;
mod quiescence;
mod reductions;
mod siege;

pub(super) use extensions::{Extension, forcing_check_extension, singular_extension};
pub(super) use learning::{learn_from_research, learn_from_static_value, learn_from_value};
pub(super) use move_pruning::{is_too_late, prune_move, spare_checks};
pub(super) use node_pruning::{
    damped_cutoff, null_move, probcut, razoring, reverse_futility, table_probcut,
};
pub(super) use quiescence::quiescence;
pub(super) use reductions::{
    alpha_raise_reduction, base_reduction, hindsight_adjustment, internal_iterative_reduction,
    late_move_reduction,
};
pub(super) use siege::is_besieged;
