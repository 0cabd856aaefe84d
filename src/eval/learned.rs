//! The networks that were found beside rule files.
//!
//! They serve the whole process, since a game carries its rules but not where they came from.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::network::Network;
use super::{Purpose, file};
use crate::rules::RuleSet;

static CHANGES: AtomicUsize = AtomicUsize::new(0);

/// By the fingerprint of their rules.
fn networks() -> MutexGuard<'static, BTreeMap<u64, Arc<Network>>> {
    static NETWORKS: Mutex<BTreeMap<u64, Arc<Network>>> = Mutex::new(BTreeMap::new());
    NETWORKS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn set(rules: &RuleSet, network: Option<Network>) {
    match network {
        Some(network) => networks().insert(rules.fingerprint(), Arc::new(network)),
        None => networks().remove(&rules.fingerprint()),
    };
    CHANGES.fetch_add(1, Relaxed);
}

/// A built-in game has none, even if a file repeats its rules.
pub(super) fn network(rules: &RuleSet) -> Option<Arc<Network>> {
    networks().get(&rules.fingerprint()).filter(|_| !rules.is_built_in()).cloned()
}

/// Tells one learned network from another.
pub(crate) fn checksum(rules: &RuleSet) -> Option<u32> {
    network(rules).map(|network| file::stated_checksum(&file::encode(Purpose::of(rules), &network)))
}

/// While it stays the same, so does every network.
#[inline]
pub(super) fn changes() -> usize {
    CHANGES.load(Relaxed)
}
