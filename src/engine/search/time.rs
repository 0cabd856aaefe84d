//! Time management: how much of the clock one search may use.
//!
//! A drop gets about a third of a move's share, since an equal one lost in Equinox. A search ends
//! sooner when its best move is stable and takes most of the nodes.

use std::time::Duration;

use tabiya_rules::Position;

use super::limits::{Clock, Limits};
use super::tunables as tuned;

/// No search takes more than this share of the time left.
const MOST_OF_THE_CLOCK: f64 = 0.7;
const SHARE_OF_THE_INCREMENT: f64 = 0.8;
/// However large the overhead, this share of the time left is for thinking: an instant move is a
/// bad one, and arrives hardly sooner.
const LEAST_OF_THE_CLOCK: f64 = 0.1;
const DESPERATE_CLOCK: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// No iteration starts after this, scaled by how settled the search looks.
    soft: Option<Duration>,
    /// The search is cut off here.
    pub hard: Option<Duration>,
    /// There is no time to wait for other threads, which on a busy machine may lack a core for
    /// several milliseconds in each iteration.
    pub is_desperate: bool,
}

/// What the last iterations say about the need to think on.
#[derive(Clone, Copy)]
pub struct Stability {
    /// The share of the nodes that went into the best move.
    pub best_move_effort: f64,
    /// For how many iterations the best move has stood.
    pub stable_iterations: u32,
    /// How far the value is below its recent average.
    pub value_lost: i32,
}

impl Budget {
    pub fn new(limits: &Limits, position: &Position, overhead: Duration) -> Self {
        let planned = limits.clock.map(|clock| plan(clock, position, overhead));
        let hard = [limits.movetime, planned.map(|(_, hard)| hard)].into_iter().flatten().min();
        let is_desperate = limits.clock.is_some_and(|clock| clock.remaining < DESPERATE_CLOCK);
        Self { soft: planned.map(|(soft, _)| soft), hard, is_desperate }
    }

    pub fn is_spent(self, elapsed: Duration, stability: Stability) -> bool {
        let percent = |tunable: i32| f64::from(tunable) / 100.0;
        let for_effort = (percent(tuned::time_effort_base()) - stability.best_move_effort)
            * percent(tuned::time_effort_scale());
        let for_stability = percent(tuned::time_stability_base())
            - percent(tuned::time_stability_step()) * f64::from(stability.stable_iterations.min(7));
        let loss = f64::from(stability.value_lost) / f64::from(tuned::time_value_divisor());
        let for_value = (1.0 + loss).clamp(0.9, 1.5);
        self.soft
            .is_some_and(|soft| elapsed >= soft.mul_f64(for_effort * for_stability * for_value))
    }
}

/// Shares the time among the mover's remaining drops and a game's worth of moves after them.
///
/// Each of those turns is expected to lose the overhead. Where it does not, the time saved stays on
/// the clock, and outlasts a machine that stalls or is slow for many moves on end.
fn plan(clock: Clock, position: &Position, overhead: Duration) -> (Duration, Duration) {
    const A_YEAR: Duration = Duration::from_hours(365 * 24);
    let [remaining, increment, overhead] =
        [clock.remaining, clock.increment, overhead].map(|time| time.min(A_YEAR));
    let drop_weight = f64::from(tuned::drop_time_percent()) / 100.0;
    let drops = position.hand(position.turn()).len() as f64;
    let moves = f64::from(tuned::moves_to_plan_for());
    let turns_to_control = clock.moves_to_go.map_or(f64::INFINITY, |turns| turns.max(1).into());
    let weight = if position.is_drop_phase() { drop_weight } else { 1.0 };
    let share = (weight / (drops * drop_weight + moves)).max(1.0 / turns_to_control);

    let available = remaining.saturating_sub(overhead);
    let later_turns = (drops + moves).min(turns_to_control - 1.0);
    let reserve = overhead.saturating_sub(increment).mul_f64(later_turns);
    let to_share = available.saturating_sub(reserve).max(available.mul_f64(LEAST_OF_THE_CLOCK));
    let normal = to_share.mul_f64(share)
        + increment.saturating_sub(overhead).mul_f64(SHARE_OF_THE_INCREMENT);
    let hard = normal.mul_f64(f64::from(tuned::hard_time_percent()) / 100.0);
    // The iteration under way when the soft limit passes takes about half as long again.
    (normal.mul_f64(0.7), hard.min(available.mul_f64(MOST_OF_THE_CLOCK)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use tabiya_rules::Variant;

    #[test]
    fn a_long_game_leaves_a_reserve_on_the_clock() {
        let position = Position::start(Variant::Chess);
        for (start, increment, overhead) in [(200, 2, 10), (1000, 10, 10), (60_000, 0, 100)] {
            let [start, increment, overhead] =
                [start, increment, overhead].map(Duration::from_millis);
            let mut clock = Clock::new(start, increment);
            for _ in 0..100 {
                let (soft, _) = plan(clock, &position, overhead);
                clock.remaining = (clock.remaining + increment).saturating_sub(soft.mul_f64(1.5));
            }
            assert!(clock.remaining >= overhead * 15, "{clock:?} is left of {start:?}");
        }
    }

    #[test]
    fn a_short_clock_still_leaves_time_to_think() {
        let clock = Clock::new(Duration::from_secs(1), Duration::ZERO);
        let (soft, _) = plan(clock, &Position::start(Variant::Chess), Duration::from_millis(100));
        assert!(soft >= Duration::from_millis(2), "{soft:?}");
    }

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
