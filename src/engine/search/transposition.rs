//! The transposition table that all workers share, without locks.
//!
//! An entry's check is its key mixed with its data, so a read that races a write finds nothing.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU16, AtomicU64};

use bytemuck::{Pod, Zeroable};

use super::moves::PackedMove;
use super::report::Bound;
use crate::eval::kernels::prefetch;
use crate::eval::value::is_proven;
use crate::platform::{self, Pages};

const WAYS: usize = 3;
const GENERATIONS: u8 = 32;
/// Stored depths start above zero, which marks an empty slot.
const DEPTH_OFFSET: i32 = 1;

/// What an earlier search of a position found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub best_move: PackedMove,
    pub value: i32,
    pub bound: Bound,
    pub static_value: i32,
    pub depth: i32,
    pub was_pv: bool,
}

impl Entry {
    /// For a position whose static value stands at the horizon.
    pub fn unsearched(value: i32) -> Self {
        let (best_move, bound) = (PackedMove::NONE, Bound::Exact);
        Self { best_move, value, bound, static_value: value, depth: 0, was_pv: false }
    }

    /// The value, if it settles which side of `threshold` the true one is on.
    pub fn value_against(&self, threshold: i32) -> Option<i32> {
        self.bound.decides(self.value, threshold).then_some(self.value)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Slot {
    best_move: PackedMove,
    value: i16,
    static_value: i16,
    depth: u8,
    /// From the top: five bits of generation, one for a principal node, two of bound.
    flags: u8,
}

impl Slot {
    fn age(self, generation: u8) -> i32 {
        i32::from(generation.wrapping_sub(self.flags >> 3) % GENERATIONS)
    }
}

#[repr(C, align(32))]
struct Bucket {
    slots: [AtomicU64; WAYS],
    checks: [AtomicU16; WAYS],
}

impl Bucket {
    /// The slot, and whether it belongs to this key.
    fn read(&self, way: usize, key: u64) -> (Slot, bool) {
        let bits = self.slots[way].load(Relaxed);
        (bytemuck::cast(bits), bits != 0 && self.checks[way].load(Relaxed) == check(key, bits))
    }
}

fn check(key: u64, bits: u64) -> u16 {
    let folded = bits ^ bits >> 32;
    (key ^ folded ^ folded >> 16) as u16
}

pub struct TranspositionTable {
    memory: Pages,
    generation: u8,
}

impl TranspositionTable {
    /// Reserves the memory. Its pages are not touched until [`clear`](Self::clear) or a search.
    pub fn new(megabytes: usize) -> io::Result<Self> {
        let bytes = megabytes.max(1).checked_mul(1 << 20).ok_or(io::ErrorKind::OutOfMemory)?;
        Ok(Self { memory: platform::pages(bytes)?, generation: 0 })
    }

    pub fn clear(&mut self) {
        // SAFETY: the mapping is this long, and `&mut self` keeps every bucket out of use.
        unsafe { self.memory.as_mut_ptr().write_bytes(0, self.memory.len()) };
        self.generation = 0;
    }

    /// Makes what is stored so far the first to be replaced.
    pub fn start_search(&mut self) {
        self.generation = (self.generation + 1) % GENERATIONS;
    }

    fn buckets(&self) -> &[Bucket] {
        let count = self.memory.len() / size_of::<Bucket>();
        // SAFETY: the mapping is aligned and holds `count` buckets, any bits make valid
        // atomics, and its bytes are otherwise touched only through `&mut self`.
        unsafe { std::slice::from_raw_parts(self.memory.as_mut_ptr().cast::<()>().cast(), count) }
    }

    fn bucket(&self, key: u64) -> &Bucket {
        let buckets = self.buckets();
        &buckets[scaled(key, buckets.len())]
    }

    /// Starts fetching a position's bucket from memory.
    pub fn prefetch(&self, key: u64) {
        prefetch(self.bucket(key));
    }

    pub fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        let bucket = self.bucket(key);
        let (slot, _) = (0..WAYS).map(|way| bucket.read(way, key)).find(|&(_, is_ours)| is_ours)?;
        Some(Entry {
            best_move: slot.best_move,
            value: shift_proven(slot.value.into(), -(ply as i32)),
            bound: [Bound::Upper, Bound::Upper, Bound::Lower, Bound::Exact]
                [usize::from(slot.flags & 3)],
            static_value: slot.static_value.into(),
            depth: i32::from(slot.depth) - DEPTH_OFFSET,
            was_pv: slot.flags & 4 != 0,
        })
    }

    pub fn store(&self, key: u64, ply: usize, mut entry: Entry) {
        let bucket = self.bucket(key);
        let (mut victim, mut least_worth) = (0, i32::MAX);
        for way in 0..WAYS {
            let (old, is_ours) = bucket.read(way, key);
            let age = old.age(self.generation);
            if is_ours {
                let slack = 3 + 2 * i32::from(entry.was_pv);
                let is_much_shallower = entry.depth + DEPTH_OFFSET + slack < old.depth.into();
                if is_much_shallower && age == 0 && entry.bound != Bound::Exact {
                    return;
                }
                if entry.best_move == PackedMove::NONE {
                    entry.best_move = old.best_move;
                }
                victim = way;
                break;
            }
            let worth = if old.depth == 0 { i32::MIN } else { i32::from(old.depth) - 4 * age };
            if worth < least_worth {
                (victim, least_worth) = (way, worth);
            }
        }
        let bits = bytemuck::cast(Slot {
            best_move: entry.best_move,
            value: shift_proven(entry.value, ply as i32) as i16,
            static_value: entry.static_value as i16,
            depth: (entry.depth + DEPTH_OFFSET) as u8,
            flags: self.generation << 3 | u8::from(entry.was_pv) << 2 | entry.bound as u8,
        });
        bucket.slots[victim].store(bits, Relaxed);
        bucket.checks[victim].store(check(key, bits), Relaxed);
    }

    /// An estimate of the thousandths that this search has written.
    pub fn hashfull(&self) -> u32 {
        let slots = self.buckets().iter().flat_map(|bucket| &bucket.slots).take(1000);
        let slots = slots.map(|bits| bytemuck::cast::<_, Slot>(bits.load(Relaxed)));
        slots.filter(|slot| slot.depth != 0 && slot.age(self.generation) == 0).count() as u32
    }
}

/// The key as a fraction of `count`.
#[inline]
fn scaled(key: u64, count: usize) -> usize {
    if usize::BITS > 32 {
        return ((u128::from(key) * count as u128) >> 64) as usize;
    }
    // The same, where 128 bits would take a call.
    let [high, low] = [key >> 32, key & 0xffff_ffff].map(|half| half * count as u64);
    ((high + (low >> 32)) >> 32) as usize
}

/// The table counts the plies to a mate from the position, the search from the root.
fn shift_proven(value: i32, plies: i32) -> i32 {
    if is_proven(value) { value + value.signum() * plies } else { value }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::value::mate_in;

    fn entry(value: i32, depth: i32) -> Entry {
        let (best_move, bound) = (PackedMove::NONE, Bound::Lower);
        Entry { best_move, value, bound, static_value: -7, depth, was_pv: true }
    }

    #[test]
    fn a_mate_keeps_its_distance_from_the_position() {
        let table = TranspositionTable::new(1).unwrap();
        table.store(99, 4, entry(mate_in(7), 5));
        assert_eq!(table.probe(99, 2), Some(entry(mate_in(5), 5)));
        assert_eq!(table.probe(98, 2), None);
    }

    #[test]
    fn a_full_bucket_gives_up_its_shallowest_entry() {
        let table = TranspositionTable::new(1).unwrap();
        for (key, depth) in [(1, 9), (2, 3), (3, 8), (4, 1)] {
            table.store(key, 0, entry(0, depth));
        }
        assert_eq!(
            [1, 2, 3, 4].map(|key| table.probe(key, 0).is_some()),
            [true, false, true, true]
        );
    }
}
