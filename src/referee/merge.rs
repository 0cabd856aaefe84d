//! Joins the files of a run's shards into the file that the whole run would have written.

use std::collections::{BTreeMap, HashSet};
use std::env;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tabiya_analysis::theory::Theory;

use super::book::Format;
use super::error::Uncountable;
use super::run_file::{Entry, Kind, RunId, RunTag, entries};
use super::selfplay::{Sample, Samples};
use super::stats::Tally;
use super::{Error, Survey, scoresheet};

/// What the shards came to.
pub enum Merged {
    Games(Box<Tally>),
    SelfPlay(Samples),
    Theory(Box<Theory>),
    Setups { distinct: u64, repeats: u64 },
}

/// Writes the games or setups to `out` in order. One that was made twice counts once. `file` is the
/// path of `out`; without one, games are only counted.
pub fn merge(paths: &[PathBuf], file: Option<&Path>, out: &mut dyn Write) -> Result<Merged, Error> {
    let place = file.map_or_else(env::temp_dir, Path::to_owned);
    let mut shards = Shards::new(file).map_err(Error::file(&place))?;
    for path in paths {
        shards.read(path, &place)?;
    }
    shards.check_whole()?;
    let distinct = shards.write(out).map_err(Error::Output)?;
    if let Some(theory) = shards.survey.theory() {
        return Ok(Merged::Theory(Box::new(theory)));
    }
    Ok(match shards.tally {
        Some(tally) => Merged::Games(Box::new(tally)),
        None if !shards.samples.is_empty() => Merged::SelfPlay(shards.samples),
        None => Merged::Setups { distinct, repeats: shards.places.len() as u64 - distinct },
    })
}

/// The entries so far. They wait in one scratch file, so that any number of shards can be joined.
struct Shards {
    origin: Option<(RunId, Format)>,
    total: u64,
    tally: Option<Tally>,
    samples: Samples,
    survey: Survey,
    keeps_games: bool,
    scratch: File,
    /// By index, an offset in the scratch file and a length.
    places: BTreeMap<u64, (u64, usize)>,
}

impl Shards {
    fn new(file: Option<&Path>) -> io::Result<Self> {
        // The disk that is to take the result is likelier to have room than the temporary folder.
        let beside = file.and_then(|file| tempfile::tempfile_in(file.with_file_name(".")).ok());
        Ok(Self {
            origin: None,
            total: 0,
            tally: None,
            samples: Samples::default(),
            survey: Survey::default(),
            keeps_games: file.is_some(),
            scratch: beside.map_or_else(tempfile::tempfile, Ok)?,
            places: BTreeMap::new(),
        })
    }

    /// `place` is what a full disk is blamed on.
    fn read(&mut self, path: &Path, place: &Path) -> Result<(), Error> {
        let (mut line, mut has_entries, mut others) = (1, false, Vec::new());
        for entry in entries(path)? {
            let entry = entry?;
            let refuse = |cause| Error::content(path, format!("line {line}: {cause}"));
            if let Some(run_tag) = entry.run_tag() {
                has_entries = true;
                if self.admit(run_tag, &entry).map_err(refuse)? {
                    self.keep(run_tag.index, &entry).map_err(Error::file(place))?;
                }
            } else if !entry.text.trim().is_empty() {
                others.push(line);
            }
            line += entry.text.lines().count();
        }
        let Some(first) = others.first() else { return Ok(()) };
        if !has_entries {
            return Err(Error::content(
                path,
                "`match`, `fairness`, `theory` or `setups` wrote none of it",
            ));
        }
        let (path, count) = (path.display(), others.len());
        log::warn!("{path}: {count} left out, from line {first}, as notes or games of no run");
        Ok(())
    }

    /// Counts the entry, and says whether it is new.
    fn admit(&mut self, run_tag: RunTag, entry: &Entry) -> Result<bool, Uncountable> {
        if !entry.is_whole() {
            return Err(Uncountable::CutShort);
        }
        if *self.origin.get_or_insert((run_tag.run, entry.format)) != (run_tag.run, entry.format) {
            return Err(Uncountable::OtherRun);
        }
        self.total = self.total.max(run_tag.total);
        let is_new = !self.places.contains_key(&run_tag.index);
        match run_tag.run.kind {
            Kind::EvenOpenings => return Err(Uncountable::NoShard),
            Kind::Fairness if is_new => self.samples.add(run_tag, Sample::read(entry)?),
            Kind::Theory if is_new => self.survey.add(run_tag, entry)?,
            kind @ (Kind::Match | Kind::Tournament) if is_new => {
                let tally = self.tally.get_or_insert_with(|| Tally::new(kind == Kind::Match));
                tally.overall.seed = Some(run_tag.run.seed);
                tally.add(run_tag.index, &scoresheet::read_result(entry)?);
            }
            _ => {}
        }
        Ok(is_new)
    }

    fn holds_setups(&self) -> bool {
        self.origin.is_some_and(|(run, _)| run.kind == Kind::Setups)
    }

    fn keep(&mut self, index: u64, entry: &Entry) -> io::Result<()> {
        let line_ends = if entry.format == Format::Pgn { "\n\n" } else { "\n" };
        let is_wanted = self.keeps_games || self.holds_setups();
        let text =
            if is_wanted { [entry.text.trim_end(), line_ends].concat() } else { String::new() };
        self.places.insert(index, (self.scratch.stream_position()?, text.len()));
        self.scratch.write_all(text.as_bytes())
    }

    fn check_whole(&self) -> Result<(), Error> {
        self.origin.ok_or_else(|| Error::Run("the files are empty".to_owned()))?;
        let Some(first) = (0..self.total).find(|index| !self.places.contains_key(index)) else {
            return Ok(());
        };
        let missing = self.total - self.places.range(..self.total).count() as u64;
        Err(Error::Run(format!(
            "{missing} of {} are missing, from number {}: a shard is absent or unfinished",
            self.total,
            first + 1
        )))
    }

    /// Leaves out repeated setups, and gives the number of distinct ones.
    fn write(&mut self, out: &mut dyn Write) -> io::Result<u64> {
        let mut boards = HashSet::new();
        for &(offset, length) in self.places.values() {
            let mut bytes = vec![0; length];
            self.scratch.seek(SeekFrom::Start(offset))?;
            self.scratch.read_exact(&mut bytes)?;
            if !self.holds_setups() || boards.insert(Entry::from(&bytes[..]).board().to_owned()) {
                out.write_all(&bytes)?;
            }
        }
        Ok(boards.len() as u64)
    }
}
