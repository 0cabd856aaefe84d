//! How long a program may think, and the clock that holds it to that.

use std::fmt::{self, Write};
use std::str::FromStr;
use std::time::Duration;

use shakmaty::{ByColor, Color};

/// A year. It keeps every sum of times far from overflow.
pub const LONGEST_TIME: Duration = Duration::from_hours(365 * 24);

/// Reads a time in seconds, such as `0.05`.
pub fn parse_seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.parse().ok()?).ok().filter(|&time| time <= LONGEST_TIME)
}

/// A budget for the game, or for every so many moves, with an increment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    pub(super) moves: Option<u32>,
    pub(super) budget: Duration,
    pub(super) increment: Duration,
}

impl FromStr for TimeControl {
    type Err = ();

    /// Reads `[MOVES/][MINUTES:]SECONDS[+INCREMENT]`.
    fn from_str(text: &str) -> Result<Self, ()> {
        let (moves, text) = text.split_once('/').map_or((None, text), |(n, rest)| (Some(n), rest));
        let (text, increment) = text.split_once('+').unwrap_or((text, "0"));
        let (minutes, seconds) = text.split_once(':').unwrap_or(("0", text));
        let time = |text| parse_seconds(text).ok_or(());
        let control = Self {
            moves: moves.map(str::parse).transpose().map_err(drop)?.filter(|&moves| moves > 0),
            budget: time(minutes)? * 60 + time(seconds)?,
            increment: time(increment)?,
        };
        if control.budget.is_zero() { Err(()) } else { Ok(control) }
    }
}

impl fmt::Display for TimeControl {
    /// As PGN's `TimeControl` tag has it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(moves) = self.moves {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}", self.budget.as_secs_f64())?;
        if !self.increment.is_zero() {
            write!(f, "+{}", self.increment.as_secs_f64())?;
        }
        Ok(())
    }
}

/// What bounds a search in time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Time {
    #[default]
    Unlimited,
    PerMove(Duration),
    Clock(TimeControl),
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unlimited => f.write_str("-"),
            Self::PerMove(time) => write!(f, "{}/move", time.as_secs_f64()),
            Self::Clock(control) => control.fmt(f),
        }
    }
}

/// What bounds each search. The first limit to be reached ends it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub time: Time,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
}

impl Limits {
    /// Whether anything would end a search.
    pub fn is_set(&self) -> bool {
        *self != Self::default()
    }
}

/// One side's clock during a game.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    control: TimeControl,
    pub remaining: Duration,
    moves_to_go: Option<u32>,
}

impl Clock {
    /// A full clock, if these limits call for one.
    pub(super) fn start(limits: &Limits) -> Option<Self> {
        let Time::Clock(control) = limits.time else { return None };
        Some(Self { control, remaining: control.budget, moves_to_go: control.moves })
    }

    pub(super) fn charge(&mut self, elapsed: Duration) {
        self.remaining = self.remaining.saturating_sub(elapsed) + self.control.increment;
        self.moves_to_go = self.moves_to_go.map(|moves| moves - 1);
        if self.moves_to_go == Some(0) {
            self.remaining += self.control.budget;
            self.moves_to_go = self.control.moves;
        }
    }
}

/// What one search is given.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    pub limits: Limits,
    pub clocks: ByColor<Option<Clock>>,
    pub mover: Color,
}

impl Allowance {
    /// The mover's clock, if it runs during this search.
    pub(super) fn running_clock(&self) -> Option<Clock> {
        self.clocks[self.mover].filter(|_| matches!(self.limits.time, Time::Clock(_)))
    }

    /// The time after which the search is late, if there is one.
    pub(super) fn time(&self, margin: Option<Duration>) -> Option<Duration> {
        // Engines take `movetime` as the time to stop at, so they all answer a little after it.
        const PER_MOVE_MARGIN: Duration = Duration::from_secs(1);
        match self.limits.time {
            Time::PerMove(time) => Some(time + margin.unwrap_or(PER_MOVE_MARGIN)),
            _ => Some(self.running_clock()?.remaining + margin.unwrap_or_default()),
        }
    }
}

impl fmt::Display for Allowance {
    /// The arguments of UCI's `go`, each after a space.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(own) = self.running_clock() {
            write_clocks(f, self.clocks.map(|clock| clock.unwrap_or(own)))?;
            own.moves_to_go.map_or(Ok(()), |moves| write!(f, " movestogo {moves}"))?;
        }
        if let Time::PerMove(time) = self.limits.time {
            write!(f, " movetime {}", milliseconds(time))?;
        }
        self.limits.nodes.map_or(Ok(()), |nodes| write!(f, " nodes {nodes}"))?;
        self.limits.depth.map_or(Ok(()), |depth| write!(f, " depth {depth}"))
    }
}

fn write_clocks(out: &mut impl Write, clocks: ByColor<Clock>) -> fmt::Result {
    for (color, clock) in clocks.zip_color() {
        write!(out, " {}time {}", color.char(), milliseconds(clock.remaining))?;
        if !clock.control.increment.is_zero() {
            write!(out, " {}inc {}", color.char(), clock.control.increment.as_millis())?;
        }
    }
    Ok(())
}

/// Never zero, which many engines read as no limit at all.
fn milliseconds(time: Duration) -> u128 {
    time.as_millis().max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_controls_read_as_in_cutechess() {
        for (text, tag) in [("10+0.1", "10+0.1"), ("40/1:30", "40/90"), ("0/2:00+1", "120+1")] {
            assert_eq!(text.parse::<TimeControl>().unwrap().to_string(), tag);
        }
        for bad in ["", "0", "5/0", "-1", "1+", "nan", "1e99", "1+-1", "a/1"] {
            assert!(bad.parse::<TimeControl>().is_err(), "{bad}");
        }
    }

    #[test]
    fn a_clock_gains_its_increment_and_each_new_period() {
        let limits = Limits { time: Time::Clock("2/10+1".parse().unwrap()), ..Limits::default() };
        let mut clocks = ByColor::new_with(|_| Clock::start(&limits));
        let mut go_after = |seconds| {
            clocks.white.as_mut().unwrap().charge(Duration::from_secs(seconds));
            Allowance { limits, clocks, mover: Color::White }.to_string()
        };
        assert_eq!(go_after(3), " wtime 8000 winc 1000 btime 10000 binc 1000 movestogo 1");
        assert_eq!(go_after(4), " wtime 15000 winc 1000 btime 10000 binc 1000 movestogo 2");
    }
}
