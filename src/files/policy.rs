//! Which files a command may write.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use same_file::{Handle, is_same_file};

use crate::lock::resolve;
use crate::output::{is_stream, part_of, size};
use crate::rule_file::network_path;
use crate::{Error, LoadedRules, Lock, Output};

/// The end of a text report in a file. The other formats are known by how they begin.
pub const SIGNATURE: &str = "\nReport by Tabiya\n";
/// So many bytes tell what a file holds.
const SAMPLE: u64 = 64 * 1024;

/// What a command writes to a file, which decides what may be there already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// It may replace an earlier report.
    Report,
    /// Games, a book or an army, written at once. It replaces nothing.
    Data,
    /// A book that grows in `FILE.part`. It replaces only the book that it goes on from.
    Book {
        /// Whether it goes on from an earlier run's.
        resumes: bool,
    },
    /// A network, whose checkpoints go to `FILE.part`. It replaces nothing.
    Network,
    /// PGN, added to PGN.
    Games,
    /// EPD, added to EPD.
    Positions,
    /// Engines' stderr, added to anything that is none of the above. Runs may share it.
    Log,
}

/// What one command reads and has claimed, and whether it was given `--force`.
#[derive(Debug)]
pub struct Policy {
    is_forced: bool,
    /// Each with what it is to the command.
    in_use: Vec<(PathBuf, String)>,
}

impl Policy {
    /// For a command that has claimed nothing yet.
    pub fn new(is_forced: bool) -> Self {
        Self { is_forced, in_use: Vec::new() }
    }

    /// Names inputs, which not even `--force` lets it write. `role` is as in "the book".
    pub fn reads(&mut self, role: &str, paths: impl IntoIterator<Item: AsRef<Path>>) {
        let found = paths.into_iter().filter(|path| path.as_ref().exists());
        self.in_use.extend(found.map(|path| (resolve(path.as_ref()), role.to_owned())));
    }

    /// Names the files from which these games were loaded.
    pub fn reads_rules<'a>(&mut self, games: impl IntoIterator<Item = &'a LoadedRules>) {
        for file in games.into_iter().filter_map(|game| game.path.as_ref()) {
            self.reads("the rule file", [file]);
            self.reads("the rule file's network", [network_path(file)]);
        }
    }

    /// Locks the file of a flag, if it may be written. Nothing is created yet.
    pub fn claim(
        &mut self,
        flag: &'static str,
        path: &Path,
        content: Content,
    ) -> Result<Output, Error> {
        let mut output =
            Output { path: path.to_owned(), content, may_replace: self.is_forced, locks: vec![] };
        if is_stream(path) {
            return Ok(output);
        }
        let is_added = matches!(content, Content::Games | Content::Positions | Content::Log);
        let verb = if is_added { "add to" } else { "overwrite" };
        let part =
            matches!(content, Content::Book { .. } | Content::Network).then(|| part_of(path));
        let role = format!("the file of {flag}");
        for path in [path].into_iter().chain(part.as_deref()) {
            // Engines may share a log with each other.
            if content == Content::Log && self.in_use.contains(&(resolve(path), role.clone())) {
                return Ok(output);
            }
            self.spare(flag, verb, path)?;
            if content != Content::Log {
                output.locks.push(Lock::new(path)?);
            }
            self.in_use.push((resolve(path), role.clone()));
        }
        let goes_on = content == Content::Book { resumes: true };
        output.may_replace |= goes_on && is_continued(path).map_err(Error::io(path))?;
        if let Some(cause) = obstacle(path, content).map_err(Error::io(path))? {
            let is_excused = self.is_forced || (output.may_replace && cause != READ_ONLY);
            if !is_excused {
                return Err(Error::InTheWay { flag, verb, path: path.to_owned(), cause });
            }
        }
        if let Some(part) = part.filter(|part| !goes_on && size(part) > 0) {
            self.set_aside(part, content)?;
        }
        Ok(output)
    }

    /// Makes the folder of a flag. `is_foreign` says that it holds files which the run would
    /// overwrite, and did not write.
    pub fn folder(&self, flag: &'static str, path: &Path, is_foreign: bool) -> Result<(), Error> {
        self.spare(flag, "add to", path)?;
        if is_foreign && !self.is_forced {
            let (verb, cause) = ("overwrite files in", "is no folder of such a run");
            return Err(Error::InTheWay { flag, verb, path: path.to_owned(), cause });
        }
        fs::create_dir_all(path).map_err(Error::io(path))
    }

    fn spare(&self, flag: &'static str, verb: &'static str, path: &Path) -> Result<(), Error> {
        let target = resolve(path);
        // Opening a pipe to compare it could wait for ever.
        let is_it = |other: &Path| {
            *other == target || (!is_stream(other) && is_same_file(other, path).unwrap_or(false))
        };
        let is_stdin = Handle::from_path(path).is_ok_and(|it| Handle::stdin().ok() == Some(it));
        let role = self.in_use.iter().find(|(other, _)| is_it(other)).map(|(_, role)| role.clone());
        match role.or(is_stdin.then(|| "the standard input".to_owned())) {
            Some(role) => Err(Error::InUse { flag, verb, path: path.to_owned(), role }),
            None => Ok(()),
        }
    }

    fn set_aside(&self, part: PathBuf, content: Content) -> Result<(), Error> {
        if !self.is_forced {
            let is_network = content == Content::Network;
            let advice = if is_network { "rename it to keep it" } else { "go on with --resume" };
            return Err(Error::Unfinished { path: part, advice });
        }
        let names = (1..u32::MAX).map(|number| part.with_added_extension(number.to_string()));
        let aside = names.into_iter().find(|name| !name.exists()).unwrap_or_default();
        fs::rename(&part, &aside).map_err(Error::io(&aside))?;
        log::warn!("{} is now {}", part.display(), aside.display());
        Ok(())
    }
}

const READ_ONLY: &str = "is read-only";

/// What speaks against writing this to the file as it is now.
pub(crate) fn obstacle(path: &Path, content: Content) -> io::Result<Option<&'static str>> {
    let old = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        old => old?,
    };
    if old.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    if old.permissions().readonly() {
        return Ok(Some(READ_ONLY));
    }
    let held = held_by(path)?;
    let (fits, cause) = match content {
        Content::Report => (held == content, "is no report of Tabiya's"),
        Content::Games => (held == content, "is no PGN"),
        Content::Positions => (held == content, "is no EPD"),
        Content::Log => (held == content, "is no log"),
        _ => (false, "already exists"),
    };
    Ok((!fits && old.len() > 0).then_some(cause))
}

/// What a file seems to hold. Text that says nothing of itself passes for a log.
fn held_by(path: &Path) -> io::Result<Content> {
    let (mut file, mut start, mut end) = (File::open(path)?, Vec::new(), Vec::new());
    Read::by_ref(&mut file).take(SAMPLE).read_to_end(&mut start)?;
    file.seek(SeekFrom::Start(size(path).saturating_sub(SIGNATURE.len() as u64)))?;
    file.read_to_end(&mut end)?;
    let start = String::from_utf8_lossy(&start);
    let ending = resolve(path).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let board = start.chars().take_while(|&c| "/12345678KQRBNPkqrbnp".contains(c));
    let is_board = board.filter(|&c| c == '/').count() == 7;
    Ok(match ending.as_str() {
        _ if end == SIGNATURE.as_bytes() || begins_a_report(&start) => Content::Report,
        "toml" | "tnn" | "chunk" | "json" => Content::Data,
        "epd" | "fen" if !start.contains("[Event \"") => Content::Positions,
        _ if ending == "pgn" || start.contains("[Event \"") => Content::Games,
        _ if is_board => Content::Positions,
        _ => Content::Log,
    })
}

fn begins_a_report(text: &str) -> bool {
    const FIRST_FIELDS: [&str; 5] = ["variant", "games", "players", "puzzles", "seed"];
    const PAGE: &str = r#"content="default-src 'none'; style-src 'unsafe-inline'"><title>"#;
    const PICTURE: &str = r#"font-family="system-ui, 'Segoe UI', Helvetica, Arial, sans-serif""#;
    let field = text.strip_prefix(r#"{"version":1,""#).and_then(|rest| rest.split('"').next());
    field.is_some_and(|field| FIRST_FIELDS.contains(&field))
        || (text.starts_with(r#"<!DOCTYPE html><html lang="en"><head>"#) && text.contains(PAGE))
        || (text.starts_with("<svg xmlns=") && text.contains(PICTURE))
}

/// Whether a resumed book will keep all that the finished one has: it is yet to be copied to
/// `FILE.part`, or that begins with it.
fn is_continued(book: &Path) -> io::Result<bool> {
    let part = part_of(book);
    Ok(book.is_file() && (size(&part) == 0 || fs::read(part)?.starts_with(&fs::read(book)?)))
}
