//! The files that runs write. Each game or setup in them is tagged with its run and its index, so
//! the file itself is all that resuming and merging need.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use tabiya_files::{Appender, Output, write_whole};
use tabiya_rules::notation::pgn::tag;
use tabiya_rules::notation::text;

use crate::book::Format;
use crate::error::{Error, Uncountable};
use crate::run::{Run, fresh_seed};

/// What a run makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Match,
    Tournament,
    Setups,
    Fairness,
    EvenOpenings,
    Theory,
}

impl Kind {
    /// With the version of the tag and of how seeds turn into games.
    fn word(self) -> &'static str {
        match self {
            Self::Match => "match-1",
            Self::Tournament => "tournament-1",
            Self::Setups => "setups-1",
            Self::Fairness => "fairness-1",
            Self::EvenOpenings => "even-1",
            Self::Theory => "theory-1",
        }
    }
}

/// Runs that agree on this agree on every game or setup that both have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RunId {
    pub kind: Kind,
    pub settings: u32,
    pub seed: u64,
}

/// It prints as `match-1 9f3a01c2 7 17/200`: kind, settings, seed, number and total.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RunTag {
    pub run: RunId,
    pub index: u64,
    pub total: u64,
}

impl RunTag {
    /// The PGN tag that holds it. In EPD it is the `id`.
    pub(crate) const NAME: &str = "Run";

    pub fn parse(text: &str) -> Option<Self> {
        let words: Vec<&str> = text.split([' ', '/']).collect();
        let [kind, settings, seed, number, total] = words[..] else { return None };
        let run = RunId {
            kind: [
                Kind::Match,
                Kind::Tournament,
                Kind::Setups,
                Kind::Fairness,
                Kind::EvenOpenings,
                Kind::Theory,
            ]
            .into_iter()
            .find(|known| known.word() == kind)?,
            settings: u32::from_str_radix(settings, 16).ok()?,
            seed: seed.parse().ok()?,
        };
        Some(Self {
            run,
            index: number.parse::<u64>().ok()?.checked_sub(1)?,
            total: total.parse().ok()?,
        })
    }
}

impl fmt::Display for RunTag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let RunId { kind, settings, seed } = self.run;
        write!(f, "{} {settings:08x} {seed} {}/{}", kind.word(), self.index + 1, self.total)
    }
}

const LONGEST_ENTRY: u64 = 4 * 1024 * 1024;

/// One game, one setup, or a line of anything else.
pub struct Entry {
    pub text: String,
    pub format: Format,
}

impl Entry {
    pub(crate) fn run_tag(&self) -> Option<RunTag> {
        RunTag::parse(match self.format {
            Format::Epd => self.text.split('"').nth(1)?,
            Format::Pgn => self.tag(RunTag::NAME)?,
        })
    }

    /// The first field of a setup's FEN.
    pub fn board(&self) -> &str {
        self.tag("FEN").unwrap_or(&self.text).split(' ').next().unwrap_or_default()
    }

    /// Whether it ends as a whole one does. A kill or a power cut can leave the last one torn.
    pub(crate) fn is_whole(&self) -> bool {
        match self.format {
            Format::Epd => self.text.contains("\";"),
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

/// Whether the last line has a result outside its comments. A note may follow that.
fn ends_a_game(bytes: &[u8]) -> bool {
    let text = bytes.trim_ascii_end();
    let last = |mark| text.iter().rposition(|&byte| byte == mark);
    let Some(line) = last(b'\n').map(|end| String::from_utf8_lossy(&text[end + 1..])) else {
        return false;
    };
    let mut words = line.rsplit(['{', '}']).step_by(2).flat_map(str::split_whitespace);
    !line.starts_with('[')
        && words.any(|word| ["1-0", "0-1", "1/2-1/2", "*"].iter().any(|it| word.ends_with(it)))
        && last(b'{') <= last(b'}')
}

/// The entries of a file, in order.
pub fn entries(path: &Path) -> Result<impl Iterator<Item = Result<Entry, Error>>, Error> {
    let mut reader = text::reader(File::open(path).map_err(Error::file(path))?);
    let entries = std::iter::from_fn(move || read_entry(&mut reader).transpose());
    Ok(entries.map(|bytes| Ok(Entry::from(&bytes.map_err(Error::file(path))?[..]))))
}

/// A game runs to its result, or until a tag follows a blank line. Anything else is a line long.
fn read_entry(reader: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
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

/// Tells what a run wrote from whatever else is in its file, before its seed is known.
pub struct RunFile<'a> {
    pub kind: Kind,
    pub run: &'a Run,
    pub format: Format,
    /// The value of each game's first tag.
    pub event: &'a str,
    /// A checksum of the book, armies and learned network, or 0 with none. The settings cover only their names.
    pub inputs: u32,
}

impl RunFile<'_> {
    /// Says which run this is. If it resumes, that is the last one in the file with its settings,
    /// whose whole entries are handed over. A file that has yet to get a whole entry holds no run.
    pub(crate) fn resume(
        &self,
        file: Option<&Path>,
        mut take: impl FnMut(RunTag, &Entry) -> Result<(), Uncountable>,
    ) -> Result<RunId, Error> {
        let seed = self.run.seed.unwrap_or_else(fresh_seed);
        let new = RunId { kind: self.kind, settings: self.run.settings ^ self.inputs, seed };
        let Some(path) = file.filter(|_| self.run.resumes) else { return Ok(new) };
        let torn = self.torn_ending(path)?.map_or(0, |torn| torn.len() as u64);
        if !path.metadata().is_ok_and(|metadata| metadata.len() > torn) {
            return Ok(new);
        }
        let is_wanted = |id: &RunId| self.made(*id) && self.run.seed.is_none_or(|it| it == id.seed);
        let mut last = None;
        for entry in entries(path)? {
            last = entry?.run_tag().map(|run_tag| run_tag.run).filter(is_wanted).or(last);
        }
        let id = last.ok_or_else(|| {
            let cause = "nothing in it was made with these settings, so it cannot be resumed: \
                         give the rules, book, armies, flags and seed of the run that wrote it";
            Error::content(path, cause)
        })?;
        for entry in entries(path)? {
            let entry = entry?;
            if let Some(run_tag) = entry.run_tag().filter(|it| it.run == id && entry.is_whole()) {
                take(run_tag, &entry).map_err(Error::round(path, run_tag.index))?;
            }
        }
        Ok(id)
    }

    /// The file's last bytes, if they are an entry that such a run began and did not finish.
    fn torn_ending(&self, path: &Path) -> Result<Option<Vec<u8>>, Error> {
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
        if let Some(run_tag) = entry.run_tag() {
            // A run writes no blank line within the moves.
            return self.made(run_tag.run) && text.matches("\n\n").count() <= 1;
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

/// Where a run's games or setups go.
pub(crate) enum EntryWriter {
    Nowhere,
    Stdout,
    /// With what must come between the file's own text and the first entry that is added.
    File(Appender, &'static str),
}

impl EntryWriter {
    /// Adds to a file, if there is one, as a match does.
    pub(crate) fn append(output: Option<&Output>, run_file: &RunFile) -> Result<Self, Error> {
        output.map_or(Ok(Self::Nowhere), |output| Self::open(output.path(), run_file))
    }

    /// Adds to a book's part, so that the book itself is never half there.
    pub(crate) fn book(output: Option<&Output>, run_file: &RunFile) -> Result<Self, Error> {
        let Some(output) = output else { return Ok(Self::Stdout) };
        if let Some(finished) = output.resumed().filter(|path| path == output.path()) {
            let start = fs::read(&finished).map_err(Error::file(&finished))?;
            write_whole(&output.part(), &start).map_err(Error::Output)?;
        }
        Self::open(&output.part(), run_file)
    }

    fn open(path: &Path, run_file: &RunFile) -> Result<Self, Error> {
        let (torn, mut file) = (run_file.torn_ending(path)?, Appender::open(path)?);
        torn.map_or(Ok(()), |torn| file.set_aside(&torn))?;
        Ok(Self::File(file, missing_line_ends(path, run_file.format)))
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
