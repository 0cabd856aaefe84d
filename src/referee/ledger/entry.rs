//! Cuts a file into its games or setups, leaving their text as it is.

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

use tabiya_rules::notation::text;

use super::Stamp;
use crate::Error;
use crate::book::Format;

pub(super) const LONGEST_ENTRY: u64 = 4 * 1024 * 1024;

/// One game, one setup, or a line of anything else.
pub struct Entry {
    pub text: String,
    pub format: Format,
}

impl Entry {
    pub(crate) fn stamp(&self) -> Option<Stamp> {
        Stamp::parse(match self.format {
            Format::Epd => self.text.split('"').nth(1)?,
            Format::Pgn => self.tag(Stamp::TAG)?,
        })
    }

    /// The first field of a setup's FEN.
    pub fn board(&self) -> &str {
        self.tag("FEN").unwrap_or(&self.text).split(' ').next().unwrap_or_default()
    }

    /// Whether it ends as a whole one does. A kill or a power cut can leave the last one torn.
    pub(crate) fn is_whole(&self) -> bool {
        match self.format {
            Format::Epd => self.text.trim_end().ends_with("\";"),
            Format::Pgn => ends_a_game(self.text.as_bytes()),
        }
    }

    /// For tags whose values need no escapes.
    fn tag(&self, name: &str) -> Option<&str> {
        self.text.lines().find_map(|line| {
            line.trim_end()
                .strip_prefix('[')?
                .strip_prefix(name)?
                .strip_prefix(" \"")?
                .strip_suffix("\"]")
        })
    }
}

impl From<&[u8]> for Entry {
    fn from(bytes: &[u8]) -> Self {
        let format = if bytes.starts_with(b"[") { Format::Pgn } else { Format::Epd };
        Self { text: text::decode(bytes), format }
    }
}

fn ends_a_game(bytes: &[u8]) -> bool {
    let text = bytes.trim_ascii_end();
    let last = |mark| text.iter().rposition(|&byte| byte == mark);
    ["1-0", "0-1", "1/2-1/2", "*"].iter().any(|result| text.ends_with(result.as_bytes()))
        && last(b'{') <= last(b'}')
        && last(b'\n').is_some_and(|end| text[end + 1] != b'[')
}

/// The entries of a file, in order.
pub fn entries(path: &Path) -> Result<impl Iterator<Item = Result<Entry, Error>>, Error> {
    let mut reader = text::reader(File::open(path).map_err(Error::file(path))?);
    let entries = std::iter::from_fn(move || read_entry(&mut reader).transpose());
    Ok(entries.map(|bytes| Ok(Entry::from(&bytes.map_err(Error::file(path))?[..]))))
}

/// A game runs to its result, or until a tag follows a blank line. Anything else is a line long.
pub(super) fn read_entry(reader: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    loop {
        let start = bytes.len();
        reader.take(LONGEST_ENTRY - start as u64).read_until(b'\n', &mut bytes)?;
        if bytes.len() as u64 == LONGEST_ENTRY {
            return Err(io::Error::other("a game or line is longer than 4 MiB"));
        }
        let is_blank = bytes[start..].trim_ascii().is_empty();
        let is_last = reader.fill_buf()?.first().is_none_or(|&next| is_blank && next == b'[');
        if is_last || bytes[0] != b'[' || (!is_blank && ends_a_game(&bytes)) {
            return Ok(Some(bytes).filter(|bytes| !bytes.is_empty()));
        }
    }
}
