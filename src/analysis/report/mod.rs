//! What the analyses find, written out for people and for programs.

pub(crate) mod analysis;
mod document;
mod heat;
mod pgn;
mod review;
mod writer;

use serde::Serialize;

pub(crate) use writer::{Format, Problem, ReviewWriter};

/// It changes only when a field is removed or changes its meaning.
const JSON_VERSION: u32 = 1;

/// One line of JSON, with the format's version.
pub(crate) fn json(report: &impl Serialize) -> serde_json::Result<String> {
    #[derive(Serialize)]
    struct Versioned<T> {
        version: u32,
        #[serde(flatten)]
        report: T,
    }
    Ok(serde_json::to_string(&Versioned { version: JSON_VERSION, report })? + "\n")
}
