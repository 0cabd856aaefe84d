//! What a cost is called, and what a player's costs add up to.

use serde::Serialize;

use super::{Cost, tenths};

/// How much a [loss](Cost::loss) means. A bad drop can often be mended by a later one, so it loses
/// far less than a bad move.
struct Scale {
    /// Accuracy halves with every so much of it a turn.
    half_life: f64,
    /// So much is an inaccuracy even where the chances hardly move.
    glaring: f64,
}

const DROPS: Scale = Scale { half_life: 18.0, glaring: 50.0 };
const PLAY: Scale = Scale { half_life: 100.0, glaring: 150.0 };

fn scale(cost: Cost) -> Scale {
    if cost.is_drop { DROPS } else { PLAY }
}

/// How bad a drop or move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Verdict {
    /// It loses 5 points of winning chances, or much of the lead.
    Inaccuracy,
    /// It loses 10 points.
    Mistake,
    /// It loses 20 points.
    Blunder,
}

impl Verdict {
    /// The mildest first.
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// `None` if the cost is too small for one.
    pub fn of(cost: Cost) -> Option<Self> {
        let by_chances =
            Self::ALL.into_iter().rfind(|verdict| cost.chances >= verdict.least_cost());
        by_chances.or(Self::is_near(cost, 1.0).then_some(Self::Inaccuracy))
    }

    /// Whether the cost is at least this share of an inaccuracy's.
    pub(super) fn is_near(cost: Cost, share: f64) -> bool {
        cost.chances >= share * Self::Inaccuracy.least_cost()
            || cost.loss.is_some_and(|loss| loss >= share * scale(cost).glaring)
    }

    /// In points of winning chances.
    fn least_cost(self) -> f64 {
        [5.0, 10.0, 20.0][self as usize]
    }

    /// As in "Blunder".
    pub fn name(self) -> &'static str {
        ["Inaccuracy", "Mistake", "Blunder"][self as usize]
    }

    /// As in `??`.
    pub fn mark(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }

    /// The mark's number in PGN.
    pub fn glyph(self) -> u8 {
        [6, 2, 4][self as usize]
    }
}

/// How a player did over some turns of one phase.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tally {
    /// In percent. `None` if no turn had anything at stake.
    pub accuracy: Option<f64>,
    /// The turns that the accuracy rests on.
    pub counted: usize,
    /// Turns marked `?!`.
    pub inaccuracies: usize,
    /// Turns marked `?`.
    pub mistakes: usize,
    /// Turns marked `??`.
    pub blunders: usize,
    #[serde(skip)]
    loss: f64,
}

impl Tally {
    /// Counts one more turn.
    pub fn add(&mut self, cost: Cost) {
        match Verdict::of(cost) {
            Some(Verdict::Inaccuracy) => self.inaccuracies += 1,
            Some(Verdict::Mistake) => self.mistakes += 1,
            Some(Verdict::Blunder) => self.blunders += 1,
            None => {}
        }
        if let Some(loss) = cost.loss {
            self.counted += 1;
            self.loss += loss;
            let mean = self.loss / self.counted as f64;
            self.accuracy = Some(tenths(100.0 * (-mean / scale(cost).half_life).exp2()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cost(chances: f64, loss: Option<f64>) -> Cost {
        Cost { cp: None, chances, loss, is_drop: true }
    }

    #[test]
    fn a_verdict_follows_the_chances_lost_or_else_a_glaring_loss() {
        let mark = |chances, loss| Verdict::of(cost(chances, Some(loss))).map(Verdict::mark);
        let marks = [4.9, 5.0, 10.0, 20.0].map(|chances| mark(chances, 0.0));
        assert_eq!(marks, [None, Some("?!"), Some("?"), Some("??")]);
        assert_eq!([mark(1.0, 49.0), mark(1.0, 600.0)], [None, Some("?!")]);
        assert_eq!(Verdict::of(Cost { is_drop: false, ..cost(1.0, Some(149.0)) }), None);
    }

    #[test]
    fn turns_with_nothing_at_stake_do_not_lift_the_accuracy() {
        let mut tally = Tally::default();
        tally.add(cost(0.0, None));
        assert_eq!(tally.accuracy, None);
        for loss in [Some(2.0 * DROPS.half_life), Some(0.0), None, None] {
            tally.add(cost(0.0, loss));
        }
        assert_eq!((tally.accuracy, tally.counted), (Some(50.0), 2));
    }
}
