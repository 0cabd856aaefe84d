//! Cuts a file into its games or setups, leaving their text as it is.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use super::Stamp;
use crate::arena::Error;
use crate::arena::book::Format;

const LONGEST_ENTRY: u64 = 4 * 1024 * 1024;

/// One game, or one setup.
pub(in crate::arena) struct Entry {
    pub text: String,
    pub format: Format,
    /// Where in its file it starts.
    pub offset: u64,
}

impl Entry {
    pub(in crate::arena) fn stamp(&self) -> Option<Stamp> {
        Stamp::parse(match self.format {
            Format::Epd => self.text.split('"').nth(1)?,
            Format::Pgn => self.tag(Stamp::TAG)?,
        })
    }

    /// The first field of a setup's FEN.
    pub(in crate::arena) fn board(&self) -> &str {
        self.tag("FEN").unwrap_or(&self.text).split(' ').next().unwrap_or_default()
    }

    /// Whether it ends as a whole one does. A kill or a power cut can leave the last one torn.
    pub(in crate::arena) fn is_whole(&self) -> bool {
        let ending = self.text.trim_end();
        match self.format {
            Format::Epd => ending.ends_with("\";"),
            Format::Pgn => {
                let is_in_comment = ending.rfind('{') > ending.rfind('}');
                let has_movetext = ending.lines().any(str::is_empty);
                let results = ["1-0", "0-1", "1/2-1/2", "*"];
                has_movetext && !is_in_comment && results.iter().any(|it| ending.ends_with(it))
            }
        }
    }

    /// For tags whose values need no escapes.
    fn tag(&self, name: &str) -> Option<&str> {
        self.text.lines().find_map(|line| {
            line.strip_prefix('[')?.strip_prefix(name)?.strip_prefix(" \"")?.strip_suffix("\"]")
        })
    }
}

/// The entries of a file, in order.
pub(in crate::arena) struct Entries<'a> {
    reader: BufReader<File>,
    pub path: &'a Path,
    offset: u64,
}

impl<'a> Entries<'a> {
    pub(in crate::arena) fn open(path: &'a Path) -> Result<Self, Error> {
        let file = File::open(path).map_err(Error::file(path))?;
        Ok(Self { reader: BufReader::new(file), path, offset: 0 })
    }

    /// The entry that starts at this offset.
    pub(in crate::arena) fn at(&mut self, offset: u64) -> Result<Entry, Error> {
        let sought = self.reader.seek_relative(offset as i64 - self.offset as i64);
        sought.map_err(Error::file(self.path))?;
        self.offset = offset;
        self.next().unwrap_or_else(|| Err(Error::content(self.path, "it changed while being read")))
    }

    /// A game runs until a tag follows a blank line. Anything else is a line long.
    fn read(&mut self) -> io::Result<Option<Entry>> {
        let Some(first) = self.peek()? else { return Ok(None) };
        let format = if first == b'[' { Format::Pgn } else { Format::Epd };
        let mut bytes = Vec::new();
        loop {
            let room = LONGEST_ENTRY - bytes.len() as u64;
            let start = bytes.len();
            self.reader.by_ref().take(room).read_until(b'\n', &mut bytes)?;
            if bytes.len() as u64 == LONGEST_ENTRY {
                return Err(io::Error::other("a game or line is longer than 4 MiB"));
            }
            let is_blank = bytes[start..].trim_ascii().is_empty();
            if format == Format::Epd || self.peek()?.is_none_or(|next| is_blank && next == b'[') {
                break;
            }
        }
        let offset = self.offset;
        self.offset += bytes.len() as u64;
        Ok(Some(Entry { text: String::from_utf8_lossy(&bytes).into_owned(), format, offset }))
    }

    fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.reader.fill_buf()?.first().copied())
    }
}

impl Iterator for Entries<'_> {
    type Item = Result<Entry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().map_err(Error::file(self.path)).transpose()
    }
}
