//! What a match and a book of setups share: a seed, an extent, and a way to stop.

use tabiya_engine::Control;
use tabiya_files::Shard;

use super::Error;

/// How much of what is run, and how.
#[derive(Clone, Debug)]
pub struct Run {
    /// A checksum of every setting that decides what a game or setup of a given index is.
    pub settings: u32,
    /// `None` takes the seed of the run that is resumed, or else a fresh one.
    pub seed: Option<u64>,
    /// Games or setups, in all shards together.
    pub total: u64,
    pub shard: Shard,
    pub concurrency: usize,
    pub resumes: bool,
    pub stop: Control,
}

/// Raises the limit on open files as far as so many programs need, or says that it cannot.
pub(super) fn reserve_open_files(programs: usize) -> Result<(), Error> {
    // Each has its input, its output and its watchdog's pipe.
    let needed = 3 * programs as u64 + 32;
    match rlimit::increase_nofile_limit(needed) {
        Ok(limit) if limit < needed => Err(Error::Run(format!(
            "{programs} programs at once need {needed} open files, and the limit is {limit}: \
             lower --concurrency, or raise `ulimit -n`"
        ))),
        _ => Ok(()),
    }
}

/// A seed for a run that was given none, short enough to type.
pub(super) fn fresh_seed() -> u64 {
    fastrand::u64(1..1_000_000_000)
}

/// What random numbers are drawn for. Each use has a stream of its own.
#[derive(Clone, Copy)]
pub enum Stream {
    BookOrder,
    Start,
    Players,
    Setup,
}

/// The random numbers of one game, pair or setup, the same on every machine.
pub fn rng(seed: u64, stream: Stream, index: u64) -> fastrand::Rng {
    let mix = |state: u64, part: u64| fastrand::Rng::with_seed(state ^ part).u64(..);
    fastrand::Rng::with_seed([seed, stream as u64, index].into_iter().fold(0, mix))
}

/// One of the items. Unlike `Rng::choice`, it does not depend on the width of `usize`.
pub(super) fn pick<T: Copy>(items: &[T], rng: &mut fastrand::Rng) -> Option<T> {
    (!items.is_empty()).then(|| items[rng.u64(..items.len() as u64) as usize])
}

/// Shuffles alike on every machine, as [`pick`] picks.
pub(crate) fn shuffle<T>(items: &mut [T], rng: &mut fastrand::Rng) {
    for last in 1..items.len() {
        items.swap(last, rng.u64(..=last as u64) as usize);
    }
}
