//! Where searches run, so that the client is still heard.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{io, process, thread};

use tabiya_engine::{Control, Engine, STACK_BYTES};

type Work = Box<dyn FnOnce() + Send>;

/// The engine, and one thread for all of a client's searches. On a busy machine a sleeping thread
/// gets a core at once, but a new one waits milliseconds for its turn. Clones share both.
#[derive(Clone)]
pub struct EngineThread(Arc<Mutex<Engine>>, Sender<Work>);

impl EngineThread {
    pub fn start() -> io::Result<Self> {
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
        Ok(Self(Arc::default(), sender))
    }

    pub fn run(&self, work: impl FnOnce() + Send + 'static) {
        self.1.send(Box::new(work)).expect("the thread lives as long as its sender");
    }

    pub fn lock(&self) -> MutexGuard<'_, Engine> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// How a job ends. It exists from the moment the command is read, so that `stop` reaches a job
/// that has yet to start, and never one that is asked for later.
#[derive(Clone, Debug, Default)]
pub struct JobControl {
    pub control: Control,
    /// Whether the work ends by itself.
    pub is_bounded: bool,
    /// Whether the answer must wait for `stop`.
    pub is_infinite: bool,
}

impl JobControl {
    pub fn bounded() -> Self {
        Self { is_bounded: true, ..Self::default() }
    }

    pub fn stop(&self) {
        self.control.stop();
    }

    pub fn is_open_search(&self) -> bool {
        !self.control.is_stopped()
    }

    /// Whether only the client can end it.
    pub fn is_endless(&self) -> bool {
        self.withholds_answer() || (self.is_open_search() && !self.is_bounded)
    }

    pub fn withholds_answer(&self) -> bool {
        self.is_open_search() && (self.is_infinite || self.control.is_pondering())
    }
}
