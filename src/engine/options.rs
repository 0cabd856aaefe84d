//! How an engine is set up.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use crate::eval::Networks;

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

    pub(super) fn validate(&self) -> Result<(), EngineError> {
        let numbers = [
            ("the hash size", self.hash_mb as u64, Self::HASH_MB),
            ("the number of threads", self.threads as u64, Self::THREADS),
            ("the number of lines", self.multi_pv as u64, Self::MULTI_PV),
            ("the variety", self.variety.into(), Self::VARIETY),
            ("the skill level", self.skill_level.into(), 0..=Self::FULL_SKILL.into()),
        ];
        numbers.into_iter().find(|(_, value, range)| !range.contains(value)).map_or(
            Ok(()),
            |(name, value, range)| {
                Err(EngineError(format!(
                    "{name} must be from {} to {}, not {value}",
                    range.start(),
                    range.end()
                )))
            },
        )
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
#[error("{0}")]
pub struct EngineError(pub(super) String);
