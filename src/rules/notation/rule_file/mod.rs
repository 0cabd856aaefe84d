//! Rule files: the rules of a game of one's own, in TOML.
//!
//! ```
//! use tabiya_rules::notation::rule_file;
//! use tabiya_rules::Game;
//!
//! let rules = rule_file::parse("name = 'kings-and-pawns'\nbase = 'equinox'\narmy = 'KPPPP'")?;
//! assert_eq!(Game::new(rules).position().legal_moves().len(), 8 + 24);
//! assert_eq!(rule_file::parse(&rule_file::text(&rules))?, rules);
//! # Ok::<(), rule_file::RuleFileError>(())
//! ```

mod field;
mod read;
mod sentences;
mod soundness;
#[cfg(test)]
mod tests;
mod write;

use toml::de::{DeTable, DeValue};

use field::{Fault, Table};
pub use sentences::sentences;
pub use write::{one_line, stored_text, text};

use crate::RuleSet;

/// In bytes.
#[doc(hidden)]
pub const LARGEST_FILE: usize = 64 * 1024;

/// Why a rule file was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct RuleFileError {
    line: usize,
    cause: String,
}

impl RuleFileError {
    /// The line to mend, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// What is wrong there.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

/// Reads a rule file of up to 64 KiB, as text or in any usual encoding.
pub fn parse(file: impl AsRef<[u8]>) -> Result<RuleSet, RuleFileError> {
    let bytes = file.as_ref();
    let text = super::text::decode(&bytes[..bytes.len().min(LARGEST_FILE)]);
    read(&text, bytes.len(), || {
        let document = DeTable::parse(&text).map_err(|error| read::syntax_fault(&text, &error))?;
        read::rule_set(&Table::of_file(document.get_ref()), None)
    })
}

/// Reads what [`one_line`] writes.
pub(super) fn parse_one_line(name: &str, line: &str) -> Result<RuleSet, RuleFileError> {
    read(line, line.len(), || {
        let line = line.trim();
        let value = DeValue::parse(line).map_err(|error| read::syntax_fault(line, &error))?;
        let table = value.get_ref().as_table();
        let table = table.ok_or_else(|| Fault::new(0, "it must be a table in braces"))?;
        read::rule_set(&Table::of_file(table), Some(name))
    })
}

/// Holds a reading to the limit on bytes, and finds the line of its fault.
fn read(
    text: &str,
    bytes: usize,
    reading: impl FnOnce() -> Result<RuleSet, Fault>,
) -> Result<RuleSet, RuleFileError> {
    let too_large = || Err(Fault::new(text.len(), "a rule file may take 64 KiB at most"));
    (if bytes > LARGEST_FILE { too_large() } else { reading() }).map_err(|Fault { at, cause }| {
        let earlier = text[..text.floor_char_boundary(at)].matches('\n').count();
        RuleFileError { line: earlier + 1, cause }
    })
}
