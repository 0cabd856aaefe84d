//! Rule files on disk. Every command and option that names one loads it here.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tabiya_rules::RuleSet;
use tabiya_rules::notation::UnknownVariant;
use tabiya_rules::notation::names::{excerpt, is_called};
use tabiya_rules::notation::rule_file::{LARGEST_FILE, parse_bytes};

use crate::eval::network::Network;
use crate::eval::{Purpose, file, learned};

/// The option by which an engine is given a rule file, in UCI and XBoard alike.
pub const OPTION: &str = "RuleFile";

/// The files that this process has loaded, the latest first.
fn loaded() -> MutexGuard<'static, Vec<(RuleSet, PathBuf)>> {
    static LOADED: Mutex<Vec<(RuleSet, PathBuf)>> = Mutex::new(Vec::new());
    LOADED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The built-in game of this name, or else the game of this file.
pub fn name_or_file(text: &str) -> Result<RuleSet, String> {
    let path = Path::new(text);
    match text.parse() {
        // A name may have any punctuation, so ./equinox would pass for one.
        Ok(_) if text.contains(std::path::is_separator) && path.is_file() => load(path),
        Ok(built_in) => Ok(built_in),
        Err(_) if is_toml(path) || path.is_file() => load(path),
        Err(unknown) => Err(format!("{unknown}, or give a rule file")),
    }
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
}

/// Reads a file and its network, and makes its game known by name. The error names the file and
/// the line.
pub fn load(path: &Path) -> Result<RuleSet, String> {
    let rules = read(path)?;
    // The game can be played without its network, so one that does not fit is only warned of.
    let network = network_beside(path, &rules).unwrap_or_else(|cause| {
        let path = network_path(path);
        log::warn!("{} is not used: {cause}. `tabiya learn` trains a new one", path.display());
        None
    });
    learned::set(&rules, network);
    let mut loaded = loaded();
    loaded.retain(|(known, _)| *known != rules);
    // Other programs are given the path, and may run in another folder.
    loaded.insert(0, (rules, std::path::absolute(path).unwrap_or_else(|_| path.to_owned())));
    loaded.truncate(learned::MOST_REMEMBERED);
    Ok(rules)
}

pub fn loaded_paths() -> Vec<PathBuf> {
    loaded().iter().map(|(_, path)| path.clone()).collect()
}

/// Where `tabiya learn` keeps the network of a rule file.
pub fn network_path(rule_file: &Path) -> PathBuf {
    rule_file.with_extension("tnn")
}

fn network_beside(rule_file: &Path, rules: &RuleSet) -> Result<Option<Network>, String> {
    let load = |path: PathBuf| match file::load(&path).map_err(|error| error.to_string())? {
        (purpose, network) if purpose == Purpose::of(rules) => Ok(network),
        _ => Err("it was trained for other rules".to_owned()),
    };
    Some(network_path(rule_file)).filter(|path| path.exists()).map(load).transpose()
}

fn read(path: &Path) -> Result<RuleSet, String> {
    let (shown, mut bytes) = (excerpt(&path.to_string_lossy()), Vec::new());
    // Opening a pipe or a terminal could wait for ever.
    if path.metadata().is_ok_and(|it| !it.is_file()) {
        return Err(format!("cannot read the rule file {shown}: it is not a plain file"));
    }
    File::open(path)
        .and_then(|file| file.take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| format!("cannot read the rule file {shown}: {cause}"))?;
    parse_bytes(&bytes).map_err(|error| format!("{shown}, {error}"))
}

/// The built-in game of this name, or else the loaded one.
pub fn named(name: &str) -> Result<RuleSet, String> {
    name.parse().or_else(|unknown| loaded_as(name).ok_or_else(|| advised(name, &unknown)))
}

fn advised(name: &str, unknown: &UnknownVariant) -> String {
    if is_toml(Path::new(name)) {
        return format!("{unknown}, or load that file with the option {OPTION}");
    }
    match loaded().first() {
        Some((latest, _)) => format!("{unknown}, or a loaded game such as {latest}"),
        None => unknown.to_string(),
    }
}

fn loaded_as(name: &str) -> Option<RuleSet> {
    loaded().iter().map(|&(rules, _)| rules).find(|rules| is_called(rules, name))
}

/// Every game that can be [`named`].
pub fn games() -> Vec<RuleSet> {
    let files: Vec<RuleSet> = loaded().iter().rev().map(|&(rules, _)| rules).collect();
    let is_current = |rules: &RuleSet| loaded_as(&rules.to_string()) == Some(*rules);
    RuleSet::built_in().chain(files.into_iter().filter(is_current)).collect()
}

/// The file from which another program can load these rules, if they came from one. It is an error
/// if the file or its network has changed since.
pub fn path_of(rules: &RuleSet) -> Result<Option<PathBuf>, String> {
    let found = loaded().iter().find(|(known, _)| known == rules).map(|(_, path)| path.clone());
    let Some(path) = found else { return Ok(None) };
    let changed = |path: &Path| Err(format!("{} has changed since it was loaded", path.display()));
    if read(&path)? != *rules {
        return changed(&path);
    }
    if !learned::is_current(rules, network_beside(&path, rules).unwrap_or_default().as_ref()) {
        return changed(&network_path(&path));
    }
    Ok(Some(path))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::eval::Networks;

    #[test]
    fn a_file_is_not_passed_on_once_its_network_has_changed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kings.toml");
        fs::write(&path, "name = 'two kings'\nbase = 'equinox'\narmy = 'K'").unwrap();
        let rules = load(&path).unwrap();
        assert_eq!(path_of(&rules), Ok(Some(path.clone())));

        let network = file::encode(Purpose::of(&rules), Networks::embedded().get(Purpose::Equinox));
        fs::write(network_path(&path), network).unwrap();
        assert!(path_of(&rules).unwrap_err().contains("kings.tnn has changed"));
        assert_eq!(path_of(&load(&path).unwrap()), Ok(Some(path)));
    }
}
