//! Hands numbered jobs to threads, and brings their results back to the caller's.

use std::ops::ControlFlow;
use std::sync::{Mutex, mpsc};
use std::thread;

use super::Error;
use super::run::Stop;

/// Runs jobs, a thread for each worker, until they run out, one fails, or `collect` has enough.
///
/// Whatever finished before `stop` was set from outside is still collected.
pub(super) fn run<W: Send, T: Send>(
    workers: Vec<W>,
    jobs: impl Iterator<Item = u64> + Send,
    stop: &Stop,
    work: impl Fn(&mut W, u64) -> Result<T, Error> + Sync,
    collect: impl FnMut(u64, T) -> Result<ControlFlow<()>, Error>,
) -> Result<(), Error> {
    let jobs = Mutex::new(jobs);
    let next_job = || jobs.lock().ok()?.next();
    thread::scope(|scope| {
        let (sender, results) = mpsc::sync_channel(workers.len());
        for mut worker in workers {
            let (sender, next_job, work) = (sender.clone(), &next_job, &work);
            scope.spawn(move || {
                while let Some(job) = next_job() {
                    let result = if stop.is_set() {
                        Err(Error::Interrupted)
                    } else {
                        work(&mut worker, job)
                    };
                    let has_failed = result.is_err();
                    if sender.send((job, result)).is_err() || has_failed {
                        break;
                    }
                }
            });
        }
        drop(sender);
        let ending = gather(results, stop, collect);
        stop.set();
        ending
    })
}

fn gather<T>(
    results: mpsc::Receiver<(u64, Result<T, Error>)>,
    stop: &Stop,
    mut collect: impl FnMut(u64, T) -> Result<ControlFlow<()>, Error>,
) -> Result<(), Error> {
    let mut ending = Ok(());
    for (job, result) in results {
        match result {
            Ok(done) => {
                if collect(job, done)?.is_break() {
                    return Ok(());
                }
            }
            Err(error) => {
                stop.set();
                ending = ending.and(Err(error));
            }
        }
    }
    ending
}
