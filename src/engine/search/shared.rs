//! What the workers of one search have in common.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use tabiya_rules::MAX_MOVES;

use super::limits::Control;
use super::node::Node;
use super::tablebases::Tablebases;
use super::transposition::TranspositionTable;
use crate::platform::Instant;

/// A count that all workers add to, on a cache line apart from what they only read.
#[repr(align(128))]
pub struct Counter(pub AtomicU64);

impl Counter {
    pub fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }

    /// Returns the new total.
    pub fn add(&self, count: u64) -> u64 {
        self.0.fetch_add(count, Relaxed) + count
    }
}

pub struct Shared<'a> {
    pub table: &'a TranspositionTable,
    /// `None` also where the root is in the tables already, and probes would hide the way to mate.
    pub tablebases: Option<&'a Tablebases>,
    /// `None` with one worker.
    pub abdada: Option<Abdada>,
    pub control: &'a Control,
    pub started: Instant,
    pub deadline: Option<Duration>,
    pub node_limit: u64,
    /// No limit applies before this many nodes, so that the first iteration gets its chance.
    pub grace_nodes: AtomicU64,
    pub nodes: Counter,
    pub tablebase_hits: Counter,
    /// For each root move, whether this iteration is done with it.
    pub is_settled: [AtomicBool; MAX_MOVES],
}

impl Shared<'_> {
    #[inline]
    pub fn probe_tablebases(&self, node: &Node, ply: usize) -> Option<i32> {
        let value = self.tablebases?.value(node.position.chess()?, ply)?;
        self.tablebase_hits.add(1);
        Some(value)
    }

    pub fn must_stop(&self) -> bool {
        let nodes = self.nodes.get();
        let is_late = || self.deadline.is_some_and(|deadline| self.started.elapsed() >= deadline);
        let is_over_limit = !self.control.is_pondering() && (nodes >= self.node_limit || is_late());
        nodes >= self.grace_nodes.load(Relaxed) && (is_over_limit || self.control.is_stopped())
    }
}

const SLOTS: usize = 1 << 10;

/// ABDADA: which positions other workers are searching right now.
///
/// Workers that share a root move would otherwise walk the same tree in step. One that meets a
/// position in use puts that move off, and by its return the result is usually in the hash table.
pub struct Abdada(Box<[AtomicU64; SLOTS]>);

/// Marks a position as in use until it is dropped.
pub struct Claim<'a>(&'a AtomicU64);

impl Abdada {
    pub fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    pub fn is_claimed(&self, key: u64) -> bool {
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
