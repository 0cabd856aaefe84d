//! ABDADA: which positions other workers are searching right now.
//!
//! Workers that share a root move would otherwise walk the same tree in step. One that meets a
//! position in use puts that move off, and by its return the result is usually in the hash table.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

const SLOTS: usize = 1 << 10;

pub(crate) struct Abdada(Box<[AtomicU64; SLOTS]>);

/// Marks a position as in use until it is dropped.
pub(crate) struct Claim<'a>(&'a AtomicU64);

impl Abdada {
    pub fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    pub(crate) fn is_claimed(&self, key: u64) -> bool {
        self.slot(key).load(Relaxed) == key
    }

    pub fn claim(&self, key: u64) -> Option<Claim<'_>> {
        let slot = self.slot(key);
        slot.compare_exchange(0, key, Relaxed, Relaxed).ok().map(|_| Claim(slot))
    }

    fn slot(&self, key: u64) -> &AtomicU64 {
        &self.0[key as usize % SLOTS]
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}
