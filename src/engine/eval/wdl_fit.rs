//! Written by `scripts/fit-wdl.py`.

/// The men captured so far or, before play, minus the drops left.
pub(super) const STAGES: [i32; 8] = [-24, -12, -4, -1, 0, 3, 12, 24];
/// For each game and stage, in centipawns: the score that wins half of the games, and
/// the spread.
pub(super) const CURVES: [[[i32; 2]; STAGES.len()]; 4] = [
    // chess
    [[44, 75], [44, 75], [44, 75], [44, 75], [44, 75], [48, 76], [71, 35], [98, 23]],
    // randomopening
    [[22, 59], [23, 59], [23, 55], [29, 50], [34, 46], [44, 41], [71, 35], [98, 23]],
    // equinox
    [[79, 75], [81, 75], [63, 56], [58, 50], [56, 49], [60, 47], [71, 35], [98, 23]],
    // placement
    [[55, 111], [55, 111], [51, 102], [45, 89], [43, 90], [47, 83], [71, 35], [98, 23]],
];
/// The spread among a rule file's drops, in hundredths of the nearest game's.
pub(super) const OWN_RULES_SPREAD: i32 = 170;
