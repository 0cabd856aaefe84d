//! Portable Game Notation with drops, and scores as people type them.
//!
//! A `cursor` over the text is cut up by the `tokeniser`, which knows each token's `spelling` and
//! the `layout` of its lines. One game's tokens are an unchecked `transcript`. Its main line is played under
//! the rules that `infer` settles on, and `notes` hangs the comments and variations on it.

mod cursor;
mod ending;
mod error;
mod infer;
mod layout;
mod notes;
mod progress;
mod read;
mod record;
mod semicolon;
mod shape;
mod sheet;
mod spelling;
pub mod tag;
#[cfg(test)]
mod tests;
mod token;
mod tokeniser;
mod transcript;
mod write;

pub use error::{Fault, ReadError};
pub use read::{Reader, read_one};
pub use record::{Annotation, Record, Variation};
pub(super) use transcript::Transcript;

/// The most characters in one game, tags and comments included.
const LONGEST_GAME: usize = 1_000_000;
const MOST_TAGS: usize = 1000;
pub const DEEPEST_VARIATION: usize = 100;
