//! Portable Game Notation, with drops.
//!
//! Reading goes from bytes to characters (`text`), to tokens (`token`), to one game's unchecked
//! `transcript`, which `replay` plays under the rules of the variant that `infer` settles on.

mod error;
mod infer;
mod read;
mod record;
mod replay;
pub(crate) mod tag;
#[cfg(test)]
mod tests;
mod text;
mod token;
mod transcript;
mod write;

pub(crate) use error::{Fault, ReadError};
pub(crate) use read::Reader;
pub(crate) use record::{Annotation, Record};

/// The most characters in one game, tags and comments included.
const LONGEST_GAME: usize = 1_000_000;
const MOST_TAGS: usize = 1000;
const DEEPEST_VARIATION: usize = 100;
