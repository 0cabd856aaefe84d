//! Hands numbered jobs to threads, and winds them down when the run is stopped.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};
use std::{mem, thread};

use tabiya_engine::{Control, share_out};

use super::Error;

/// How often a wait looks whether the run was stopped.
pub(super) const POLL: Duration = Duration::from_millis(50);

/// Runs jobs, a thread for each worker, until they run out, one fails, or `collect` has enough.
///
/// Whatever finished before a stop from outside is still collected.
pub(super) fn run<W: Send, T: Send>(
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
