//! What ends a search.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use shakmaty::Move;

/// A search ends at the first of these that it reaches. With none it runs until it is stopped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// Plies.
    pub depth: Option<u32>,
    /// Nodes, over all threads.
    pub nodes: Option<u64>,
    /// Time for this search.
    pub movetime: Option<Duration>,
    /// End on finding a mate in at most this many moves, or on proving that there is none.
    pub mate: Option<u32>,
    /// The mover's clock, from which the engine budgets this search.
    pub clock: Option<Clock>,
    /// Choose among these alone. Illegal ones are ignored, and if none is left all moves count.
    pub search_moves: Vec<Move>,
}

impl Limits {
    /// Search this many plies deep.
    pub fn depth(plies: u32) -> Self {
        Self { depth: Some(plies), ..Self::default() }
    }

    /// Search this many nodes.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// Search for this long.
    pub fn movetime(time: Duration) -> Self {
        Self { movetime: Some(time), ..Self::default() }
    }

    /// Whether the search ends by itself.
    pub fn is_bounded(&self) -> bool {
        self.depth.is_some()
            || self.mate.is_some()
            || self.nodes.is_some()
            || self.movetime.is_some()
            || self.clock.is_some()
    }
}

/// One side's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// Time left.
    pub remaining: Duration,
    /// Time added after each drop or move.
    pub increment: Duration,
    /// Drops and moves until the next time control, if there is one.
    pub moves_to_go: Option<u32>,
}

impl Clock {
    /// A clock for the whole rest of the game.
    pub fn new(remaining: Duration, increment: Duration) -> Self {
        Self { remaining, increment, moves_to_go: None }
    }
}

/// Steers a search, or a run of many, from another thread. Clones steer the same one.
#[derive(Clone, Debug, Default)]
pub struct Control {
    is_stopped: Arc<AtomicBool>,
    is_pondering: Arc<AtomicBool>,
    ask_to_stop: Option<fn() -> bool>,
}

impl Control {
    /// For an ordinary search.
    pub fn new() -> Self {
        Self::default()
    }

    /// For a search that ignores its time limits until [`ponder_hit`](Self::ponder_hit).
    pub fn pondering() -> Self {
        Self { is_pondering: Arc::new(true.into()), ..Self::default() }
    }

    /// For a search that no other thread can reach. It calls this every few hundred nodes, and stops
    /// at the first `true`.
    pub fn polling(ask_to_stop: fn() -> bool) -> Self {
        Self { ask_to_stop: Some(ask_to_stop), ..Self::default() }
    }

    /// Ends the search as soon as it has a move, even if it has yet to start.
    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }

    /// The flag that [`stop`](Self::stop) sets, for a signal handler.
    pub fn stop_flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.is_stopped)
    }

    /// The expected move was played: time limits now apply, and the time spent so far counts.
    pub fn ponder_hit(&self) {
        self.is_pondering.store(false, Ordering::Relaxed);
    }

    /// Whether [`stop`](Self::stop) was called.
    pub fn is_stopped(&self) -> bool {
        if self.ask_to_stop.is_some_and(|ask| ask()) {
            self.stop();
        }
        self.is_stopped.load(Ordering::Relaxed)
    }

    /// Whether the search still waits for [`ponder_hit`](Self::ponder_hit).
    pub fn is_pondering(&self) -> bool {
        self.is_pondering.load(Ordering::Relaxed)
    }
}
