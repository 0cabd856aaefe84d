//! Written by `scripts/fit-wdl.py`.

/// The men captured so far or, before play, minus the drops left.
pub(super) const STAGES: [i32; 7] = [-24, -12, -4, -1, 0, 12, 24];
/// For each game and stage, in centipawns: the score that wins half of the games, and
/// the spread.
pub(super) const CURVES: [[[i32; 2]; STAGES.len()]; 4] = [
    // chess: 200 games
    [[59, 100], [59, 100], [59, 100], [59, 100], [59, 100], [60, 65], [171, 76]],
    // randomopening: 500 games
    [[32, 202], [28, 175], [29, 180], [33, 185], [35, 95], [60, 65], [171, 76]],
    // equinox: 400 games
    [[60, 120], [45, 93], [44, 88], [43, 84], [43, 78], [60, 65], [171, 76]],
    // placement: 200 games
    [[65, 130], [65, 130], [64, 128], [66, 132], [51, 98], [60, 65], [171, 76]],
];
