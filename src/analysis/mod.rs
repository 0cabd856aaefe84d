//! Ranks the drops of a position, explains one, and reviews whole games.

pub(crate) mod picture;
