//! Tells what a run wrote from whatever else is in its file.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use tabiya_rules::notation::pgn::tag;

use super::entry::{LONGEST_ENTRY, read_entry};
use super::{Entry, Kind, RunId, Stamp, entries};
use crate::Error;
use crate::book::Format;
use crate::run::{Run, fresh_seed};

/// What is known of a run's entries before its seed is.
pub struct Origin<'a> {
    pub kind: Kind,
    pub run: &'a Run,
    pub format: Format,
    /// The value of each game's first tag.
    pub event: &'a str,
    /// A checksum of the book, armies and learned network, or 0 with none. The settings cover only their names.
    pub inputs: u32,
}

impl Origin<'_> {
    /// For a run that goes on from no other.
    pub(crate) fn new_run(&self) -> RunId {
        let seed = self.run.seed.unwrap_or_else(fresh_seed);
        RunId { kind: self.kind, settings: self.run.settings ^ self.inputs, seed }
    }

    /// Finds the last run in a file that has this one's settings, hands over its whole entries, and
    /// says which it is. A file that is missing, or that has yet to get a whole entry, holds no run.
    pub fn recall(
        &self,
        path: &Path,
        mut take: impl FnMut(Stamp, &Entry) -> Result<(), Error>,
    ) -> Result<Option<RunId>, Error> {
        let torn = self.torn_ending(path)?.map_or(0, |torn| torn.len() as u64);
        if !path.metadata().is_ok_and(|metadata| metadata.len() > torn) {
            return Ok(None);
        }
        let is_wanted = |id: &RunId| self.made(*id) && self.run.seed.is_none_or(|it| it == id.seed);
        let mut last = None;
        for entry in entries(path)? {
            last = entry?.stamp().map(|stamp| stamp.run).filter(is_wanted).or(last);
        }
        let id = last.ok_or_else(|| {
            let cause = "nothing in it was made with these settings, so it cannot be resumed: \
                         give the rules, book, armies, flags and seed of the run that wrote it";
            Error::content(path, cause)
        })?;
        for entry in entries(path)? {
            let entry = entry?;
            if let Some(stamp) = entry.stamp().filter(|it| it.run == id && entry.is_whole()) {
                take(stamp, &entry)?;
            }
        }
        Ok(Some(id))
    }

    /// The file's last bytes, if they are an entry that such a run began and did not finish.
    pub(super) fn torn_ending(&self, path: &Path) -> Result<Option<Vec<u8>>, Error> {
        let last = if path.is_file() { last_entry(path) } else { Ok(None) };
        Ok(last.map_err(Error::file(path))?.filter(|bytes| self.is_torn(&Entry::from(&bytes[..]))))
    }

    /// Files from version 0.2 and before have no checksum of their inputs.
    fn made(&self, id: RunId) -> bool {
        id.kind == self.kind && [self.inputs, 0].contains(&(id.settings ^ self.run.settings))
    }

    fn is_torn(&self, entry: &Entry) -> bool {
        let text = &entry.text;
        if entry.format != self.format || entry.is_whole() {
            return false;
        }
        if self.format == Format::Epd {
            let is_board = entry.board().chars().all(|c| "/12345678KQRBNPkqrbnp".contains(c));
            return is_board && !text.ends_with('\n');
        }
        if let Some(stamp) = entry.stamp() {
            // A run writes no blank line within the moves.
            return self.made(stamp.run) && text.matches("\n\n").count() <= 1;
        }
        let opening = tag::written("Event", self.event) + "\n[Site ";
        // The cut may have fallen within a character.
        let text = text.trim_end_matches(|c: char| !c.is_ascii());
        (opening.starts_with(text) || text.starts_with(&opening))
            && text.lines().all(|line| line.starts_with('['))
    }
}

/// As it stands in a file that is about to be added to.
fn last_entry(path: &Path) -> io::Result<Option<Vec<u8>>> {
    let (mut file, mut start) = (File::open(path)?, Vec::new());
    Read::by_ref(&mut file).take(3).read_to_end(&mut start)?;
    if Encoding::for_bom(&start).is_some_and(|(encoding, _)| encoding != UTF_8) {
        return Err(io::Error::other("it is in UTF-16: save it as UTF-8, or nothing can be added"));
    }
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(LONGEST_ENTRY - 1)))?;
    let mut reader = BufReader::new(file);
    std::iter::from_fn(|| read_entry(&mut reader).transpose()).try_fold(None, |_, it| it.map(Some))
}
