//! Elo ratings from any web of pairings, with margins.
//!
//! The ratings are those under which every player's expected points equal its real ones: the
//! Bradley-Terry model, with a draw as half a win. Their covariance is the sandwich estimate, with
//! whole pairs of games as the samples, so it allows for draws and for lopsided starts.

use std::collections::BTreeMap;
use std::f64::consts::LN_10;

use tabiya_analysis::estimate::margin;

use super::pairing::{Pairing, WIN, whole};

/// Ratings take time with the cube of the number of players.
pub const MOST_PLAYERS: usize = 500;
const ELO_PER_LOGIT: f64 = 400.0 / LN_10;
/// A pairing's own scatter counts for as much as the whole tournament's once it has so many pairs.
const TRUSTED_SAMPLES: f64 = 30.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Rating {
    pub elo: Option<f64>,
    /// Half the width of the 95% interval.
    pub margin: Option<f64>,
    /// The lowest seat among the players that games link it to.
    pub group: usize,
    /// Whether only clean sweeps link it to the bulk of its group, so that no rating fits best.
    pub is_guess: bool,
}

/// A pairing within a group, whose players are numbered from 0.
struct Link<'a> {
    seats: [usize; 2],
    pairing: &'a Pairing,
    /// The part of a drawn game that is added to a clean sweep, to keep the ratings finite.
    pretended: f64,
}

impl Link<'_> {
    fn gap(&self, values: &[f64]) -> f64 {
        values[self.seats[0]] - values[self.seats[1]]
    }

    fn expected_score(&self, logits: &[f64]) -> f64 {
        1.0 / (1.0 + (-self.gap(logits)).exp())
    }

    fn games(&self) -> f64 {
        self.pairing.games as f64 + self.pretended
    }

    /// The variance of its points if no game were drawn.
    fn weight(&self, logits: &[f64]) -> f64 {
        self.games() * self.expected_score(logits) * (1.0 - self.expected_score(logits))
    }
}

/// Rates each group of players that games link, by seat.
pub(super) fn rate(players: usize, pairings: &BTreeMap<[usize; 2], Pairing>) -> Vec<Rating> {
    let met = reach(players, pairings.keys().flat_map(|&[a, b]| [[a, b], [b, a]]));
    let scored_against = reach(
        players,
        pairings.iter().flat_map(|(&[a, b], pairing)| {
            let (points, most) = (pairing.thousandths, pairing.games * u64::from(WIN));
            [(points > 0).then_some([a, b]), (points < most).then_some([b, a])]
                .into_iter()
                .flatten()
        }),
    );
    let are_comparable = |a: usize, b: usize| scored_against[a][b] && scored_against[b][a];
    let opponents = |seat: usize| pairings.keys().filter(|seats| seats.contains(&seat)).count();

    let mut ratings = vec![Rating::default(); players];
    for group in (0..players).filter(|&seat| !met[seat][..seat].contains(&true)) {
        let members: Vec<usize> = (0..players).filter(|&seat| met[group][seat]).collect();
        let shares: Vec<f64> = members.iter().map(|&seat| 0.5 / opponents(seat) as f64).collect();
        let links =
            pairings.iter().filter(|&(&[a, _], _)| met[group][a]).map(|(&[a, b], pairing)| {
                let seats = [a, b].map(|seat| members.partition_point(|&member| member < seat));
                let pretended =
                    if are_comparable(a, b) { 0.0 } else { shares[seats[0]] + shares[seats[1]] };
                Link { seats, pairing, pretended }
            });
        // The largest circle of players that have scored against each other, unless there are two.
        let sizes: Vec<usize> = (members.iter())
            .map(|&seat| members.iter().filter(|&&other| are_comparable(seat, other)).count())
            .collect();
        let largest = sizes.iter().copied().max().unwrap_or(0);
        let is_alone = sizes.iter().filter(|&&size| size == largest).count() == largest;
        let is_bulk: Vec<bool> = sizes.iter().map(|&size| size == largest && is_alone).collect();
        for (&seat, rating) in members.iter().zip(rate_group(&links.collect::<Vec<_>>(), &is_bulk))
        {
            ratings[seat] = Rating { group, ..rating };
        }
    }
    ratings
}

/// For each player, those that a chain of these steps leads to, itself included.
fn reach(players: usize, steps: impl Iterator<Item = [usize; 2]>) -> Vec<Vec<bool>> {
    let mut next = vec![Vec::new(); players];
    steps.for_each(|[from, to]| next[from].push(to));
    let from = |start: usize| {
        let (mut seen, mut waiting) = (vec![false; players], vec![start]);
        seen[start] = true;
        while let Some(at) = waiting.pop() {
            waiting.extend(next[at].iter().filter(|&&to| !std::mem::replace(&mut seen[to], true)));
        }
        seen
    };
    (0..players).map(from).collect()
}

/// The bulk's average is zero, or everyone's if there is no bulk.
fn rate_group(links: &[Link], is_bulk: &[bool]) -> Vec<Rating> {
    let players = is_bulk.len();
    if players == 1 {
        return vec![Rating::default()];
    }
    let (logits, inverse) = fit(players, links);
    let has_bulk = is_bulk.contains(&true);
    let average = |values: &[f64]| {
        let counted = values.iter().zip(is_bulk).filter(|&(_, &counts)| counts || !has_bulk);
        counted.clone().map(|(value, _)| value).sum::<f64>() / counted.count() as f64
    };
    // The inverse is symmetric, so its rows serve as its columns.
    let centre: Vec<f64> = inverse.iter().map(|column| average(column)).collect();
    let spreads = spreads(links, &logits);
    let margin = |seat: usize| {
        let influence = |link: &Link| link.gap(&inverse[seat]) - link.gap(&centre);
        let terms = links.iter().zip(spreads.as_ref()?);
        Some(terms.map(|(link, spread)| (spread * influence(link)).powi(2)).sum::<f64>().sqrt())
    };
    let rating = |seat: usize| Rating {
        elo: Some(ELO_PER_LOGIT * (logits[seat] - average(&logits))),
        margin: margin(seat).filter(|_| is_bulk[seat]).map(|margin| ELO_PER_LOGIT * margin),
        group: 0,
        is_guess: !is_bulk[seat],
    };
    (0..players).map(rating).collect()
}

/// Newton's method. It gives the ratings as logits, and how each responds to a point more for each
/// player.
fn fit(players: usize, links: &[Link]) -> (Vec<f64>, Vec<Vec<f64>>) {
    const MOST_STEPS: usize = 200;
    let (mut logits, mut inverse) = (vec![0.0; players], Vec::new());
    for _ in 0..MOST_STEPS {
        // Only differences matter. The constant holds the sum at zero, and makes the matrix regular.
        let mut information = vec![vec![1.0; players]; players];
        let mut surplus = vec![0.0; players];
        for link in links {
            let points = whole(link.pairing.thousandths) + link.pretended / 2.0;
            let excess = points - link.games() * link.expected_score(&logits);
            let ([a, b], weight) = (link.seats, link.weight(&logits));
            for (own, other, excess) in [(a, b, excess), (b, a, -excess)] {
                surplus[own] += excess;
                information[own][own] += weight;
                information[own][other] -= weight;
            }
        }
        inverse = invert(information);
        let dot = |row: &Vec<f64>| row.iter().zip(&surplus).map(|(a, b)| a * b).sum();
        let step: Vec<f64> = inverse.iter().map(dot).collect();
        let longest = links.iter().map(|link| link.gap(&step).abs()).fold(0.0, f64::max);
        if longest < 1e-8 {
            break;
        }
        for (logit, step) in logits.iter_mut().zip(step) {
            // A longer step could overshoot.
            *logit += step / longest.max(1.0);
        }
    }
    (logits, inverse)
}

/// Gauss-Jordan elimination in place. A positive definite matrix needs no choice of pivots.
fn invert(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for pivot in 0..matrix.len() {
        let mut row = std::mem::take(&mut matrix[pivot]);
        let divisor = std::mem::replace(&mut row[pivot], 1.0);
        for value in &mut row {
            *value /= divisor;
        }
        for other in matrix.iter_mut().filter(|other| !other.is_empty()) {
            let factor = std::mem::take(&mut other[pivot]);
            other.iter_mut().zip(&row).for_each(|(value, by)| *value -= factor * by);
        }
        matrix[pivot] = row;
    }
    matrix
}

/// For each link, the margin of its points. There is none without scatter to estimate it from.
fn spreads(links: &[Link], logits: &[f64]) -> Option<Vec<f64>> {
    let scatter = |link: &Link| link.pairing.scatter(link.expected_score(logits));
    let samples: f64 = links.iter().map(|link| link.pairing.samples()).sum();
    let freedom = samples - (logits.len() - 1) as f64;
    let weights: f64 = links.iter().map(|link| link.weight(logits)).sum();
    let dispersion = links.iter().map(scatter).sum::<f64>() / weights;
    let spread = |link: &Link| {
        let trust = link.pairing.samples() / (link.pairing.samples() + TRUSTED_SAMPLES);
        let variance = trust * scatter(link) + (1.0 - trust) * dispersion * link.weight(logits);
        margin(variance * samples / freedom, freedom)
    };
    (freedom >= 2.0 && dispersion > 1e-9).then(|| links.iter().map(spread).collect())
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::schedule::{gauntlet, round_robin};
    use crate::stats::pairing::{expected_score, tests::add_pair};

    /// Unpaired games, from the lower seat's wins, draws and losses.
    fn results(rows: &[([usize; 2], [usize; 3])]) -> BTreeMap<[usize; 2], Pairing> {
        let pairing = |counts: [usize; 3]| {
            let mut pairing = Pairing::default();
            for (points, count) in [WIN, WIN / 2, 0].into_iter().zip(counts) {
                (0..count).for_each(|_| pairing.add(points, None));
            }
            pairing
        };
        rows.iter().map(|&(seats, counts)| (seats, pairing(counts))).collect()
    }

    fn elos(ratings: &[Rating]) -> Vec<Option<i32>> {
        ratings.iter().map(|rating| Some(rating.elo?.round() as i32)).collect()
    }

    #[test]
    fn results_that_fit_the_model_give_its_ratings() {
        // Odds of 3 to 1 are 190.8 Elo, and 9 to 1 twice that.
        let ratings =
            rate(3, &results(&[([0, 1], [5, 2, 1]), ([1, 2], [3, 0, 1]), ([0, 2], [8, 2, 0])]));
        assert_eq!(elos(&ratings), [Some(191), Some(0), Some(-191)]);
    }

    #[test]
    fn sweeps_and_strangers_leave_the_others_as_they_were() {
        let even = ([1, 2], [30, 20, 10]);
        let rows = [even, ([0, 1], [20, 0, 0]), ([0, 2], [20, 0, 0]), ([3, 4], [1, 0, 3])];
        let (all, alone) = (rate(6, &results(&rows)), rate(3, &results(&[even])));
        assert!(all[0].is_guess && all[0].margin.is_none() && all[0].elo > Some(500.0), "{all:?}");
        for seat in [1, 2] {
            assert!((all[seat].elo.unwrap() - alone[seat].elo.unwrap()).abs() < 3.0, "{all:?}");
            assert!(
                (all[seat].margin.unwrap() - alone[seat].margin.unwrap()).abs() < 3.0,
                "{all:?}"
            );
        }
        assert_eq!(elos(&all[3..]), [Some(-95), Some(95), None]);
        assert_eq!(all.iter().map(|it| it.group).collect::<Vec<_>>(), [0, 0, 0, 3, 3, 5]);
    }

    #[test]
    fn a_long_chain_of_sweeps_is_put_in_order() {
        let rows: Vec<_> = (0..40).map(|seat| ([seat, seat + 1], [1000, 0, 0])).collect();
        let ratings = rate(41, &results(&rows));
        assert!(
            ratings.is_sorted_by(|one, next| one.elo > next.elo && one.is_guess),
            "{ratings:?}"
        );
    }

    /// Both games from a start that favours one colour by up to `bias`, with so many draws.
    fn simulated_pair(score: f64, bias: f64, draws: f64, rng: &mut Rng) -> [u32; 2] {
        let lean = bias * rng.f64() * score.min(1.0 - score);
        [score + lean, score - lean].map(|score| {
            let (luck, half_draws) = (score - rng.f64(), draws * score.min(1.0 - score));
            if luck.abs() < half_draws { WIN / 2 } else { WIN * u32::from(luck > 0.0) }
        })
    }

    #[test]
    fn the_intervals_hold_the_true_ratings_95_times_in_100() {
        let mut rng = Rng::with_seed(1);
        for (players, pairings, pairs, range, bias, draws) in [
            (2, round_robin(2), 50, 200.0, 0.3, 0.3),
            (3, round_robin(3), 5, 200.0, 0.3, 0.3),
            (5, round_robin(5), 2, 300.0, 0.3, 0.3),
            (5, round_robin(5), 10, 400.0, 0.0, 0.0),
            (5, round_robin(5), 50, 800.0, 0.9, 0.7),
            (6, gauntlet(6, 1), 20, 300.0, 0.5, 0.5),
            (20, round_robin(20), 1, 600.0, 0.5, 0.3),
        ] {
            let (mut covered, mut intervals) = (0, 0);
            while intervals < 4000 {
                let truth: Vec<f64> = (0..players).map(|_| range * rng.f64()).collect();
                let mut games = BTreeMap::<_, Pairing>::new();
                for [a, b] in pairings.repeat(pairs).into_iter().map(|[a, b]| [a.min(b), a.max(b)])
                {
                    let score = expected_score(truth[a] - truth[b]);
                    let pair = simulated_pair(score, bias, draws, &mut rng);
                    add_pair(games.entry([a, b]).or_default(), pair);
                }
                let ratings = rate(players, &games);
                let bulk: Vec<usize> =
                    (0..players).filter(|&it| ratings[it].margin.is_some()).collect();
                let zero = bulk.iter().map(|&seat| truth[seat]).sum::<f64>() / bulk.len() as f64;
                for &seat in &bulk {
                    let error = ratings[seat].elo.unwrap() - (truth[seat] - zero);
                    covered += usize::from(error.abs() <= ratings[seat].margin.unwrap());
                }
                intervals += bulk.len();
            }
            let share = covered as f64 / intervals as f64;
            println!("{players} players, {} games a pairing: {share:.3}", 2 * pairs);
            assert!(
                (0.93..=0.97).contains(&share),
                "{share} with {players} players, {pairs} pairs"
            );
        }
    }
}
