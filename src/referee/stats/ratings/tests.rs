use fastrand::Rng;

use super::*;
use crate::schedule::{gauntlet, round_robin};
use crate::stats::expected_score;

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
        assert!((all[seat].margin.unwrap() - alone[seat].margin.unwrap()).abs() < 3.0, "{all:?}");
    }
    assert_eq!(elos(&all[3..]), [Some(-95), Some(95), None]);
    assert_eq!(all.iter().map(|it| it.group).collect::<Vec<_>>(), [0, 0, 0, 3, 3, 5]);
}

#[test]
fn a_long_chain_of_sweeps_is_put_in_order() {
    let rows: Vec<_> = (0..40).map(|seat| ([seat, seat + 1], [1000, 0, 0])).collect();
    let ratings = rate(41, &results(&rows));
    assert!(ratings.is_sorted_by(|one, next| one.elo > next.elo && one.is_guess), "{ratings:?}");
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
            for [a, b] in pairings.repeat(pairs).into_iter().map(|[a, b]| [a.min(b), a.max(b)]) {
                let score = expected_score(truth[a] - truth[b]);
                let [first, second] = simulated_pair(score, bias, draws, &mut rng);
                games.entry([a, b]).or_default().add(first, None);
                games.entry([a, b]).or_default().add(second, Some(first));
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
        assert!((0.93..=0.97).contains(&share), "{share} with {players} players, {pairs} pairs");
    }
}
