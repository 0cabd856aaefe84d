//! A game's two clocks, in milliseconds. Each starts after its side's first move.
//!
//! The page says how long its player thought, and the rest of the turn was lag. Lag is free as far
//! as an allowance goes, which is also all that a lie can gain.

use serde::{Deserialize, Serialize};
use shakmaty::Color;

/// The allowance starts full, and a part of it comes back with each move.
const MOST_LAG: u64 = 1000;
const LAG_REGAINED: u64 = 200;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimeControl {
    initial: u64,
    increment: u64,
}

impl TimeControl {
    pub fn is_sensible(self) -> bool {
        (1000..=3 * 3_600_000).contains(&self.initial) && self.increment <= 180_000
    }
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clocks {
    pub control: TimeControl,
    /// The mover's time after each ply that was played.
    pub history: Vec<u64>,
    /// White's and Black's time before this turn, if they have moved.
    banked: [Option<u64>; 2],
    allowance: [u64; 2],
    /// When this turn began.
    since: u64,
}

/// White comes first in every pair.
pub fn place(color: Color) -> usize {
    color.fold_wb(0, 1)
}

impl Clocks {
    pub fn new(control: TimeControl) -> Self {
        Self { control, history: Vec::new(), banked: [None; 2], allowance: [MOST_LAG; 2], since: 0 }
    }

    pub fn has_started(&self, color: Color) -> bool {
        self.banked[place(color)].is_some()
    }

    /// A side's time, with this turn's taken off if it is `running`.
    pub fn left(&self, color: Color, running: Option<Color>, now: u64) -> u64 {
        let spent = if running == Some(color) { now.saturating_sub(self.since) } else { 0 };
        self.banked[place(color)].map_or(self.control.initial, |time| time.saturating_sub(spent))
    }

    fn forgiven_lag(&self, mover: Color, now: u64, thought: u64) -> u64 {
        now.saturating_sub(self.since).saturating_sub(thought).min(self.allowance[place(mover)])
    }

    /// Whether a move that came now, after so much thought, would be too late.
    pub fn is_late(&self, mover: Color, now: u64, thought: u64) -> bool {
        self.left(mover, Some(mover), now - self.forgiven_lag(mover, now, thought)) == 0
    }

    pub fn press(&mut self, mover: Color, now: u64, thought: u64) {
        let mut left = self.control.initial;
        if self.has_started(mover) {
            let lag = self.forgiven_lag(mover, now, thought);
            left = self.left(mover, Some(mover), now - lag) + self.control.increment;
            let allowance = &mut self.allowance[place(mover)];
            *allowance = (*allowance - lag + LAG_REGAINED).min(MOST_LAG);
        }
        self.banked[place(mover)] = Some(left);
        self.history.push(left);
        self.since = now;
    }

    pub fn stop(&mut self, running: Color, now: u64) {
        self.banked[place(running)] = Some(self.left(running, Some(running), now));
    }

    /// Goes back to just after the plies that these sides made.
    pub fn rewind(&mut self, movers: &[Color], now: u64) {
        self.history.truncate(movers.len());
        self.banked = [None; 2];
        for (&mover, &left) in movers.iter().zip(&self.history) {
            self.banked[place(mover)] = Some(left);
        }
        self.since = now;
    }
}
