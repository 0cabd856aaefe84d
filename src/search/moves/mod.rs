//! What the search needs to know about moves, faster than a full legal list could tell it.

mod exchange;
mod noisy;
mod packed;

pub(super) use exchange::{exchange_reaches, material_gain};
pub(super) use noisy::{for_each_noisy, is_noisy};
pub(super) use packed::PackedMove;
