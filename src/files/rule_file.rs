//! Rule files and networks on disk. Every command and option that names one loads it here.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tabiya_engine::eval::file;
use tabiya_engine::{NetworkError, Networks};
use tabiya_rules::RuleSet;
use tabiya_rules::notation::UnknownVariant;
use tabiya_rules::notation::names::{excerpt, quoted};
use tabiya_rules::notation::rule_file::{LARGEST_FILE, RuleFileError, parse};

/// The option by which an engine is given a rule file, in UCI and XBoard alike.
pub const OPTION: &str = "RuleFile";

/// Why rules or a network cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    /// The text is neither a built-in game nor a file.
    #[error("{0}, or give a rule file")]
    Unknown(UnknownVariant),
    /// The rule file cannot be read.
    #[error("cannot read the rule file {}: {}", excerpt(&.0.to_string_lossy()), .1)]
    Unreadable(PathBuf, io::Error),
    /// The rule file has a mistake.
    #[error("{}, {}", excerpt(&.0.to_string_lossy()), .1)]
    Rules(PathBuf, RuleFileError),
    /// The network cannot be read, or is damaged.
    #[error("cannot load the network {}: {}", quoted(&.0.to_string_lossy()), .1)]
    Network(PathBuf, NetworkError),
    /// Another program would no longer find the same rules or network in this file.
    #[error("{} has changed since it was loaded", .0.display())]
    Changed(PathBuf),
}

/// A built-in game or a rule file's, with what was found beside that file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadedRules {
    /// The game.
    pub rules: RuleSet,
    /// The rule file. It is absolute, since other programs are given it and may run elsewhere.
    pub path: Option<PathBuf>,
    /// What an engine needs to play it: the built-in networks, and the learned one if there is one.
    pub networks: Networks,
    /// That of the learned network.
    pub checksum: Option<u32>,
}

impl From<RuleSet> for LoadedRules {
    fn from(rules: RuleSet) -> Self {
        Self { rules, path: None, networks: Networks::embedded(), checksum: None }
    }
}

impl LoadedRules {
    /// Whether the general network places its men.
    pub fn is_unlearned(&self) -> bool {
        self.checksum.is_none() && self.rules.built_in_twin().is_none()
    }

    /// The file from which another program can load the same rules and network, if there is a file.
    pub fn unchanged_path(&self) -> Result<Option<&Path>, LoadError> {
        let Some(path) = &self.path else { return Ok(None) };
        match read_with_network(path)?.0 {
            now if now.rules != self.rules => Err(LoadError::Changed(path.clone())),
            now if now != *self => Err(LoadError::Changed(network_path(path))),
            _ => Ok(Some(path)),
        }
    }
}

/// The built-in game of this name, or else the game of this file.
pub fn name_or_file(text: &str) -> Result<LoadedRules, LoadError> {
    let path = Path::new(text);
    match text.parse::<RuleSet>() {
        // A name may have any punctuation, so ./equinox would pass for one.
        Ok(_) if text.contains(std::path::is_separator) && path.is_file() => load(path),
        Ok(built_in) => Ok(built_in.into()),
        Err(_) if is_toml(path) || path.is_file() => load(path),
        Err(unknown) => Err(LoadError::Unknown(unknown)),
    }
}

/// Whether it is named as a rule file usually is.
pub fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
}

/// Reads a rule file and its network. The game can be played without that, so one that does not
/// fit is only warned of.
pub fn load(path: &Path) -> Result<LoadedRules, LoadError> {
    let (loaded, unfit) = read_with_network(path)?;
    if let Some(cause) = unfit {
        let path = network_path(path);
        log::warn!("{} is not used: {cause}. `tabiya learn` trains a new one", path.display());
    }
    Ok(loaded)
}

/// Where `tabiya learn` keeps the network of a rule file.
pub fn network_path(rule_file: &Path) -> PathBuf {
    rule_file.with_extension("tnn")
}

/// The built-in networks, each replaced by the last of these files that has its purpose.
pub fn load_networks(paths: &[PathBuf]) -> Result<Networks, LoadError> {
    let mut networks = Networks::embedded();
    for path in paths {
        let added = read_network(path).and_then(|bytes| networks.add(&bytes));
        added.map_err(|cause| LoadError::Network(path.clone(), cause))?;
    }
    Ok(networks)
}

/// The bytes of what should be a network file.
pub fn read_network(path: &Path) -> Result<Vec<u8>, NetworkError> {
    Ok(read_at_most(path, file::MAX_BYTES)?)
}

fn read_with_network(path: &Path) -> Result<(LoadedRules, Option<NetworkError>), LoadError> {
    let bytes = read_at_most(path, LARGEST_FILE as u64 + 1)
        .map_err(|cause| LoadError::Unreadable(path.into(), cause))?;
    let rules = parse(&bytes).map_err(|cause| LoadError::Rules(path.into(), cause))?;
    let mut networks = Networks::untrained(rules);
    let learned = Some(network_path(path)).filter(|path| path.exists()).map(|path| {
        let bytes = read_network(&path)?;
        networks = Networks::learned(rules, &bytes)?;
        Ok(file::stated_checksum(&bytes))
    });
    let (checksum, unfit) = learned.transpose().map_or_else(|it| (None, Some(it)), |it| (it, None));
    let path = Some(std::path::absolute(path).unwrap_or_else(|_| path.into()));
    Ok((LoadedRules { rules, path, networks, checksum }, unfit))
}

fn read_at_most(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    // Opening a pipe or a terminal could wait for ever.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tabiya_engine::eval::Purpose;

    use super::*;

    #[test]
    fn a_file_is_not_passed_on_once_its_network_has_changed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kings.toml");
        fs::write(&path, "name = 'two kings'\nbase = 'equinox'\narmy = 'K'").unwrap();
        let loaded = load(&path).unwrap();
        assert_eq!(loaded.unchanged_path().unwrap(), Some(&*path));

        let purpose = Purpose::of(&loaded.rules);
        let network = file::encode(purpose, Networks::embedded().get(Purpose::Equinox));
        fs::write(network_path(&path), network).unwrap();
        assert!(loaded.unchanged_path().unwrap_err().to_string().contains("kings.tnn has changed"));
        assert_eq!(load(&path).unwrap().unchanged_path().unwrap(), Some(&*path));
    }
}
