//! Writing a file so that a kill or a full disk spoils nothing.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{self, Component, Path, PathBuf, Prefix};

use crate::lock::{resolve, try_lock};
use crate::policy::obstacle;
use crate::{Content, Error, Lock};

/// A file that a [`Policy`](crate::Policy) has granted. No other run gets it until this is dropped.
#[derive(Debug)]
pub struct Output {
    pub(crate) path: PathBuf,
    pub(crate) content: Content,
    /// Whatever is there by then.
    pub(crate) may_replace: bool,
    pub(crate) locks: Vec<Lock>,
}

impl Output {
    /// As the user gave it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where unfinished work is kept for a later run: `FILE.part`.
    pub fn part(&self) -> PathBuf {
        if is_stream(&self.path) { self.path.clone() } else { part_of(&self.path) }
    }

    /// What a resumed book goes on from: the unfinished one, or else the finished one.
    pub fn resumed(&self) -> Option<PathBuf> {
        let found = [self.part(), self.path.clone()].into_iter().find(|path| size(path) > 0);
        found.filter(|_| self.content == Content::Book { resumes: true })
    }

    /// Puts the [part](Self::part) in the file's place.
    pub fn finish_part(&self) -> Result<(), Error> {
        if is_stream(&self.path) {
            return Ok(());
        }
        let part = self.part();
        open_to_append(&part).and_then(|file| file.sync_all()).map_err(Error::io(&part))?;
        self.replace_by(part)
    }

    /// If that fails, the result stays where it is, and the error says where. Someone may have
    /// saved a file under this name meanwhile or, on Windows, have the old one open.
    fn replace_by(&self, result: PathBuf) -> Result<(), Error> {
        let (path, kept) = (self.path.clone(), result);
        let found = if self.may_replace { Ok(None) } else { obstacle(&path, self.content) };
        let renamed = match found {
            Ok(Some(_)) => return Err(Error::Changed { path, kept }),
            Ok(None) => fs::rename(&kept, resolve(&path)),
            Err(error) => Err(error),
        };
        renamed.map_err(|source| Error::NotReplaced { path, kept, source })
    }
}

/// A result that goes to stdout, or to a file that appears whole or not at all.
pub struct Draft(Option<(Output, BufWriter<File>)>);

impl Draft {
    /// Fails at once if the folder cannot be written to, so that a bad path wastes no work.
    pub fn new(output: Option<Output>) -> Result<Self, Error> {
        let Some(output) = output else { return Ok(Self(None)) };
        let path = &output.path;
        // The long work goes to a file with no name, which no signal or crash can leave behind.
        let file = if is_stream(path) {
            open_to_append(path)
        } else {
            tempfile::tempfile_in(folder_of(path))
        };
        let file = BufWriter::new(file.map_err(Error::io(path))?);
        Ok(Self(Some((output, file))))
    }

    /// The file that it is meant for.
    pub fn path(&self) -> Option<&Path> {
        self.0.as_ref().map(|(output, _)| output.path())
    }

    /// Whether it goes to a file that a later report may replace.
    pub fn is_report(&self) -> bool {
        self.0.as_ref().is_some_and(|(it, _)| it.content == Content::Report && !is_stream(&it.path))
    }

    /// Adds the last bytes, and puts the file in place. Until then an old one stays as it was.
    pub fn finish(mut self, rest: impl AsRef<[u8]>) -> io::Result<()> {
        self.write_all(rest.as_ref())?;
        self.flush()?;
        let Some((output, mut file)) = self.0.filter(|(output, _)| !is_stream(&output.path)) else {
            return Ok(());
        };
        let path = &output.path;
        let copy = named_copy(file.get_mut(), path).map_err(naming(path))?;
        output.replace_by(copy.keep()?).map_err(io::Error::other)
    }
}

/// Errors name the file.
impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some((output, file)) = &mut self.0 else { return io::stdout().write(bytes) };
        file.write(bytes).map_err(naming(&output.path))
    }

    fn flush(&mut self) -> io::Result<()> {
        let Some((output, file)) = &mut self.0 else { return io::stdout().flush() };
        file.flush().map_err(naming(&output.path))
    }
}

fn naming(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::other(Error::io(path)(error))
}

/// A copy beside `path`, with its permissions, that is safely on the disk.
fn named_copy(file: &mut File, path: &Path) -> io::Result<tempfile::TempPath> {
    let mut copy = tempfile::Builder::new()
        .prefix("tabiya-")
        .suffix(".part")
        .make_in(folder_of(path), |name| File::create_new(name))?;
    file.rewind()?;
    io::copy(file, copy.as_file_mut())?;
    if let Ok(old) = fs::metadata(path) {
        copy.as_file().set_permissions(old.permissions())?;
    }
    copy.as_file().sync_all()?;
    Ok(copy.into_temp_path())
}

/// Replaces a file in one step. It asks no policy, so it is for the files within what a run has
/// claimed: its folder, or its part.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let output =
        Output { path: path.to_owned(), content: Content::Data, may_replace: true, locks: vec![] };
    Draft::new(Some(output)).map_err(io::Error::other)?.finish(bytes)
}

/// Adds entries to a file that a run has claimed, each whole or not at all.
#[derive(Debug)]
pub struct Appender {
    path: PathBuf,
    file: File,
}

impl Appender {
    /// Creates the file if it is missing.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let is_new = !path.exists();
        let file = open_to_append(path).map_err(Error::io(path))?;
        // The claim could lock only its name.
        if is_new && cfg!(unix) {
            try_lock(&file, path)?;
        }
        Ok(Self { path: path.to_owned(), file })
    }

    /// A full disk would take part of the entry, so that part is taken back.
    pub fn append(&mut self, entry: &[u8]) -> Result<(), Error> {
        let length = size(&self.path);
        let written = self.file.write_all(entry).inspect_err(|_| drop(self.cut_to(length)));
        written.map_err(Error::io(&self.path))
    }

    /// Moves the file's last bytes to `FILE.torn`, since someone may have typed on after them.
    pub fn set_aside(&mut self, ending: &[u8]) -> Result<(), Error> {
        let (path, aside) = (&self.path, self.path.with_added_extension("torn"));
        Self::open(&aside)?.append(&[ending, b"\n"].concat())?;
        log::warn!("{} was cut short: its last part is now in {}", path.display(), aside.display());
        self.cut_to(size(path) - ending.len() as u64).map_err(Error::io(path))
    }

    /// It opens the file anew, since Windows cuts none that is open for appending.
    fn cut_to(&self, length: u64) -> io::Result<()> {
        if is_stream(&self.path) {
            return Ok(());
        }
        File::options().write(true).open(&self.path)?.set_len(length)
    }
}

/// Creates the file if it is missing.
pub fn open_to_append(path: &Path) -> io::Result<File> {
    File::options().append(true).create(true).open(path)
}

/// A pipe or a device is written to, and never replaced.
pub(crate) fn is_stream(path: &Path) -> bool {
    is_windows_device(path)
        || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Such as `NUL`, `CON` or a named pipe, which have no metadata or pass for plain files.
fn is_windows_device(path: &Path) -> bool {
    path::absolute(path).is_ok_and(|path| {
        let Some(Component::Prefix(prefix)) = path.components().next() else { return false };
        // A drive is a device too, as in `\\.\C:\games.pgn`.
        matches!(prefix.kind(), Prefix::DeviceNS(name) if !name.as_encoded_bytes().ends_with(b":"))
    })
}

pub(crate) fn size(path: &Path) -> u64 {
    fs::metadata(path).ok().filter(fs::Metadata::is_file).map_or(0, |found| found.len())
}

/// Beside the file itself, if `path` is a link.
pub(crate) fn part_of(path: &Path) -> PathBuf {
    if path.is_symlink() { resolve(path) } else { path.to_owned() }.with_added_extension("part")
}

fn folder_of(path: &Path) -> PathBuf {
    resolve(path).with_file_name("")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Policy;

    fn draft(path: &Path) -> Draft {
        Draft::new(Some(Policy::new(true).claim("--out", path, Content::Data).unwrap())).unwrap()
    }

    /// Gives what must stay alive for the file to be beyond replacing.
    #[cfg(windows)]
    fn hold(path: &Path) -> File {
        use std::os::windows::fs::OpenOptionsExt;
        // As a spreadsheet opens it.
        File::options().write(true).create_new(true).share_mode(0).open(path).unwrap()
    }

    #[cfg(unix)]
    fn hold(path: &Path) -> File {
        fs::create_dir(path).and_then(|()| File::open(path)).unwrap()
    }

    #[test]
    fn a_result_that_cannot_be_put_in_place_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("report.csv");
        let (draft, _held) = (draft(&path), hold(&path));
        let error = draft.finish("hours of work").unwrap_err().downcast::<Error>();
        let Ok(Error::NotReplaced { kept, .. }) = error else { panic!("{error:?}") };
        assert_eq!(fs::read_to_string(kept).unwrap(), "hours of work");
    }

    #[test]
    fn the_null_device_takes_reports_and_games() {
        let null = Path::new(if cfg!(windows) { "NUL" } else { "/dev/null" });
        let games = Policy::new(false).claim("--pgnout", null, Content::Games).unwrap();
        Appender::open(games.path()).unwrap().append(b"1. e4 *").unwrap();
        draft(null).finish("a report").unwrap();
    }

    #[test]
    fn a_lock_covers_other_letter_cases_only_where_they_name_one_file() {
        let folder = tempfile::tempdir().unwrap();
        let _lock = Lock::new(&folder.path().join("games.pgn")).unwrap();
        let is_refused = Lock::new(&folder.path().join("Games.PGN")).is_err();
        assert_eq!(is_refused, cfg!(any(windows, target_os = "macos")));
    }
}
