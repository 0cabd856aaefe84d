//! Whether a game favours a colour, and the openings after which it does not.
//!
//! The referee plays the games. Here they are planned, measured and reported. What is measured
//! serialises as the JSON of `docs/measuring-fairness.md`.

pub mod even;
mod measure;
mod plots;
pub mod report;

use self::measure::{Measure, Results};
use serde::Serialize;
use tabiya_analysis::estimate::Estimate;
use tabiya_rules::{Game, RuleSet};

use crate::Error;
use crate::selfplay::{Listener, Sample, SelfPlay, Series};

/// Each worker plays so many games of a series before the next has its turn. More would leave an
/// interrupted run lopsided, and fewer would start the engines too often.
const GAMES_A_TURN: u64 = 10;

/// Plays this shard's part of so many games of each series. No index depends on how many there are
/// to be, so a finished run can be extended.
pub fn play(
    run: &mut SelfPlay,
    series: &[Series],
    games: u64,
    listener: Listener,
) -> Result<(), Error> {
    let (count, turn) = (series.len() as u64, GAMES_A_TURN as usize * run.run.concurrency);
    let own: Vec<u64> = (0..games).filter(|&game| run.run.shard.holds(game)).collect();
    let indices = own.chunks(turn).flat_map(|games| {
        (0..count).flat_map(move |place| games.iter().map(move |game| game * count + place))
    });
    run.play(series, indices, |series, _| Game::new(series.game.rules), listener)
}

/// Rule sets side by side, each at one or more amounts of thinking.
#[derive(Debug, Serialize)]
pub struct Study {
    /// Those of the first rule set, with its most thinking.
    #[serde(flatten)]
    results: Results,
    /// Of the run that was just played, if one was.
    seed: Option<u64>,
    rule_sets: Vec<Subject>,
}

/// A rule set under study: games that differ in nothing but the amount of thinking.
#[derive(Debug, Serialize)]
struct Subject {
    /// Namesakes are numbered.
    pub name: String,
    #[serde(skip)]
    pub rules: RuleSet,
    pub method: String,
    pub borrowed_network: bool,
    pub trend: Option<Trend>,
    /// From the least thinking to the most, and never empty.
    pub levels: Vec<Measure>,
}

/// What becomes of the edge between the least thinking and the most.
#[derive(Debug, Serialize)]
struct Trend {
    /// In White's score.
    pub change: Estimate,
    pub edge: Growth,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Growth {
    Grows,
    Shrinks,
    ChangesSides,
    NoChangeShown,
}

impl Study {
    /// `None` if there is no game.
    pub fn of<'a>(games: impl Iterator<Item = &'a Sample>, seed: Option<u64>) -> Option<Self> {
        let conditions = |game: &'a Sample| (game.rules, &game.method, game.thinking.unit);
        let mut rule_sets: Vec<_> =
            grouped(games, conditions).into_iter().map(Subject::of).collect();
        number_namesakes(&mut rule_sets);
        let (first, others) = rule_sets.split_first_mut()?;
        for level in others.iter_mut().flat_map(|set| &mut set.levels) {
            let peer = first.levels.iter().find(|peer| peer.thinking == level.thinking);
            level.against_first = peer.map(|it| level.results.score().minus(it.results.score()));
        }
        Some(Self { results: first.deepest().results, seed, rule_sets })
    }

    fn levels(&self) -> impl Iterator<Item = (&Subject, &Measure)> {
        self.rule_sets.iter().flat_map(|set| set.levels.iter().map(move |level| (set, level)))
    }
}

impl Subject {
    fn of(games: Vec<&Sample>) -> Self {
        let (rules, method) = (games[0].rules, games[0].method.clone());
        let borrowed_network = games[0].has_borrowed_network();
        let levels = grouped(games.into_iter(), |game| game.thinking);
        let mut levels: Vec<Measure> = levels.iter().map(|games| Measure::of(games)).collect();
        levels.sort_by_key(|level| level.thinking.amount);
        let trend = match &levels[..] {
            [least, .., most] => Some(Trend::between(least.results.score(), most.results.score())),
            _ => None,
        };
        Self { name: rules.to_string(), rules, method, borrowed_network, trend, levels }
    }

    /// The games with the most thinking.
    fn deepest(&self) -> &Measure {
        &self.levels[self.levels.len() - 1]
    }
}

impl Trend {
    fn between(least: Estimate, most: Estimate) -> Self {
        let change = most.minus(least);
        let edge = match least.edge().zip(most.edge()) {
            _ if !change.differs_from(0.0) => Growth::NoChangeShown,
            Some((before, after)) if before != after => Growth::ChangesSides,
            _ if (most.value - 0.5).abs() > (least.value - 0.5).abs() => Growth::Grows,
            _ => Growth::Shrinks,
        };
        Self { change, edge }
    }
}

/// In the order in which each key is first met.
fn grouped<'a, K: PartialEq>(
    games: impl Iterator<Item = &'a Sample>,
    key: impl Fn(&'a Sample) -> K,
) -> Vec<Vec<&'a Sample>> {
    let mut groups: Vec<Vec<&Sample>> = Vec::new();
    for game in games {
        match groups.iter_mut().find(|group| key(group[0]) == key(game)) {
            Some(group) => group.push(game),
            None => groups.push(vec![game]),
        }
    }
    groups
}

fn number_namesakes(sets: &mut [Subject]) {
    for at in (0..sets.len()).rev() {
        let earlier = sets[..at].iter().filter(|set| set.name == sets[at].name).count();
        if earlier > 0 {
            sets[at].name = format!("{} ({})", sets[at].name, earlier + 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fairness::measure::tests::sample;

    #[test]
    fn an_edge_is_said_to_change_only_beyond_both_margins() {
        let cases = [
            (0.55, 0.61, Growth::NoChangeShown),
            (0.55, 0.63, Growth::Grows),
            (0.48, 0.35, Growth::Grows),
            (0.30, 0.52, Growth::Shrinks),
            (0.60, 0.35, Growth::ChangesSides),
        ];
        for (least, most, growth) in cases {
            let [least, most] = [least, most].map(|value| Estimate { value, margin: 0.05 });
            assert_eq!(Trend::between(least, most).edge, growth, "{least:?} {most:?}");
        }
    }

    #[test]
    fn games_by_another_method_are_never_counted_together() {
        let game =
            |method: &str| Sample { method: method.into(), ..sample("8/8/8/8/8/8/8/K7", None) };
        let study = Study::of(["old", "new", "old"].map(game).iter(), None).unwrap();
        let rows: Vec<_> =
            study.levels().map(|(set, it)| (&set.name[..], it.results.games)).collect();
        assert_eq!(rows, [("randomopening", 2), ("randomopening (2)", 1)]);
    }
}
