//! One run at a time for each output. The system frees a lock when its process ends, however it ends.

use std::fs::{self, File, TryLockError};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, io};

use same_file::Handle;

use crate::Error;

/// Keeps other runs from a path until it is dropped.
///
/// A file that is yet to be made cannot be locked, and on Windows a lock would shut out readers
/// too. So the name is locked, by an empty file in the temporary folder. On Unix the file itself is
/// locked as well, which reaches its other names and other machines.
#[derive(Debug)]
pub struct Lock {
    name: Option<(PathBuf, File)>,
    _file: Option<File>,
}

impl Lock {
    /// Locks a file or a folder, which need not exist.
    pub fn new(path: &Path) -> Result<Self, Error> {
        let file = File::open(path).ok().filter(|_| cfg!(unix));
        file.iter().try_for_each(|file| try_lock(file, path))?;
        Ok(Self { name: lock_name(path)?, _file: file })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Some((token, _)) = &self.name {
            let _ = fs::remove_file(token);
        }
    }
}

fn lock_name(path: &Path) -> Result<Option<(PathBuf, File)>, Error> {
    let mut hasher = DefaultHasher::new();
    let mut name = resolve(path);
    // A file that is yet to be made has no spelling of its own.
    if cfg!(any(windows, target_os = "macos")) {
        name = name.to_string_lossy().to_lowercase().into();
    }
    name.hash(&mut hasher);
    let token = env::temp_dir().join(format!("tabiya-{:016x}.lock", hasher.finish()));
    // The last holder removes the token, perhaps just after it was opened here.
    for _ in 0..3 {
        let Ok(file) = File::create_new(&token).or_else(|_| File::open(&token)) else { continue };
        try_lock(&file, path)?;
        if is_open_as(&token, &file).unwrap_or(false) {
            return Ok(Some((token, file)));
        }
    }
    Ok(None)
}

fn is_open_as(path: &Path, file: &File) -> io::Result<bool> {
    Ok(Handle::from_path(path)? == Handle::from_file(file.try_clone()?)?)
}

/// A file system that has no locks is written to all the same.
pub(crate) fn try_lock(file: &File, path: &Path) -> Result<(), Error> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(Error::Locked { path: path.to_owned() }),
        _ => Ok(()),
    }
}

/// Where a path leads, through any links, even if nothing is there yet.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    match (dunce::canonicalize(&path), path.parent(), path.file_name()) {
        (Ok(found), ..) => found,
        (Err(error), Some(folder), Some(name)) if error.kind() == io::ErrorKind::NotFound => {
            match fs::read_link(&path) {
                Ok(target) => resolve(&folder.join(target)),
                Err(_) => resolve(folder).join(name),
            }
        }
        _ => path,
    }
}
