//! The weights of Tabiya's play network. They fill most of what one published crate may hold.

/// A network file, as `docs/training.md` describes it.
pub static PLAY: &[u8] = include_bytes!(env!("TABIYA_PLAY_NETWORK"));
