//! Adds games or setups to a file.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use tabiya_files::{Appender, Output, write_whole};

use super::Origin;
use crate::Error;
use crate::book::Format;

/// Where a run's games or setups go.
pub(crate) enum Ledger {
    Nowhere,
    Stdout,
    /// With what must come between the file's own text and the first entry that is added.
    File(Appender, &'static str),
}

impl Ledger {
    /// Adds to a file, if there is one, as a match does.
    pub(crate) fn append(output: Option<&Output>, origin: &Origin) -> Result<Self, Error> {
        output.map_or(Ok(Self::Nowhere), |output| Self::open(output.path(), origin))
    }

    /// Adds to a book's part, so that the book itself is never half there.
    pub(crate) fn book(output: Option<&Output>, origin: &Origin) -> Result<Self, Error> {
        let Some(output) = output else { return Ok(Self::Stdout) };
        if let Some(finished) = output.resumed().filter(|path| path == output.path()) {
            let start = fs::read(&finished).map_err(Error::file(&finished))?;
            write_whole(&output.part(), &start).map_err(Error::Output)?;
        }
        Self::open(&output.part(), origin)
    }

    fn open(path: &Path, origin: &Origin) -> Result<Self, Error> {
        let (torn, mut file) = (origin.torn_ending(path)?, Appender::open(path)?);
        torn.map_or(Ok(()), |torn| file.set_aside(&torn))?;
        Ok(Self::File(file, missing_line_ends(path, origin.format)))
    }

    pub fn write(&mut self, entry: &str) -> Result<(), Error> {
        match self {
            Self::Nowhere => Ok(()),
            Self::Stdout => io::stdout().write_all(entry.as_bytes()).map_err(Error::Output),
            Self::File(file, line_ends) => {
                Ok(file.append([std::mem::take(line_ends), entry].concat().as_bytes())?)
            }
        }
    }
}

/// What a file lacks at its end for another entry to follow: a game needs a blank line before it.
fn missing_line_ends(path: &Path, format: Format) -> &'static str {
    let ending = || {
        let mut file = path.is_file().then(|| File::open(path))?.ok()?;
        let mut last = *b"\n\n";
        let kept = file.metadata().ok()?.len().min(2) as usize;
        file.seek(SeekFrom::End(-(kept as i64))).ok()?;
        file.read_exact(&mut last[2 - kept..]).ok()?;
        Some(last)
    };
    match ending() {
        None | Some([b'\n', b'\n']) => "",
        Some([_, b'\n']) if format == Format::Epd => "",
        Some([_, last]) if last == b'\n' || format == Format::Epd => "\n",
        Some(_) => "\n\n",
    }
}
