//! The arbiter's thread, and the rooms in which a game's watchers hear of its changes.
//!
//! All that arrives during one write to disk is settled together by the next, so a slow disk makes
//! the batches larger and not the queue longer. A room holds only the latest state of its game:
//! nothing queues up for a slow watcher, who just skips some states.

use std::collections::HashMap;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use serde_json::json;
use tabiya_arbiter::{Arbiter, GameId, Now, Refusal, Rematch, Request, Settled, Store};
use tabiya_arbiter::{StoreError, Token, View};
use tokio::sync::{oneshot, watch};

const TICK: Duration = Duration::from_millis(100);

/// A game as its watchers are told it.
pub struct Room {
    /// JSON, the same for all.
    pub game: String,
    /// When its clocks were read.
    pub read: Instant,
    pub tokens: [Option<Token>; 2],
    pub rematch: Option<Rematch>,
    /// A token for each connection of a player.
    pub present: Vec<Token>,
}

impl Room {
    fn new(view: &View, present: Vec<Token>) -> Self {
        let (game, read) = (json!(view).to_string(), Instant::now());
        Self { game, read, tokens: view.tokens, rematch: view.rematch, present }
    }
}

/// The receiver keeps the room open.
pub type Entry = (watch::Sender<Room>, watch::Receiver<Room>);

enum Command {
    Enter(GameId, oneshot::Sender<Option<Entry>>),
    Settle(Request, oneshot::Sender<Result<(), Refusal>>),
}

/// The way to the arbiter. Each connection waits for one answer at a time, which bounds the queue.
#[derive(Clone)]
pub struct Hub(mpsc::Sender<Command>);

impl Hub {
    /// Reads the stored games, and starts the thread. `warn` hears what the host should know.
    pub fn start(store: Box<dyn Store>, warn: fn(&str)) -> Result<Self, StoreError> {
        let started = Instant::now();
        let arbiter = Arbiter::open(store, || now(started))?;
        if arbiter.unreadable() > 0 {
            warn(&format!(
                "{} stored games cannot be read, and are left alone",
                arbiter.unreadable()
            ));
        }
        let (sender, commands) = mpsc::channel();
        let desk = Desk { arbiter, started, rooms: HashMap::new(), warn, warned: None };
        thread::Builder::new().spawn(move || desk.work(&commands))?;
        Ok(Self(sender))
    }

    pub async fn enter(&self, id: GameId) -> Result<Entry, Refusal> {
        self.ask(|reply| Command::Enter(id, reply)).await?.ok_or(Refusal::NoGame)
    }

    /// The room has the change before this returns.
    pub async fn settle(&self, request: Request) -> Result<(), Refusal> {
        self.ask(|reply| Command::Settle(request, reply)).await?
    }

    async fn ask<T>(
        &self,
        command: impl FnOnce(oneshot::Sender<T>) -> Command,
    ) -> Result<T, Refusal> {
        let (reply, answer) = oneshot::channel();
        self.0.send(command(reply)).map_err(|_| Refusal::NotStored)?;
        answer.await.map_err(|_| Refusal::NotStored)
    }
}

fn now(started: Instant) -> Now {
    Now { steady: started.elapsed(), wall: SystemTime::now() }
}

struct Desk {
    arbiter: Arbiter,
    started: Instant,
    rooms: HashMap<GameId, watch::Sender<Room>>,
    warn: fn(&str),
    warned: Option<Instant>,
}

impl Desk {
    fn work(mut self, commands: &mpsc::Receiver<Command>) {
        let mut next_tick = Instant::now();
        loop {
            match commands.recv_timeout(next_tick.saturating_duration_since(Instant::now())) {
                Ok(first) => self.serve([first].into_iter().chain(commands.try_iter())),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            if Instant::now() >= next_tick {
                let settled = self.arbiter.tick(now(self.started));
                self.rooms.retain(|_, room| !room.is_closed());
                self.publish(&settled);
                next_tick = Instant::now() + TICK;
            }
        }
    }

    /// An answer that nobody waits for any more is dropped.
    fn serve(&mut self, commands: impl Iterator<Item = Command>) {
        let (mut requests, mut replies) = (Vec::new(), Vec::new());
        for command in commands {
            match command {
                Command::Enter(id, reply) => drop(reply.send(self.enter(id))),
                Command::Settle(request, reply) => {
                    requests.push(request);
                    replies.push(reply);
                }
            }
        }
        let settled = self.arbiter.settle(now(self.started), requests);
        self.publish(&settled);
        for (reply, answer) in replies.into_iter().zip(settled.answers) {
            drop(reply.send(answer));
        }
    }

    fn enter(&mut self, id: GameId) -> Option<Entry> {
        let view = self.arbiter.view(id, now(self.started))?;
        let open = || watch::Sender::new(Room::new(&view, Vec::new()));
        let room = self.rooms.entry(id).or_insert_with(open);
        Some((room.clone(), room.subscribe()))
    }

    fn publish(&mut self, settled: &Settled) {
        for id in &settled.changed {
            let Some(room) = self.rooms.get(id) else { continue };
            match self.arbiter.view(*id, now(self.started)) {
                Some(view) => {
                    room.send_modify(|room| {
                        *room = Room::new(&view, std::mem::take(&mut room.present));
                    });
                }
                None => drop(self.rooms.remove(id)),
            }
        }
        if let Some(error) = &settled.failure
            && self.warned.is_none_or(|then| then.elapsed() > Duration::from_mins(1))
        {
            (self.warn)(&format!("games cannot be stored, so moves are refused: {error}"));
            self.warned = Some(Instant::now());
        }
    }
}
