//! Written by `scripts/fit-wdl.py`.

/// The men captured so far or, before play, minus the drops left.
pub(super) const STAGES: [i32; 8] = [-24, -12, -4, -1, 0, 3, 12, 24];
/// For each game and stage, in centipawns: the score that wins half of the games, and
/// the spread.
pub(super) const CURVES: [[[i32; 2]; STAGES.len()]; 4] = [
    // chess: 200 games
    [[44, 75], [44, 75], [44, 75], [44, 75], [44, 75], [48, 76], [59, 60], [104, 40]],
    // randomopening: 3000 games
    [[20, 94], [20, 92], [21, 95], [25, 99], [30, 85], [36, 72], [59, 60], [104, 40]],
    // equinox: 2800 games
    [[48, 84], [49, 86], [50, 87], [49, 84], [49, 83], [51, 80], [59, 60], [104, 40]],
    // placement: 200 games
    [[55, 111], [55, 111], [51, 102], [45, 89], [43, 90], [47, 83], [59, 60], [104, 40]],
];
