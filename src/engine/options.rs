//! How an engine is set up, and the memory and threads that this takes.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::eval::Networks;
use crate::platform::free_megabytes;
use crate::search::transposition::TranspositionTable;

/// How an engine is set up. Start from the default and change what you need.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The size of the hash table, at least 1.
    pub hash_mb: usize,
    /// Search threads, from 1 to 256.
    pub threads: usize,
    /// How many of the best lines a search reports, from 1 to 400.
    pub multi_pv: usize,
    /// The time that each drop or move is expected to lose to delays outside the engine.
    pub move_overhead: Duration,
    /// Choose at random among the drops within this many centipawns of the best, up to 1,000.
    pub variety: u32,
    /// Makes the random choices repeat. With 0 they differ from run to run.
    pub seed: u64,
    /// From 0, a beginner's opponent, to 20, full strength.
    pub skill_level: u8,
    /// Folders of Syzygy endgame tables.
    pub syzygy_folders: Vec<PathBuf>,
    /// What it evaluates with.
    pub networks: Networks,
}

#[allow(missing_docs, reason = "each is a limit of the field that it is named after")]
impl Options {
    pub const HASH_MB: RangeInclusive<u64> = 1..=1 << 25;
    pub const THREADS: RangeInclusive<u64> = 1..=256;
    pub const MULTI_PV: RangeInclusive<u64> = 1..=400;
    pub const VARIETY: RangeInclusive<u64> = 0..=1000;
    pub const FULL_SKILL: u8 = 20;

    /// Reads paths that are separated as in the system's `PATH`.
    pub fn paths(list: &str) -> Vec<PathBuf> {
        std::env::split_paths(list).filter(|path| !path.as_os_str().is_empty()).collect()
    }

    /// Refuses a number that is out of its range.
    pub fn validate(&self) -> Result<(), EngineError> {
        let numbers = [
            ("the hash size", self.hash_mb as u64, Self::HASH_MB),
            ("the number of threads", self.threads as u64, Self::THREADS),
            ("the number of lines", self.multi_pv as u64, Self::MULTI_PV),
            ("the variety", self.variety.into(), Self::VARIETY),
            ("the skill level", self.skill_level.into(), 0..=Self::FULL_SKILL.into()),
        ];
        let stray = numbers.into_iter().find(|(_, value, range)| !range.contains(value));
        stray
            .map_or(Ok(()), |(name, value, range)| Err(EngineError::OutOfRange(name, range, value)))
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            hash_mb: 16,
            threads: 1,
            multi_pv: 1,
            move_overhead: Duration::from_millis(10),
            variety: 0,
            seed: 0,
            skill_level: Self::FULL_SKILL,
            syzygy_folders: Vec::new(),
            networks: Networks::embedded(),
        }
    }
}

/// Why options were refused. The engine keeps the ones it had.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    /// The option, its range, and the number that it was given.
    #[error("{0} must be from {min} to {max}, not {2}", min = .1.start(), max = .1.end())]
    OutOfRange(&'static str, RangeInclusive<u64>, u64),
    /// So many megabytes of hash table, and why there are not.
    #[error("cannot allocate {0} MB of hash: {1}")]
    Memory(usize, String),
    /// So many threads, and why the system refused them.
    #[error("cannot start {0} threads: {1}")]
    Threads(usize, String),
}

/// For any thread that searches.
pub const STACK_BYTES: usize = 8 << 20;

impl Options {
    /// A hash table that will replace one of `old_mb`. A system may grant memory that it does not
    /// have, or that a container may not use, and then kill the process that touches it.
    pub(crate) fn table(&self, old_mb: usize) -> Result<TranspositionTable, EngineError> {
        let refuse = |cause| EngineError::Memory(self.hash_mb, cause);
        if let Some(free) = free_megabytes(old_mb).filter(|&free| free < self.hash_mb) {
            return Err(refuse(format!("only {free} MB are free")));
        }
        TranspositionTable::new(self.hash_mb).map_err(|error| refuse(error.to_string()))
    }

    /// With one thread there is none, and a search runs on its caller's.
    pub(crate) fn pool(&self) -> Result<Option<ThreadPool>, EngineError> {
        let builder = ThreadPoolBuilder::new().num_threads(self.threads).stack_size(STACK_BYTES);
        let pool =
            (self.threads > 1).then(|| builder.thread_name(|it| format!("search-{it}")).build());
        pool.transpose().map_err(|error| EngineError::Threads(self.threads, error.to_string()))
    }
}
