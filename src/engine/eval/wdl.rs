//! Winning chances.

use std::fmt;

use tabiya_rules::{Position, Variant};

use super::purpose::Purpose;
use super::value::Score;
use super::wdl_fit::{CURVES, OWN_RULES_SPREAD, STAGES};

/// The chances of the side to move, in thousandths. They print as in UCI: `310 560 130`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wdl {
    /// Games won.
    pub win: u32,
    /// Games drawn.
    pub draw: u32,
    /// Games lost.
    pub loss: u32,
}

impl Wdl {
    /// How Tabiya's games against itself end from such a score.
    pub fn of(score: Score, variant: Variant, position: &Position) -> Self {
        let stage = match position {
            Position::Drops(setup) => -(setup.drops_left() as i32),
            Position::Play(_) => 32 - position.board().occupied().count() as i32,
        };
        let [even, mut spread] = curve(variant.into(), stage);
        // A rule file's network has seen far less of its game, so its scores promise less.
        if position.setup().is_some_and(|setup| setup.rules().built_in_twin().is_none()) {
            spread *= f64::from(OWN_RULES_SPREAD) / 100.0;
        }
        let wins = |score: Score| {
            (1000.0 / (1.0 + ((even - score.exact_centipawns()) / spread).exp())).round() as u32
        };
        let (win, loss) = (wins(score), wins(-score));
        Self { win, draw: 1000 - win - loss, loss }
    }

    /// The points that a game is worth, from 0 to 1.
    pub fn expected_score(self) -> f64 {
        (2.0 * f64::from(self.win) + f64::from(self.draw)) / 2000.0
    }
}

/// Between two fitted stages the constants change evenly.
fn curve(purpose: Purpose, stage: i32) -> [f64; 2] {
    let next = STAGES.partition_point(|&fitted| fitted < stage).clamp(1, STAGES.len() - 1);
    let span = f64::from(STAGES[next] - STAGES[next - 1]);
    let share = (f64::from(stage - STAGES[next - 1]) / span).clamp(0.0, 1.0);
    let [before, after] = [next - 1, next].map(|index| CURVES[purpose.number()][index]);
    [0, 1].map(|part| f64::from(before[part]) + share * f64::from(after[part] - before[part]))
}

impl fmt::Display for Wdl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.win, self.draw, self.loss)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::value::MATE;
    use tabiya_rules::notation::rule_file::parse;

    #[test]
    fn chances_grow_with_the_score_alike_for_both_sides() {
        for &variant in Variant::ALL {
            let (start, mut last) = (Position::start(variant), 0);
            for value in -MATE..=MATE {
                let [ours, theirs] = [value, -value].map(|it| Wdl::of(Score(it), variant, &start));
                assert!(ours.win == theirs.loss && ours.win >= last);
                last = ours.win;
            }
            assert_eq!(last, 1000);
        }
    }

    #[test]
    fn a_lead_promises_less_under_other_rules_but_not_in_a_copy() {
        let chances = |keys: &str| {
            let rules = parse(format!("name = 'x'\nbase = 'equinox'\n{keys}")).unwrap();
            Wdl::of(Score(200), Variant::Equinox, &Position::start(rules)).expected_score()
        };
        let built_in = Wdl::of(Score(200), Variant::Equinox, &Position::start(Variant::Equinox));
        assert_eq!(chances("").to_bits(), built_in.expected_score().to_bits());
        assert!((0.5..chances("")).contains(&chances("quotas = []")));
    }

    #[test]
    fn a_curve_passes_through_the_fitted_stages_and_stays_level_beyond_them() {
        let fitted = CURVES[Purpose::Equinox.number()].map(|curve| curve.map(f64::from));
        assert_eq!(STAGES.map(|stage| curve(Purpose::Equinox, stage)), fitted);
        assert_eq!([-32, 30].map(|stage| curve(Purpose::Equinox, stage)), [fitted[0], fitted[7]]);
    }
}
