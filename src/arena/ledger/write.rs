//! Adds games or setups to a file, and cuts off one that was written only in part.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::{Entries, Entry, Kind, RunId, Stamp};
use crate::arena::Error;
use crate::arena::run::Run;

/// Where a run's games or setups go.
pub(in crate::arena) enum Ledger {
    Nowhere,
    Stdout,
    File {
        file: File,
        path: PathBuf,
        /// The file that it replaces once it is complete.
        destination: Option<PathBuf>,
    },
}

impl Ledger {
    /// Adds to a file, as a match does.
    pub(in crate::arena) fn append(path: &Path) -> Result<Self, Error> {
        Self::open(path, None)
    }

    /// Writes a file under its [draft](Self::draft_of) name, so that the real one is never half
    /// there. `start` is a file whose entries come first.
    pub(in crate::arena) fn replace(
        destination: &Path,
        start: Option<&Path>,
    ) -> Result<Self, Error> {
        // A pipe or a device is written to, never replaced.
        if destination.exists() && !destination.is_file() {
            return Self::append(destination);
        }
        let path = Self::draft_of(destination);
        let prepared = match start {
            Some(start) if start == path => Ok(()),
            Some(start) => fs::copy(start, &path).map(drop),
            None => File::create(&path).map(drop),
        };
        prepared.map_err(Error::file(&path))?;
        Self::open(&path, Some(path.with_extension("")))
    }

    /// Beside the file itself, if `path` is a link.
    pub(in crate::arena) fn draft_of(path: &Path) -> PathBuf {
        let target = path.is_symlink().then(|| path.canonicalize().ok()).flatten();
        target.as_deref().unwrap_or(path).with_added_extension("part")
    }

    fn open(path: &Path, destination: Option<PathBuf>) -> Result<Self, Error> {
        let file = File::options().append(true).create(true).open(path);
        let mut file = file.map_err(Error::file(path))?;
        file.write_all(missing_line_ends(path).as_bytes()).map_err(Error::file(path))?;
        Ok(Self::File { file, path: path.to_owned(), destination })
    }

    pub(in crate::arena) fn write(&mut self, entry: &str) -> Result<(), Error> {
        match self {
            Self::Nowhere => Ok(()),
            Self::Stdout => io::stdout().write_all(entry.as_bytes()).map_err(Error::Output),
            Self::File { file, path, .. } => {
                let length = file.metadata().map_err(Error::file(path))?.len();
                let written = file.write_all(entry.as_bytes());
                // A full disk takes part of an entry.
                written.inspect_err(|_| drop(cut_back(path, length))).map_err(Error::file(path))
            }
        }
    }

    pub(in crate::arena) fn finish(self) -> Result<(), Error> {
        let Self::File { file, path, destination: Some(destination) } = self else { return Ok(()) };
        file.sync_all().map_err(Error::file(&path))?;
        drop(file);
        fs::rename(path, &destination).map_err(Error::file(&destination))
    }

    /// Finds the last run in a file that has this one's settings, and hands over its entries. A
    /// torn last entry of that run is cut off. A missing or empty file holds no run.
    pub(in crate::arena) fn recall(
        path: &Path,
        kind: Kind,
        run: &Run,
        mut take: impl FnMut(Stamp, &Entry) -> Result<(), Error>,
    ) -> Result<Option<u64>, Error> {
        if !path.metadata().is_ok_and(|metadata| metadata.len() > 0) {
            return Ok(None);
        }
        let id = last_run(path, kind, run)?;
        let (mut follows_ours, mut torn) = (false, None);
        for entry in Entries::open(path)? {
            let entry = entry?;
            let stamp = entry.stamp();
            let is_ours = stamp.map_or(follows_ours && !entry.is_whole(), |it| it.run == id);
            torn = (is_ours && !entry.is_whole()).then_some(entry.offset);
            if let Some(stamp) = stamp.filter(|_| is_ours && torn.is_none()) {
                take(stamp, &entry)?;
            }
            follows_ours = is_ours && torn.is_none();
        }
        if let Some(length) = torn {
            cut_back(path, length).map_err(Error::file(path))?;
        }
        Ok(Some(id.seed))
    }
}

/// It opens the file anew, since Windows cuts none that is open for appending. A device or a pipe
/// cannot be cut back, and need not be.
fn cut_back(path: &Path, length: u64) -> io::Result<()> {
    if path.is_file() { File::options().write(true).open(path)?.set_len(length) } else { Ok(()) }
}

fn last_run(path: &Path, kind: Kind, run: &Run) -> Result<RunId, Error> {
    let is_same = |id: &RunId| {
        *id == RunId { kind, settings: run.settings, seed: run.seed.unwrap_or(id.seed) }
    };
    let mut last = None;
    for entry in Entries::open(path)? {
        last = entry?.stamp().map(|stamp| stamp.run).filter(is_same).or(last);
    }
    last.ok_or_else(|| {
        Error::content(path, "nothing in it was made with these settings, so it cannot be resumed")
    })
}

/// What a file lacks at its end for another entry to follow: a game needs a blank line before it.
fn missing_line_ends(path: &Path) -> &'static str {
    let ending = || {
        let mut file = path.is_file().then(|| File::open(path))?.ok()?;
        let mut last = [0; 2];
        file.seek(SeekFrom::End(-2)).and_then(|_| file.read_exact(&mut last)).ok()?;
        Some(last)
    };
    match ending() {
        None | Some([b'\n' | b';', b'\n']) => "",
        Some([_, b'\n' | b';']) => "\n",
        Some(_) => "\n\n",
    }
}
