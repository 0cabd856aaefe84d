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
    /// The time taken by questions about the rules. It is known only afterwards, so it is
    /// [spent](Guest::spend) as zero, and then [charged](Guest::charge).
    Work(Duration),
    /// One of the page's, by its bytes.
    File(u64),
}

/// A cost as the time that it takes to pay off, and how much may be owed.
struct Price {
    kind: usize,
    time: Duration,
    credit: Duration,
}

impl Cost {
    /// To the address, and to all together.
    fn prices(self) -> [Option<Price>; 2] {
        let price =
            |kind, time, seconds| Some(Price { kind, time, credit: Duration::from_secs(seconds) });
        match self {
            // 50 a second, and 200 at once.
            Self::Message => [price(0, Duration::from_millis(20), 4), None],
            // One a minute, and 30 at once.
            Self::Game => [price(1, Duration::from_mins(1), 30 * 60), None],
            // A tenth of a core each and half of one in all, with five seconds in hand.
            Self::Work(time) => [price(2, 10 * time, 50), price(2, 2 * time, 20)],
            // 2 MB or 100 files a second, with half a minute in hand.
            Self::File(bytes) => [price(3, Duration::from_micros(10_000 + bytes / 2), 30), None],
        }
    }
}

struct Account {
    connections: usize,
    /// When each kind of spending will have been paid off.
    paid_off: [Instant; 4],
}

struct Accounts {
    by_address: HashMap<Option<IpAddr>, Account>,
    /// The number of accounts at which the settled ones are next thrown out.
    tidy_at: usize,
}

impl Accounts {
    /// `None` is the account of all together.
    fn account(&mut self, address: Option<IpAddr>, now: Instant) -> &mut Account {
        if self.by_address.len() >= self.tidy_at {
            self.by_address
                .retain(|_, it| it.connections > 0 || it.paid_off.iter().any(|&it| it > now));
            self.tidy_at = 2 * self.by_address.len() + 1000;
        }
        self.by_address.entry(address).or_insert(Account { connections: 0, paid_off: [now; 4] })
    }

    fn spend(&mut self, address: Option<IpAddr>, cost: Cost, now: Instant) -> Result<(), Refusal> {
        for (payer, price) in bills(address, cost) {
            if self.account(payer, now).paid_off[price.kind] >= now + price.credit {
                let is_game = matches!(cost, Cost::Game);
                return Err(if is_game { Refusal::TooManyGames } else { Refusal::TooFast });
            }
        }
        self.charge(address, cost, now);
        Ok(())
    }

    fn charge(&mut self, address: Option<IpAddr>, cost: Cost, now: Instant) {
        for (payer, price) in bills(address, cost) {
            let paid_off = &mut self.account(payer, now).paid_off[price.kind];
            *paid_off = now.max(*paid_off) + price.time;
        }
    }
}

fn bills(address: Option<IpAddr>, cost: Cost) -> impl Iterator<Item = (Option<IpAddr>, Price)> {
    [address, None]
        .into_iter()
        .zip(cost.prices())
        .filter_map(|(payer, price)| Some((payer, price?)))
}

/// The accounts of one server.
#[derive(Clone)]
pub struct Limits(Arc<Mutex<Accounts>>);

impl Limits {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(Accounts { by_address: HashMap::new(), tidy_at: 0 })))
    }

    fn accounts(&self) -> MutexGuard<'_, Accounts> {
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
        self.limits.accounts().spend(self.address, cost, Instant::now())
    }

    /// For what has been had already, whatever is owed.
    pub fn charge(&self, cost: Cost) {
        self.limits.accounts().charge(self.address, cost, Instant::now());
    }

    pub fn address(&self) -> Option<IpAddr> {
        self.address
    }

    pub fn connect(&self) -> Result<Connection, Refusal> {
        let (mut accounts, now) = (self.limits.accounts(), Instant::now());
        let is_full = |(address, most)| accounts.account(address, now).connections >= most;
        if self.payers().zip([MOST_CONNECTIONS, CONNECTIONS_EACH]).any(is_full) {
            return Err(Refusal::Crowded);
        }
        self.payers().for_each(|address| accounts.account(address, now).connections += 1);
        Ok(Connection(self.clone()))
    }

    fn payers(&self) -> impl Iterator<Item = Option<IpAddr>> {
        [None].into_iter().chain(self.address.map(Some))
    }
}

/// Counts as a connection for as long as it lives.
pub struct Connection(Guest);

impl Drop for Connection {
    fn drop(&mut self) {
        let (mut accounts, now) = (self.0.limits.accounts(), Instant::now());
        self.0.payers().for_each(|address| accounts.account(address, now).connections -= 1);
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
            (0..1000).take_while(|_| limits.accounts().spend(address, cost, now).is_ok()).count()
        };
        assert_eq!([allowed(Cost::Message, 0), allowed(Cost::Message, 1)], [200, 50]);
        assert_eq!([allowed(Cost::Game, 0), allowed(Cost::Game, 120)], [30, 2]);
        let work = Cost::Work(Duration::from_millis(100));
        assert_eq!([allowed(work, 0), allowed(work, 10)], [50, 10]);
        assert_eq!([allowed(Cost::File(1_980_000), 0), allowed(Cost::File(0), 1)], [30, 100]);
    }

    #[test]
    fn work_that_is_done_is_charged_even_past_the_credit() {
        let (limits, start) = (Limits::new(), Instant::now());
        let [first, second] = [1, 2].map(|last| Some([127, 0, 0, last].into()));
        for _ in 0..2 {
            limits.accounts().charge(first, Cost::Work(Duration::from_secs(6)), start);
        }
        let may_ask = |address, seconds| {
            let now = start + Duration::from_secs(seconds);
            limits.accounts().spend(address, Cost::Work(Duration::ZERO), now).is_ok()
        };
        assert_eq!([may_ask(second, 3), may_ask(second, 5)], [false, true]);
        assert_eq!([may_ask(first, 69), may_ask(first, 71)], [false, true]);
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
