//! Portable Game Notation, with drops.

mod record;
mod write;

pub(crate) use record::{Annotation, Record};
