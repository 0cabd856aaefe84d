//! Shares separate jobs, such as games or positions, among threads.

use std::iter;
use std::sync::{Mutex, mpsc};

use rayon::ThreadPoolBuilder;

use crate::STACK_BYTES;

/// Gives each job to the next free worker, and `collect` the results as they come. No job starts
/// once `collect` has returned. Several workers get a thread each, and a single one the caller's.
pub fn share_out<W: Send, J, T: Send, R>(
    mut workers: Vec<W>,
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(&mut W, J) -> T + Sync,
    collect: impl FnOnce(&mut dyn Iterator<Item = T>) -> R,
) -> R {
    if workers.len() <= 1 {
        return collect(&mut jobs.map_while(|job| Some(work(workers.first_mut()?, job))));
    }
    let (jobs, (sender, results)) = (Mutex::new(jobs), mpsc::sync_channel(workers.len()));
    let serve = &|mut worker: W, sender: mpsc::SyncSender<T>| -> Option<()> {
        loop {
            let job = jobs.lock().ok()?.next()?;
            sender.send(work(&mut worker, job)).ok()?;
        }
    };
    let threads = ThreadPoolBuilder::new().num_threads(workers.len()).stack_size(STACK_BYTES);
    threads.build().expect("cannot start a thread").in_place_scope(|scope| {
        for (worker, sender) in workers.into_iter().zip(iter::repeat(sender)) {
            scope.spawn(move |_| _ = serve(worker, sender));
        }
        collect(&mut results.into_iter())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endless_jobs_end_when_the_caller_has_enough() {
        for count in [1, 3] {
            let taken =
                share_out(vec![(); count], 0_u64.., |(), job| job, |all| all.take(9).count());
            assert_eq!(taken, 9);
        }
    }
}
