//! What a match and a book of setups share: a seed, an extent, threads and a way to stop.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};
use std::{mem, thread};

use tabiya_engine::{Control, share_out};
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
        Ok(limit) if limit < needed => Err(Error::OpenFiles { programs, needed, limit }),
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

/// How often a wait looks whether the run was stopped.
pub(super) const POLL: Duration = Duration::from_millis(50);

/// Runs jobs, a thread for each worker, until they run out, one fails, or `collect` has enough.
///
/// Whatever finished before a stop from outside is still collected.
pub(super) fn run_jobs<W: Send, T: Send>(
    workers: Vec<W>,
    jobs: impl Iterator<Item = u64> + Send,
    stop: &Control,
    work: impl Fn(&mut W, u64) -> Result<T, Error> + Sync,
    mut collect: impl FnMut(u64, T) -> Result<ControlFlow<()>, Error>,
) -> Result<(), Error> {
    let attempt = |worker: &mut W, job| {
        let done = pause(stop, Duration::ZERO).and_then(|()| work(worker, job));
        done.map(|done| (job, done))
    };
    // After a stop, one more job is handed out, to tell that the run is unfinished.
    let jobs = jobs.scan(false, |was_stopped, job| {
        (!mem::replace(was_stopped, stop.is_stopped())).then_some(job)
    });
    share_out(workers, jobs, attempt, |results| {
        let mut ending = Ok(());
        for result in results {
            match result.map(|(job, done)| collect(job, done)) {
                Ok(Ok(ControlFlow::Continue(()))) => {}
                Ok(last) => {
                    stop.stop();
                    return last.map(drop);
                }
                Err(error) => {
                    stop.stop();
                    ending = ending.and(Err(error));
                }
            }
        }
        ending
    })
}

/// Waits this long, unless the run is stopped.
pub(super) fn pause(stop: &Control, time: Duration) -> Result<(), Error> {
    let start = Instant::now();
    while !stop.is_stopped() && start.elapsed() < time {
        thread::sleep(POLL.min(time));
    }
    if stop.is_stopped() { Err(Error::Interrupted) } else { Ok(()) }
}

/// Gives a program that has worked before three tries, so that one mishap does not end the run.
pub(super) fn retry<T>(
    stop: &Control,
    mut attempt: impl FnMut() -> Result<T, Error>,
) -> Result<T, Error> {
    for time in [Duration::from_millis(100), Duration::from_secs(2)] {
        match attempt() {
            Err(error @ Error::Program { .. }) => log::warn!("{error}; trying again"),
            outcome => return outcome,
        }
        pause(stop, time)?;
    }
    attempt()
}
