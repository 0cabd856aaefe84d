//! Where a result goes: stdout, or a file that appears whole or not at all.

pub mod rule_file;
pub mod shard;

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

pub use rule_file::LoadedRules;

/// Any error of a command, on its way to be printed.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;
pub type Fallible<T = ()> = Result<T, Failure>;

/// Runs `produce` on the file, or on stdout. If anything fails, an existing file stays as it was.
pub fn write_to<T>(
    path: Option<&Path>,
    produce: impl FnOnce(&mut dyn Write) -> Fallible<T>,
) -> Fallible<T> {
    let Some(path) = path else { return buffered(io::stdout().lock(), produce) };
    replace(path, produce).map_err(|error| match error.downcast::<io::Error>() {
        Ok(cause) => format!("cannot write {}: {cause}", path.display()).into(),
        Err(other) => other,
    })
}

pub fn open_to_append(path: &Path) -> io::Result<File> {
    File::options().append(true).create(true).open(path)
}

/// Whether two paths lead to one file, which need not exist yet.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    matches!((resolve(one), resolve(other)), (Ok(one), Ok(other)) if one == other)
}

fn resolve(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| std::path::absolute(path))
}

fn replace<T>(path: &Path, produce: impl FnOnce(&mut dyn Write) -> Fallible<T>) -> Fallible<T> {
    let old = fs::metadata(path).ok();
    // A device or a pipe is written to, not replaced.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return buffered(File::create(path)?, produce);
    }
    let target = resolve(path)?;
    let folder = target.parent().unwrap_or(&target);
    // The long work goes to a file with no name, which no signal or crash can leave behind.
    let mut nameless = tempfile::tempfile_in(folder)?;
    let product = buffered(&mut nameless, produce)?;
    nameless.rewind()?;
    let mut draft = tempfile::Builder::new()
        .prefix("tabiya-")
        .suffix(".part")
        .make_in(folder, |name| File::create_new(name))?;
    io::copy(&mut nameless, draft.as_file_mut())?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(target).map_err(|refusal| refusal.error)?;
    Ok(product)
}

fn buffered<T>(
    sink: impl Write,
    produce: impl FnOnce(&mut dyn Write) -> Fallible<T>,
) -> Fallible<T> {
    let mut out = BufWriter::new(sink);
    let product = produce(&mut out)?;
    out.flush()?;
    Ok(product)
}
