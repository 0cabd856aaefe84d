//! Adds games or setups to a file.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tabiya_files::open_to_append;

use super::Origin;
use crate::Error;
use crate::book::Format;

/// Where a run's games or setups go.
pub(crate) enum Ledger {
    Nowhere,
    Stdout,
    File {
        file: File,
        path: PathBuf,
        /// What must come between the file's own text and the first entry that is added.
        line_ends: &'static str,
        /// The file that it replaces once it is complete.
        destination: Option<PathBuf>,
    },
}

impl Ledger {
    /// Adds to a file, as a match does.
    pub(crate) fn append(path: &Path, origin: &Origin) -> Result<Self, Error> {
        Self::open(path, None, origin)
    }

    /// Writes a file under its [draft](Self::draft_of) name, so that the real one is never half
    /// there. `start` is a file whose entries come first.
    pub fn replace(
        destination: &Path,
        start: Option<&Path>,
        origin: &Origin,
    ) -> Result<Self, Error> {
        // A pipe or a device is written to, never replaced.
        if destination.exists() && !destination.is_file() {
            return Self::append(destination, origin);
        }
        let path = Self::draft_of(destination);
        let prepared = match start {
            Some(start) if start == path => Ok(()),
            Some(start) => fs::copy(start, &path).map(drop),
            None => File::create(&path).map(drop),
        };
        prepared.map_err(Error::file(&path))?;
        Self::open(&path, Some(path.with_extension("")), origin)
    }

    /// Beside the file itself, if `path` is a link.
    pub(crate) fn draft_of(path: &Path) -> PathBuf {
        let target = path.is_symlink().then(|| path.canonicalize().ok()).flatten();
        target.as_deref().unwrap_or(path).with_added_extension("part")
    }

    fn open(path: &Path, destination: Option<PathBuf>, origin: &Origin) -> Result<Self, Error> {
        if let Some(torn) = origin.torn_ending(path)? {
            set_aside(path, &torn)?;
        }
        let file = open_to_append(path).map_err(Error::file(path))?;
        let line_ends = missing_line_ends(path, origin.format);
        Ok(Self::File { file, path: path.to_owned(), line_ends, destination })
    }

    pub fn write(&mut self, entry: &str) -> Result<(), Error> {
        match self {
            Self::Nowhere => Ok(()),
            Self::Stdout => io::stdout().write_all(entry.as_bytes()).map_err(Error::Output),
            Self::File { file, path, line_ends, .. } => {
                let length = file.metadata().map_err(Error::file(path))?.len();
                let written =
                    file.write_all([std::mem::take(line_ends), entry].concat().as_bytes());
                // A full disk takes part of an entry.
                written.inspect_err(|_| drop(cut_back(path, length))).map_err(Error::file(path))
            }
        }
    }

    pub fn finish(self) -> Result<(), Error> {
        let Self::File { file, path, destination: Some(destination), .. } = self else {
            return Ok(());
        };
        file.sync_all().map_err(Error::file(&path))?;
        drop(file);
        fs::rename(path, &destination).map_err(Error::file(&destination))
    }
}

/// Moves a file's last bytes to another. They are not just deleted, since someone may have typed on.
fn set_aside(path: &Path, torn: &[u8]) -> Result<(), Error> {
    let aside = path.with_added_extension("torn");
    let kept = open_to_append(&aside).and_then(|mut file| file.write_all(&[torn, b"\n"].concat()));
    kept.map_err(Error::file(&aside))?;
    log::warn!("{} was cut short: its last part is now in {}", path.display(), aside.display());
    let cut = path.metadata().and_then(|file| cut_back(path, file.len() - torn.len() as u64));
    cut.map_err(Error::file(path))
}

/// It opens the file anew, since Windows cuts none that is open for appending. A device or a pipe
/// cannot be cut back, and need not be.
fn cut_back(path: &Path, length: u64) -> io::Result<()> {
    if path.is_file() { File::options().write(true).open(path)?.set_len(length) } else { Ok(()) }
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
