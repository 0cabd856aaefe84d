//! What the analyses find, written out for people and for programs.

pub mod army;
pub mod document;
pub mod explorer;
mod games;
mod pgn;
pub mod picture;
mod position;
mod review;
mod theory;

use serde::Serialize;

pub use document::Document;
pub use games::{players, puzzles, puzzles_pgn};
pub use picture::heat::poster;
pub use position::analysis;
pub use review::{Format, Problem, ReviewWriter};
pub use theory::theory;

/// It changes only when a field is removed or changes its meaning.
const JSON_VERSION: u32 = 1;

/// One line of JSON, with the format's version.
pub fn json(report: &impl Serialize) -> serde_json::Result<String> {
    Ok(serde_json::to_string(&versioned(report))? + "\n")
}

/// As [`json`], for a report that is too large to hold as text.
pub fn write_json(report: &impl Serialize, out: &mut dyn std::io::Write) -> std::io::Result<()> {
    serde_json::to_writer(&mut *out, &versioned(report))?;
    writeln!(out)
}

fn versioned(report: &impl Serialize) -> impl Serialize {
    #[derive(Serialize)]
    struct Versioned<T> {
        version: u32,
        #[serde(flatten)]
        report: T,
    }
    Versioned { version: JSON_VERSION, report }
}
