//! The arbiter of games between two devices: seats, moves, offers, clocks and their database.
//!
//! It knows no transport, starts no thread and reads no clock. [`Arbiter::settle`] is given the
//! time and a batch of requests, and answers only once all that they changed is on disk.

#![warn(missing_docs)]

mod clocks;
mod request;
mod store;
mod table;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::time::{Duration, SystemTime};

pub use request::{Action, GameId, Invitation, Refusal, Token};
pub use store::{Database, Store, StoreError};
pub use table::{Rematch, Table, View};

/// Invitations and finished games count too, until they expire.
pub const MOST_GAMES: usize = 10_000;
/// Past this, an owner's new game takes the place of his oldest finished one.
pub const GAMES_EACH: usize = 500;

/// While a clock runs the time is stored this often, which is the most that a crash gives back.
const HEARTBEAT_MS: u64 = 1000;

/// The time, as the caller has read it.
#[derive(Clone, Copy)]
pub struct Now {
    /// From any fixed moment in the life of the process.
    pub steady: Duration,
    /// Only the expiry of games goes by this.
    pub wall: SystemTime,
}

/// The time, as games are told it.
#[derive(Clone, Copy)]
struct Moment {
    /// Milliseconds of service over the database's whole life. It stands still while the server is
    /// down or cannot write, and so do the clocks.
    served: u64,
    /// Seconds since 1970.
    date: u64,
}

/// Something to be done.
pub enum Request {
    /// Adds a game that [`Table::new`] has made.
    Open(GameId, Box<Table>),
    /// A player's action, or a visitor's taking a seat.
    Act(GameId, Token, Action),
}

/// What came of a batch.
pub struct Settled {
    /// One for each request.
    pub answers: Vec<Result<(), Refusal>>,
    /// The games whose watchers should look again.
    pub changed: Vec<GameId>,
    /// Why nothing was done, if the store failed.
    pub failure: Option<StoreError>,
}

/// All shared games.
pub struct Arbiter {
    store: Box<dyn Store>,
    tables: HashMap<GameId, Table>,
    unreadable: usize,
    /// The time of service as last stored, and the steady time to which it corresponds.
    recorded: (u64, Duration),
}

/// The games that a batch has touched, as they were before it.
type Undo = HashMap<GameId, Option<Table>>;

impl Arbiter {
    /// Takes up the stored games. Their clocks go on from where they stood, once `now` is read.
    pub fn open(mut store: Box<dyn Store>, now: impl FnOnce() -> Now) -> Result<Self, StoreError> {
        let (served, records) = store.load()?;
        let restored = |(id, bytes): &(GameId, Vec<u8>)| Some((*id, Table::restore(bytes)?));
        let tables: HashMap<_, _> = records.iter().filter_map(restored).collect();
        let unreadable = records.len() - tables.len();
        Ok(Self { store, tables, unreadable, recorded: (served, now().steady) })
    }

    /// How many stored games could not be read. They stay in the store.
    pub fn unreadable(&self) -> usize {
        self.unreadable
    }

    /// A game as it stands.
    pub fn view(&self, id: GameId, now: Now) -> Option<View<'_>> {
        Some(self.tables.get(&id)?.view(self.moment(now)))
    }

    /// Carries out the requests in order, and stores them with one write. If that fails, all are
    /// refused and nothing has changed.
    pub fn settle(&mut self, now: Now, requests: impl IntoIterator<Item = Request>) -> Settled {
        let (moment, mut undo) = (self.moment(now), Undo::new());
        let answers = requests.into_iter().map(|it| self.carry_out(it, moment, &mut undo));
        let answers = answers.collect();
        self.commit(now, undo, answers)
    }

    /// Lets flags fall and games expire. Call it several times a second.
    pub fn tick(&mut self, now: Now) -> Settled {
        let (moment, mut undo) = (self.moment(now), Undo::new());
        self.tables.retain(|&id, table| {
            let (has_expired, is_late) = (table.has_expired(moment), table.is_late(moment));
            if has_expired || is_late {
                undo.insert(id, Some(table.clone()));
            }
            if is_late {
                table.flag(moment);
            }
            !has_expired
        });
        let is_due = moment.served >= self.recorded.0 + HEARTBEAT_MS;
        if !(is_due && self.tables.values().any(Table::is_ticking)) {
            return self.commit(now, undo, Vec::new());
        }
        let mut settled = self.write(now, undo, Vec::new());
        if settled.failure.is_some() {
            let ticking = self.tables.iter().filter(|(_, table)| table.is_ticking());
            settled.changed.extend(ticking.map(|(&id, _)| id));
        }
        settled
    }

    fn moment(&self, now: Now) -> Moment {
        let (served, then) = self.recorded;
        let date = now.wall.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs();
        // Each end is rounded by itself, so that a thousand writes a second lose no time.
        Moment {
            served: served + now.steady.as_millis().saturating_sub(then.as_millis()) as u64,
            date,
        }
    }

    fn carry_out(&mut self, request: Request, now: Moment, undo: &mut Undo) -> Result<(), Refusal> {
        let has_room = self.tables.len() < MOST_GAMES;
        let (id, mut opened) = match request {
            Request::Open(..) if !has_room => return Err(Refusal::Full),
            Request::Open(id, table) if self.make_room(&table, id, undo) => (id, *table),
            Request::Open(..) => return Err(Refusal::ShareUsed),
            Request::Act(id, token, action) => {
                let table = self.tables.get_mut(&id).ok_or(Refusal::NoGame)?;
                let before = table.clone();
                let answer = table.act(token, action, now, has_room);
                if table.record() != before.record() {
                    undo.entry(id).or_insert(Some(before));
                }
                let Some(rematch) = answer? else { return Ok(()) };
                // The game before it must stay to point the way, and can go next time.
                self.make_room(&rematch.1, id, undo);
                rematch
            }
        };
        opened.touch(now);
        undo.entry(id).or_insert(self.tables.insert(id, opened));
        Ok(())
    }

    /// Whether the game fits in its owner's share, if need be in place of another than `spared`.
    fn make_room(&mut self, new: &Table, spared: GameId, undo: &mut Undo) -> bool {
        let own = || self.tables.iter().filter(|(_, table)| table.owner == new.owner);
        if new.owner.is_none() || own().count() < GAMES_EACH {
            return true;
        }
        let finished = own().filter_map(|(&id, table)| Some((id, table.finished()?)));
        let oldest = finished.filter(|&(id, _)| id != spared).min_by_key(|&(_, date)| date);
        oldest.map(|(id, _)| undo.entry(id).or_insert(self.tables.remove(&id))).is_some()
    }

    fn commit(&mut self, now: Now, undo: Undo, answers: Vec<Result<(), Refusal>>) -> Settled {
        if undo.is_empty() {
            return Settled { answers, changed: Vec::new(), failure: None };
        }
        self.write(now, undo, answers)
    }

    fn write(&mut self, now: Now, undo: Undo, mut answers: Vec<Result<(), Refusal>>) -> Settled {
        let changed: Vec<GameId> = undo.keys().copied().collect();
        let record = |id: &GameId| (*id, self.tables.get(id).map(Table::to_bytes));
        let records: Vec<_> = changed.iter().map(record).collect();
        let served = self.moment(now).served;
        let failure = self.store.write(served, &records).err();
        self.recorded = (if failure.is_some() { self.recorded.0 } else { served }, now.steady);
        if failure.is_some() {
            for (id, before) in undo {
                self.tables.remove(&id);
                self.tables.extend(before.map(|table| (id, table)));
            }
            answers.fill_with(|| Err(Refusal::NotStored));
        }
        Settled { answers, changed, failure }
    }
}
