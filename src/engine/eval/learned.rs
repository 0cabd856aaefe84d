//! The networks that were found beside rule files.
//!
//! They serve the whole process, since a game carries its rules but not where they came from.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tabiya_rules::RuleSet;

use super::network::Network;
use super::{Purpose, file};

/// How many rule files a process remembers.
pub(crate) const MOST_REMEMBERED: usize = 256;

type Finds = Vec<(RuleSet, Option<Arc<Network>>)>;

static CHANGES: AtomicUsize = AtomicUsize::new(0);

/// For each file that was loaded, the latest first.
fn finds() -> MutexGuard<'static, Finds> {
    static FINDS: Mutex<Finds> = Mutex::new(Vec::new());
    FINDS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn set(rules: &RuleSet, network: Option<Network>) {
    let mut finds = finds();
    finds.retain(|(known, _)| known != rules);
    finds.insert(0, (*rules, network.map(Arc::new)));
    finds.truncate(MOST_REMEMBERED);
    CHANGES.fetch_add(1, Relaxed);
}

/// A file's game has what lay beside that file. A game with no file shares the network of any that
/// has its rules.
pub(super) fn network(rules: &RuleSet) -> Option<Arc<Network>> {
    let finds = finds();
    if let Some((_, own)) = finds.iter().find(|(known, _)| known == rules) {
        return own.clone();
    }
    let mut alike = finds.iter().filter(|(known, _)| Purpose::of(known) == Purpose::of(rules));
    alike.find_map(|(_, network)| network.clone())
}

/// Whether this is what the rules were loaded with.
pub(crate) fn is_current(rules: &RuleSet, found: Option<&Network>) -> bool {
    network(rules).as_deref() == found
}

/// Tells one learned network from another.
pub fn checksum(rules: &RuleSet) -> Option<u32> {
    network(rules).map(|network| file::stated_checksum(&file::encode(Purpose::of(rules), &network)))
}

/// While it stays the same, so does every network.
#[inline]
pub(super) fn changes() -> usize {
    CHANGES.load(Relaxed)
}
