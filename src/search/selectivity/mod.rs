//! Where the search looks less deep, deeper, or not at all.

mod depth;
mod move_pruning;
mod node_pruning;

pub(super) use depth::{Extension, handover_extension, root_reduction};
pub(super) use move_pruning::Pruned;
pub(super) use node_pruning::toward_beta;
