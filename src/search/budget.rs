//! How much of the clock one search may use.

use std::time::Duration;

use super::{Clock, Limits, tunables as tuned};
use crate::rules::Position;

/// No search takes more than this share of the time left.
const MOST_OF_THE_CLOCK: f64 = 0.7;
const SHARE_OF_THE_INCREMENT: f64 = 0.8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Budget {
    /// No iteration starts after this, scaled by how settled the search looks.
    soft: Option<Duration>,
    /// The search is cut off here.
    pub hard: Option<Duration>,
}

/// What the last iterations say about the need to think on.
#[derive(Clone, Copy)]
pub(super) struct Doubt {
    /// The share of the nodes that went into the best move.
    pub best_move_effort: f64,
    /// For how many iterations the best move has stood.
    pub stable_iterations: u32,
    /// How far the value is below its recent average.
    pub value_lost: i32,
}

impl Budget {
    pub(super) fn new(limits: &Limits, position: &Position, overhead: Duration) -> Self {
        let planned = limits.clock.map(|clock| plan(clock, position, overhead));
        let hard = [limits.movetime, planned.map(|(_, hard)| hard)].into_iter().flatten().min();
        Self { soft: planned.map(|(soft, _)| soft), hard }
    }

    pub(super) fn is_spent(self, elapsed: Duration, doubt: Doubt) -> bool {
        let for_effort = (1.55 - doubt.best_move_effort) * 1.35;
        let for_stability = 1.25 - 0.06 * f64::from(doubt.stable_iterations.min(7));
        let for_value = (1.0 + f64::from(doubt.value_lost) / 150.0).clamp(0.9, 1.5);
        self.soft
            .is_some_and(|soft| elapsed >= soft.mul_f64(for_effort * for_stability * for_value))
    }
}

/// Shares the time among the mover's remaining drops and a game's worth of moves after them.
fn plan(clock: Clock, position: &Position, overhead: Duration) -> (Duration, Duration) {
    const A_YEAR: Duration = Duration::from_hours(365 * 24);
    let available = clock.remaining.min(A_YEAR).saturating_sub(overhead);
    let drop_weight = f64::from(tuned::drop_time_percent()) / 100.0;
    let drops = position.hand(position.turn()).len() as f64;
    let weight = if position.is_drop_phase() { drop_weight } else { 1.0 };
    let share = weight / (drops * drop_weight + f64::from(tuned::moves_to_plan_for()));
    let share = clock.moves_to_go.map_or(share, |moves| share.max(1.0 / f64::from(moves.max(1))));

    let normal =
        available.mul_f64(share) + clock.increment.min(A_YEAR).mul_f64(SHARE_OF_THE_INCREMENT);
    let hard = normal.mul_f64(f64::from(tuned::hard_time_percent()) / 100.0);
    // The iteration under way when the soft limit passes takes about half as long again.
    (normal.mul_f64(0.7), hard.min(available.mul_f64(MOST_OF_THE_CLOCK)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Variant;

    #[test]
    fn no_plan_reaches_the_flag() {
        let overhead = Duration::from_millis(10);
        for &variant in Variant::ALL {
            for (remaining, increment) in
                [(0, 0), (1, 5000), (50, 1000), (60_000, 0), (u64::MAX, u64::MAX)]
            {
                for moves_to_go in [None, Some(0), Some(1), Some(40)] {
                    let [remaining, increment] = [remaining, increment].map(Duration::from_millis);
                    let clock = Clock { remaining, increment, moves_to_go };
                    let (_, hard) = plan(clock, &Position::start(variant), overhead);
                    assert!(hard <= remaining.saturating_sub(overhead), "{clock:?}");
                }
            }
        }
    }
}
