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
#[cfg(test)]
mod tests;
mod write;

use toml::de::{DeTable, DeValue};

use field::{Fault, Table};
pub use sentences::sentences;
pub use write::one_line;
pub use write::text;

use crate::RuleSet;

/// In bytes.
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

/// Reads a rule file of up to 64 KiB.
pub fn parse(text: &str) -> Result<RuleSet, RuleFileError> {
    parse_bytes(text.as_bytes())
}

pub fn parse_bytes(bytes: &[u8]) -> Result<RuleSet, RuleFileError> {
    let text = super::text::decode(&bytes[..bytes.len().min(LARGEST_FILE)]);
    let read = || {
        check_size(bytes, text.len())?;
        let document = DeTable::parse(&text).map_err(|error| read::syntax_fault(&text, &error))?;
        read::rule_set(&Table::of_file(document.get_ref()), None)
    };
    read().map_err(|Fault { at, cause }| {
        let earlier = text[..text.floor_char_boundary(at)].matches('\n').count();
        RuleFileError { line: earlier + 1, cause }
    })
}

/// Reads what [`one_line`] writes.
pub(super) fn parse_one_line(name: &str, line: &str) -> Result<RuleSet, String> {
    let read = || {
        check_size(line.as_bytes(), 0)?;
        let line = line.trim();
        let value = DeValue::parse(line).map_err(|error| read::syntax_fault(line, &error))?;
        let table = value.get_ref().as_table();
        let table = table.ok_or_else(|| Fault::new(0, "it must be a table in braces"))?;
        read::rule_set(&Table::of_file(table), Some(name))
    };
    read().map_err(|fault| fault.cause)
}

fn check_size(bytes: &[u8], at: usize) -> Result<(), Fault> {
    if bytes.len() > LARGEST_FILE {
        return Err(Fault::new(at, "a rule file may take 64 KiB at most"));
    }
    Ok(())
}
