//! The weights of Tabiya's setup networks, as network files.

/// For Random Opening Chess.
pub static RANDOM_OPENING: &[u8] = include_bytes!("randomopening.tnn");
/// For both forms of Equinox chess.
pub static EQUINOX: &[u8] = include_bytes!("equinox.tnn");
/// For Placement chess.
pub static PLACEMENT: &[u8] = include_bytes!("placement.tnn");
/// For any rule file.
pub static GENERAL: &[u8] = include_bytes!("general.tnn");
