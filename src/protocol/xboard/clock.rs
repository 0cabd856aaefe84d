//! XBoard's time controls.

use std::time::Duration;

use tabiya_engine::{Clock, Limits};
use tabiya_rules::Game;

/// What `level` or `st` asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeControl {
    /// `base` is given again after each period of so many moves.
    Level {
        period: Option<u32>,
        base: Duration,
        increment: Duration,
    },
    PerMove(Duration),
}

impl TimeControl {
    /// Reads `40 5 0` or `0 2:30 1.5`: moves, minutes with optional seconds, and seconds a move.
    pub fn parse_level(text: &str) -> Option<Self> {
        let [period, base, increment] = text.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        // The protocol reserves whatever follows the time.
        let base = base.split(|c: char| !c.is_ascii_digit() && !":.".contains(c)).next()?;
        let (minutes, rest) = base.split_once(':').unwrap_or((base, "0"));
        Some(Self::Level {
            period: Some(period.parse().ok()?).filter(|&moves| moves > 0),
            base: seconds(minutes)? * 60 + seconds(rest)?,
            increment: seconds(increment)?,
        })
    }
}

/// Reads a number of seconds. The bound keeps later sums from overflowing.
pub fn seconds(text: &str) -> Option<Duration> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds < 1e9)?;
    Duration::try_from_secs_f64(seconds).ok()
}

/// The engine's clock. `time` corrects it, but a person at a terminal sends none.
pub struct Timekeeper {
    control: TimeControl,
    /// The length of the game when the control was set, from which periods count.
    first_ply: usize,
    pub remaining: Duration,
    pub depth: Option<u32>,
}

impl Timekeeper {
    /// XBoard's own default: 40 moves in 5 minutes.
    pub fn new() -> Self {
        let base = Duration::from_mins(5);
        let control = TimeControl::Level { period: Some(40), base, increment: Duration::ZERO };
        Self { control, first_ply: 0, remaining: base, depth: None }
    }

    pub fn set(&mut self, control: TimeControl, ply: usize) {
        let (TimeControl::Level { base: time, .. } | TimeControl::PerMove(time)) = control;
        *self = Self { control, first_ply: ply, remaining: time, ..*self };
    }

    pub fn new_game(&mut self) {
        self.set(self.control, 0);
        self.depth = None;
    }

    /// For the next move of the game.
    pub fn limits(&self, game: &Game, overhead: Duration) -> Limits {
        let limits = Limits { depth: self.depth, ..Limits::default() };
        match self.control {
            // Unlike UCI's `movetime`, this is a time to have answered by.
            TimeControl::PerMove(time) => {
                Limits { movetime: Some(time.saturating_sub(overhead)), ..limits }
            }
            TimeControl::Level { increment, .. } => {
                let mut clock = Clock::new(self.remaining, increment);
                clock.moves_to_go = self.moves_to_go(game);
                Limits { clock: Some(clock), ..limits }
            }
        }
    }

    /// Charges for the next move of the game.
    pub fn charge(&mut self, game: &Game, spent: Duration) {
        if let TimeControl::Level { base, increment, .. } = self.control {
            let refill = if self.moves_to_go(game) == Some(1) { base } else { Duration::ZERO };
            self.remaining =
                self.remaining.saturating_sub(spent).saturating_add(increment + refill);
        }
    }

    fn moves_to_go(&self, game: &Game) -> Option<u32> {
        let TimeControl::Level { period, .. } = self.control else { return None };
        // A side may drop several times running, so plies do not tell how many turns it has had.
        let own =
            game.plies().skip(self.first_ply).filter(|it| it.0.turn() == game.position().turn());
        period.map(|period| period - own.count() as u32 % period)
    }
}

#[cfg(test)]
mod tests {
    use tabiya_rules::notation::rule_file;

    use super::*;

    fn after(plies: usize, order: &str) -> Game {
        let rules = rule_file::parse(format!("name = 'x'\nbase = 'equinox'\norder = '{order}'"));
        let mut game = Game::new(rules.unwrap());
        (0..plies).for_each(|_| game.play(game.position().legal_moves()[0]).unwrap());
        game
    }

    #[test]
    fn levels_are_read_in_every_form() {
        let level = |period, base_s, increment_ms| TimeControl::Level {
            period,
            base: Duration::from_secs(base_s),
            increment: Duration::from_millis(increment_ms),
        };
        assert_eq!(TimeControl::parse_level("40 5 0"), Some(level(Some(40), 300, 0)));
        assert_eq!(TimeControl::parse_level("0 2:30 1.5"), Some(level(None, 150, 1500)));
        assert_eq!(TimeControl::parse_level("40 25+5 0"), Some(level(Some(40), 1500, 0)));
        for bad in ["", "40 5", "x 5 0", "0 5 -1", "0 5 NaN", "0 99999999999999999999 0"] {
            assert_eq!(TimeControl::parse_level(bad), None, "{bad}");
        }
    }

    #[test]
    fn a_time_for_each_move_leaves_room_for_the_overhead() {
        let [time, overhead, left] = [200, 30, 170].map(Duration::from_millis);
        let mut keeper = Timekeeper::new();
        keeper.set(TimeControl::PerMove(time), 0);
        assert_eq!(keeper.limits(&after(0, "WB"), overhead).movetime, Some(left));
    }

    #[test]
    fn the_clock_is_refilled_after_each_period() {
        let mut keeper = Timekeeper::new();
        keeper.set(TimeControl::parse_level("2 1 0").unwrap(), 0);
        for (order, plies) in [("WB", [1, 3, 5]), ("WBBB", [1, 2, 3])] {
            let to_go = plies.map(|ply| keeper.moves_to_go(&after(ply, order)));
            assert_eq!(to_go, [Some(2), Some(1), Some(2)]);
        }
        keeper.charge(&after(1, "WB"), Duration::from_secs(20));
        assert_eq!(keeper.remaining.as_secs(), 40);
        keeper.charge(&after(3, "WB"), Duration::from_secs(30));
        assert_eq!(keeper.remaining.as_secs(), 70);
    }
}
