//! Where searches run, so that the client is still heard.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{io, process, thread};

use tabiya_engine::{Engine, STACK_BYTES};

type Work = Box<dyn FnOnce() + Send>;

/// One thread for all of a client's searches. On a busy machine a sleeping thread gets a core at
/// once, but a new one waits milliseconds for its turn.
pub(super) struct SearchThread(Sender<Work>);

impl SearchThread {
    pub(super) fn start() -> io::Result<Self> {
        let (sender, works) = mpsc::channel::<Work>();
        let serve = move || {
            let outcome =
                panic::catch_unwind(AssertUnwindSafe(|| works.iter().for_each(|work| work())));
            // A client can restart an engine that has died, but would wait for ever on a silent one.
            outcome.unwrap_or_else(|_| process::abort());
        };
        thread::Builder::new().stack_size(STACK_BYTES).spawn(serve).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot start the search thread: {error}"))
        })?;
        Ok(Self(sender))
    }

    pub(super) fn run(&self, work: impl FnOnce() + Send + 'static) {
        self.0.send(Box::new(work)).expect("the thread lives as long as its sender");
    }
}

/// The engine, which the search thread borrows for each search.
#[derive(Clone, Default)]
pub(super) struct SharedEngine(Arc<Mutex<Engine>>);

impl SharedEngine {
    pub(super) fn lock(&self) -> MutexGuard<'_, Engine> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
