//! Joins the files of a run's shards into the file that the whole run would have written.

use std::collections::{BTreeMap, HashSet};
use std::io::Write;
use std::path::PathBuf;

use super::book::Format;
use super::ledger::{Entries, Entry, Kind, RunId};
use super::stats::{Sprt, Summary, Tally};
use super::{Error, scoresheet};

/// What the shards came to.
pub(crate) enum Merged {
    Match(Box<Summary>),
    Setups { distinct: u64, repeats: u64 },
}

/// Where in the files each game or setup is. One that was made twice counts once.
#[derive(Default)]
struct Catalogue {
    origin: Option<(RunId, Format)>,
    total: u64,
    /// By index, a file's number and an offset in it.
    places: BTreeMap<u64, (usize, u64)>,
}

impl Catalogue {
    fn add(&mut self, file: usize, entry: &Entry) -> Result<(), &'static str> {
        if entry.text.trim().is_empty() {
            return Ok(());
        }
        let Some(stamp) = entry.stamp().filter(|_| entry.is_whole()) else {
            return Err("this is not a whole game as `match` writes it, or a setup of `setups`");
        };
        if *self.origin.get_or_insert((stamp.run, entry.format)) != (stamp.run, entry.format) {
            return Err("this is part of another run: the settings, seed or format differ");
        }
        self.total = self.total.max(stamp.total);
        self.places.entry(stamp.index).or_insert((file, entry.offset));
        Ok(())
    }

    fn complete_run(&self) -> Result<RunId, Error> {
        let (run, _) = self.origin.ok_or_else(|| Error::Run("the files are empty".to_owned()))?;
        let Some(first) = (0..self.total).find(|index| !self.places.contains_key(index)) else {
            return Ok(run);
        };
        let missing = self.total - self.places.range(..self.total).count() as u64;
        Err(Error::Run(format!(
            "{missing} of {} are missing, from number {}: a shard is absent or unfinished",
            self.total,
            first + 1
        )))
    }
}

/// Files that hold one whole run between them.
pub(crate) struct Shards<'a> {
    files: Vec<Entries<'a>>,
    catalogue: Catalogue,
    run: RunId,
}

impl<'a> Shards<'a> {
    pub(crate) fn open(paths: &'a [PathBuf]) -> Result<Self, Error> {
        let (mut catalogue, mut files) = (Catalogue::default(), Vec::new());
        for (number, path) in paths.iter().enumerate() {
            let (mut entries, mut line) = (Entries::open(path)?, 1);
            for entry in &mut entries {
                let entry = entry?;
                let refuse = |cause| Error::content(path, format!("line {line}: {cause}"));
                catalogue.add(number, &entry).map_err(refuse)?;
                line += entry.text.lines().count();
            }
            files.push(entries);
        }
        Ok(Self { files, run: catalogue.complete_run()?, catalogue })
    }

    pub(crate) fn are_of_a_match(&self) -> bool {
        self.run.kind == Kind::Match
    }

    /// Writes the games or setups in order.
    pub(crate) fn merge(
        mut self,
        out: &mut dyn Write,
        sprt: Option<Sprt>,
    ) -> Result<Merged, Error> {
        let (mut tally, mut boards) = (Tally::default(), HashSet::new());
        for (&index, &(file, offset)) in &self.catalogue.places {
            let (path, entry) = (self.files[file].path, self.files[file].at(offset)?);
            if self.are_of_a_match() {
                let result = scoresheet::read_result(&entry, index);
                tally.add(index, result.map_err(|cause| Error::content(path, cause))?);
            } else if !boards.insert(entry.board().to_owned()) {
                continue;
            }
            let line_ends = if entry.format == Format::Pgn { "\n\n" } else { "\n" };
            write!(out, "{}{line_ends}", entry.text.trim_end()).map_err(Error::Output)?;
        }
        let distinct = boards.len() as u64;
        Ok(if self.are_of_a_match() {
            Merged::Match(Box::new(Summary::new(&tally, self.run.seed, sprt)))
        } else {
            Merged::Setups { distinct, repeats: self.catalogue.places.len() as u64 - distinct }
        })
    }
}
