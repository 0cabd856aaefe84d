//! How much one address may ask of the server, and all of them together.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::site::Refusal;

pub const MOST_CONNECTIONS: usize = 10_000;
const CONNECTIONS_EACH: usize = 200;

/// What is rationed.
#[derive(Clone, Copy)]
pub enum Cost {
    /// On a socket, or a request to the API.
    Message,
    Game,
    /// The time taken by questions about the rules. Since it is known only afterwards, it is asked
    /// for as zero, and then charged.
    Work(Duration),
}

/// One kind of spending, as the moment by which it will have been paid off.
#[derive(Clone, Copy)]
struct Debt(Instant);

impl Debt {
    /// Refuses while more than `credit` is owed.
    fn add(&mut self, price: Duration, credit: Duration, now: Instant) -> bool {
        let is_allowed = self.0 < now + credit;
        if is_allowed {
            self.0 = self.0.max(now) + price;
        }
        is_allowed
    }
}

struct Account {
    connections: usize,
    /// For messages, games and work.
    debts: [Debt; 3],
}

struct Ledger {
    accounts: HashMap<Option<IpAddr>, Account>,
    /// The number of accounts at which the settled ones are next thrown out.
    tidy_at: usize,
}

impl Ledger {
    /// `None` is the account of all together.
    fn account(&mut self, address: Option<IpAddr>, now: Instant) -> &mut Account {
        if self.accounts.len() >= self.tidy_at {
            self.accounts
                .retain(|_, it| it.connections > 0 || it.debts.iter().any(|it| it.0 > now));
            self.tidy_at = 2 * self.accounts.len() + 1000;
        }
        self.accounts.entry(address).or_insert(Account { connections: 0, debts: [Debt(now); 3] })
    }

    fn spend(&mut self, address: Option<IpAddr>, cost: Cost, now: Instant) -> Result<(), Refusal> {
        let mut add = |address, kind: usize, price, seconds| {
            self.account(address, now).debts[kind].add(price, Duration::from_secs(seconds), now)
        };
        match cost {
            // 50 a second, and 200 at once.
            Cost::Message if !add(address, 0, Duration::from_millis(20), 4) => {
                Err(Refusal::TooFast)
            }
            // One a minute, and 30 at once.
            Cost::Game if !add(address, 1, Duration::from_mins(1), 30 * 60) => {
                Err(Refusal::TooManyGames)
            }
            // A tenth of a core each and half of one in all, with five seconds in hand.
            Cost::Work(time) if !(add(address, 2, 10 * time, 50) && add(None, 2, 2 * time, 20)) => {
                Err(Refusal::TooFast)
            }
            _ => Ok(()),
        }
    }
}

/// The accounts of one server.
#[derive(Clone)]
pub struct Limits(Arc<Mutex<Ledger>>);

impl Limits {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(Ledger { accounts: HashMap::new(), tidy_at: 0 })))
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A household has a whole /64 of IPv6, so that counts as one address.
    pub fn guest(&self, address: IpAddr) -> Guest {
        let address = match address.to_canonical() {
            IpAddr::V6(it) => Ipv6Addr::from_bits(it.to_bits() >> 64 << 64).into(),
            four @ IpAddr::V4(_) => four,
        };
        Guest { limits: self.clone(), address: Some(address) }
    }

    /// A proxy speaks for many, so only the limit on all connections binds it.
    pub fn proxy(&self) -> Guest {
        Guest { limits: self.clone(), address: None }
    }
}

/// Whoever a request comes from.
#[derive(Clone)]
pub struct Guest {
    limits: Limits,
    address: Option<IpAddr>,
}

impl Guest {
    pub fn spend(&self, cost: Cost) -> Result<(), Refusal> {
        self.limits.ledger().spend(self.address, cost, Instant::now())
    }

    pub fn connect(&self) -> Result<Connection, Refusal> {
        let (mut ledger, now) = (self.limits.ledger(), Instant::now());
        let is_full = |(address, most)| ledger.account(address, now).connections >= most;
        if self.accounts().zip([MOST_CONNECTIONS, CONNECTIONS_EACH]).any(is_full) {
            return Err(Refusal::Crowded);
        }
        self.accounts().for_each(|address| ledger.account(address, now).connections += 1);
        Ok(Connection(self.clone()))
    }

    fn accounts(&self) -> impl Iterator<Item = Option<IpAddr>> {
        [None].into_iter().chain(self.address.map(Some))
    }
}

/// Counts as a connection for as long as it lives.
pub struct Connection(Guest);

impl Drop for Connection {
    fn drop(&mut self) {
        let (mut ledger, now) = (self.0.limits.ledger(), Instant::now());
        self.0.accounts().for_each(|address| ledger.account(address, now).connections -= 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_ration_runs_out_and_comes_back() {
        let (limits, start) = (Limits::new(), Instant::now());
        let allowed = |cost, seconds| {
            let (now, address) =
                (start + Duration::from_secs(seconds), Some([127, 0, 0, 1].into()));
            (0..1000).take_while(|_| limits.ledger().spend(address, cost, now).is_ok()).count()
        };
        assert_eq!([allowed(Cost::Message, 0), allowed(Cost::Message, 1)], [200, 50]);
        assert_eq!([allowed(Cost::Game, 0), allowed(Cost::Game, 120)], [30, 2]);
        let work = Cost::Work(Duration::from_millis(100));
        assert_eq!([allowed(work, 0), allowed(work, 10)], [50, 10]);
    }

    #[test]
    fn connections_are_counted_for_each_network_and_in_all() {
        let limits = Limits::new();
        let guest = |address: &str| limits.guest(address.parse().unwrap());
        let all = |guest: Guest| std::iter::from_fn(|| guest.connect().ok()).collect::<Vec<_>>();
        let first = all(guest("2001:db8::1"));
        assert_eq!([first.len(), all(guest("2001:db8::2")).len()], [CONNECTIONS_EACH, 0]);
        assert_eq!(all(limits.proxy()).len(), MOST_CONNECTIONS - CONNECTIONS_EACH);
        drop(first);
        assert_eq!(all(guest("2001:db8::2")).len(), CONNECTIONS_EACH);
    }
}
