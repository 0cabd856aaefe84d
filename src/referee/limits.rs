//! How long a program may think, and the clock that holds it to that.

use std::fmt;
use std::time::Duration;

use shakmaty::{ByColor, Color};
use tabiya_engine::{Clock, Limits};

/// A year. It keeps every sum of times far from overflow.
pub const LONGEST_TIME: Duration = Duration::from_hours(365 * 24);

/// Reads a time in seconds, such as `0.05`.
pub fn parse_seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.parse().ok()?).ok().filter(|&time| time <= LONGEST_TIME)
}

/// Reads `[MOVES/][MINUTES:]SECONDS[+INCREMENT]` as a clock before its first move.
pub fn parse_time_control(text: &str) -> Option<Clock> {
    let (moves, text) = text.split_once('/').unwrap_or(("0", text));
    let (text, increment) = text.split_once('+').unwrap_or((text, "0"));
    let (minutes, seconds) = text.split_once(':').unwrap_or(("0", text));
    let clock = Clock {
        moves_to_go: Some(moves.parse().ok()?).filter(|&moves| moves > 0),
        remaining: parse_seconds(minutes)? * 60 + parse_seconds(seconds)?,
        increment: parse_seconds(increment)?,
    };
    (!clock.remaining.is_zero()).then_some(clock)
}

/// As PGN's `TimeControl` tag has it.
pub(crate) fn time_control(limits: &Limits) -> String {
    let Some(Clock { remaining, increment, moves_to_go }) = limits.clock else {
        return limits.movetime.map_or("-".to_owned(), |it| format!("{}/move", it.as_secs_f64()));
    };
    let moves = moves_to_go.map(|moves| format!("{moves}/")).unwrap_or_default();
    let increment = (!increment.is_zero()).then(|| format!("+{}", increment.as_secs_f64()));
    format!("{moves}{}{}", remaining.as_secs_f64(), increment.unwrap_or_default())
}

/// What one search is given.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance<'a> {
    /// Their clock is as it was before the first move.
    pub limits: &'a Limits,
    pub clocks: ByColor<Option<Clock>>,
    pub mover: Color,
}

impl Allowance<'_> {
    /// The mover's clock, if it runs during this search.
    pub fn running_clock(&self) -> Option<Clock> {
        self.limits.clock.and(self.clocks[self.mover])
    }

    pub fn clocks_after(&self, elapsed: Duration) -> ByColor<Option<Clock>> {
        let mut clocks = self.clocks;
        if let Some((clock, full)) = clocks[self.mover].as_mut().zip(self.limits.clock) {
            clock.remaining = clock.remaining.saturating_sub(elapsed) + clock.increment;
            clock.moves_to_go = clock.moves_to_go.map(|moves| moves - 1);
            if clock.moves_to_go == Some(0) {
                *clock = Clock { remaining: clock.remaining + full.remaining, ..full };
            }
        }
        clocks
    }

    /// The time after which the search is late, if there is one.
    pub fn time(&self, margin: Option<Duration>) -> Option<Duration> {
        // Engines take `movetime` as the time to stop at, so they all answer a little after it.
        const PER_MOVE_MARGIN: Duration = Duration::from_secs(1);
        match self.limits.movetime {
            Some(time) => Some(time + margin.unwrap_or(PER_MOVE_MARGIN)),
            None => Some(self.running_clock()?.remaining + margin.unwrap_or_default()),
        }
    }
}

impl fmt::Display for Allowance<'_> {
    /// The arguments of UCI's `go`, each after a space.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(own) = self.running_clock() {
            for (color, clock) in self.clocks.map(|clock| clock.unwrap_or(own)).zip_color() {
                write!(f, " {}time {}", color.char(), milliseconds(clock.remaining))?;
                if !clock.increment.is_zero() {
                    write!(f, " {}inc {}", color.char(), clock.increment.as_millis())?;
                }
            }
            own.moves_to_go.map_or(Ok(()), |moves| write!(f, " movestogo {moves}"))?;
        }
        self.limits.movetime.map_or(Ok(()), |it| write!(f, " movetime {}", milliseconds(it)))?;
        self.limits.nodes.map_or(Ok(()), |nodes| write!(f, " nodes {nodes}"))?;
        self.limits.depth.map_or(Ok(()), |depth| write!(f, " depth {depth}"))
    }
}

/// Never zero, which many engines read as no limit at all.
fn milliseconds(time: Duration) -> u128 {
    time.as_millis().max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_a_clock(text: &str) -> Limits {
        Limits { clock: parse_time_control(text), ..Limits::default() }
    }

    #[test]
    fn time_controls_read_as_in_cutechess() {
        for (text, tag) in [("10+0.1", "10+0.1"), ("40/1:30", "40/90"), ("0/2:00+1", "120+1")] {
            assert_eq!(time_control(&on_a_clock(text)), tag);
        }
        for bad in ["", "0", "5/0", "-1", "1+", "nan", "1e99", "1+-1", "a/1"] {
            assert_eq!(parse_time_control(bad), None, "{bad}");
        }
    }

    #[test]
    fn a_clock_gains_its_increment_and_each_new_period() {
        let limits = &on_a_clock("2/10+1");
        let clocks = ByColor::new_with(|_| limits.clock);
        let mut allowance = Allowance { limits, clocks, mover: Color::White };
        let mut go_after = |seconds| {
            allowance.clocks = allowance.clocks_after(Duration::from_secs(seconds));
            allowance.to_string()
        };
        assert_eq!(go_after(3), " wtime 8000 winc 1000 btime 10000 binc 1000 movestogo 1");
        assert_eq!(go_after(4), " wtime 15000 winc 1000 btime 10000 binc 1000 movestogo 2");
    }
}
