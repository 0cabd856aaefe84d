//! How much searching a question gets.

use std::time::Duration;

use tabiya_engine::Limits;

/// The limits of an ordinary search, which others are multiples of.
#[derive(Clone, Debug)]
pub struct Effort(Limits);

impl Default for Effort {
    /// [`Effort::NODES`].
    fn default() -> Self {
        Self(Limits::nodes(Self::NODES))
    }
}

impl Effort {
    /// For judging a drop or move. They are nodes and not time, so that a verdict repeats.
    pub const NODES: u64 = 60_000;
    /// For a ranking. With the finished setup, this puts the answer on screen within a second.
    pub const RANKING_NODES: u64 = 200_000;
    /// For the many small searches that complete a line.
    const GLANCE_NODES: u64 = 2_000;

    /// The largest multiple that any search is given.
    pub(super) const DEEPEST: f64 = 9.0;

    /// Only the limits on nodes, depth and time count. Without any, a search does not end.
    pub fn new(ordinary: Limits) -> Self {
        Self(ordinary)
    }

    /// As much of it as lets even the deepest search keep within `cap`.
    pub fn capped(self, cap: Limits) -> Self {
        Self(tighter(&self.0, &Self(cap).times(Self::DEEPEST.recip())))
    }

    /// An ordinary search, `times` as large. A ply counts as doubling it.
    pub fn times(&self, times: f64) -> Limits {
        let Limits { depth, nodes, movetime, .. } = self.0;
        let plies = times.log2().round() as i32;
        Limits {
            depth: depth.map(|depth| depth.saturating_add_signed(plies).max(1)),
            nodes: nodes.map(|nodes| (nodes as f64 * times).round().max(1.0) as u64),
            movetime: movetime.map(|time| time.mul_f64(times).max(Duration::from_millis(1))),
            ..Limits::default()
        }
    }

    /// A share of it, but at least a glance: games of fewer nodes are decided by blunders.
    pub(super) fn share_for_a_game(&self, share: f64) -> Self {
        let least = self.0.nodes.map_or(0.0, |nodes| Self::GLANCE_NODES as f64 / nodes as f64);
        Self(self.times(share.max(least.min(1.0))))
    }

    /// So many glances, or less if an ordinary search is.
    pub(super) fn glances(&self, count: u64) -> Limits {
        tighter(&Limits::nodes(count * Self::GLANCE_NODES), &self.0)
    }
}

fn tighter(one: &Limits, other: &Limits) -> Limits {
    fn least<T: Ord>(one: Option<T>, other: Option<T>) -> Option<T> {
        one.into_iter().chain(other).min()
    }
    Limits {
        depth: least(one.depth, other.depth),
        nodes: least(one.nodes, other.nodes),
        movetime: least(one.movetime, other.movetime),
        ..Limits::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deeper_search_grows_in_every_limit_up_to_the_cap() {
        let effort = Effort::new(Limits { depth: Some(5), ..Limits::nodes(1000) });
        assert_eq!(effort.times(4.0), Limits { depth: Some(7), ..Limits::nodes(4000) });
        assert_eq!(effort.capped(Limits::nodes(1800)).times(Effort::DEEPEST).nodes, Some(1800));
    }

    #[test]
    fn a_move_of_a_game_gets_a_glance_unless_the_whole_limit_is_less() {
        let nodes = |limit| Effort::new(Limits::nodes(limit)).share_for_a_game(0.1).0.nodes;
        assert_eq!([500, 3000, 60_000].map(nodes), [500, 2000, 6000].map(Some));
    }
}
