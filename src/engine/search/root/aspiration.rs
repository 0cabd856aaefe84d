//! Aspiration windows: a narrow window around the expected value is much cheaper than a wide one,
//! and is widened as often as it misses.

use crate::eval::value::{INFINITY, is_proven};
use crate::search::node::Window;
use crate::search::tunables as tuned;

pub(super) struct Aspiration {
    pub window: Window,
    /// Values at or below this are of no interest.
    floor: i32,
    delta: i32,
}

impl Aspiration {
    pub(super) fn around(expected: i32, floor: i32, depth: i32) -> Self {
        // At low depths values swing too much for a narrow window to pay.
        let delta = if depth < tuned::aspiration_depth() || is_proven(expected) {
            2 * INFINITY
        } else {
            tuned::aspiration_window() + expected * expected / tuned::aspiration_value_divisor()
        };
        let (alpha, beta) = ((expected - delta).max(floor), (expected + delta).min(INFINITY));
        Self { window: Window { alpha, beta }, floor, delta }
    }

    /// After a search has given this value, outside the window.
    pub(super) fn widen(&mut self, value: i32) {
        let Window { alpha, beta } = self.window;
        self.window = if value <= alpha {
            let beta = i32::midpoint(alpha, beta).max(alpha + 1);
            Window { alpha: (value - self.delta).max(self.floor), beta }
        } else {
            Window { alpha, beta: (value + self.delta).min(INFINITY) }
        };
        self.delta += self.delta * tuned::aspiration_growth_percent() / 100;
        self.delta = self.delta.min(2 * INFINITY);
    }
}
