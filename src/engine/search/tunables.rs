//! The search's margins, depths and reductions, each with its range and a step for tuning.
//!
//! Values are in the evaluation's units, and fractions of a ply in 1024ths. The `tuning` feature
//! makes each one a UCI option; otherwise they are constants.

macro_rules! tunables {
    ($($name:ident = $default:literal, $min:literal ..= $max:literal, $step:literal;)*) => {
        $(
            #[inline]
            pub(super) fn $name() -> i32 {
                const { assert!($min <= $default && $default <= $max && $step > 0) };
                #[cfg(feature = "tuning")]
                return current::$name.load(std::sync::atomic::Ordering::Relaxed);
                #[cfg(not(feature = "tuning"))]
                $default
            }
        )*

        #[cfg(feature = "tuning")]
        #[expect(non_upper_case_globals, reason = "each is named after its tunable")]
        mod current {
            use std::sync::atomic::AtomicI32;
            $(pub static $name: AtomicI32 = AtomicI32::new($default);)*
        }

        #[cfg(feature = "tuning")]
        pub static ALL: &[Tunable] = &[$(
            Tunable { name: stringify!($name), value: &current::$name, range: $min..=$max, step: $step }
        ),*];
    };
}

#[cfg(feature = "tuning")]
pub struct Tunable {
    pub name: &'static str,
    pub value: &'static std::sync::atomic::AtomicI32,
    pub range: std::ops::RangeInclusive<i32>,
    pub step: i32,
}

tunables! {
    aspiration_depth = 4, 2..=8, 1;
    aspiration_window = 23, 4..=60, 4;
    aspiration_value_divisor = 12_000, 4000..=40_000, 1500;
    aspiration_growth_percent = 52, 25..=150, 8;
    aspiration_reduction_limit = 3, 0..=6, 1;
    abdada_depth = 4, 2..=10, 1;
    reverse_futility_depth = 9, 0..=16, 1;
    reverse_futility_margin = 83, 20..=200, 12;
    reverse_futility_least_margin = 24, 0..=80, 6;
    reverse_futility_when_improving = 62, 0..=200, 12;
    reverse_futility_after_loss = 16, 0..=80, 10;
    reverse_futility_uncertainty = 32, 0..=200, 20;
    futility_damping_percent = 45, 0..=100, 10;
    horizon_damping_percent = 32, 0..=100, 12;
    cutoff_damping = 12, 0..=48, 5;
    razor_depth = 4, 0..=8, 1;
    razor_margin = 271, 100..=800, 50;
    null_move_depth = 2, 1..=6, 1;
    null_move_margin = 128, 0..=400, 35;
    null_move_margin_slope = 19, 0..=60, 3;
    null_move_reduction = 4, 2..=6, 1;
    null_move_depth_divisor = 2, 2..=8, 1;
    null_move_value_divisor = 194, 50..=500, 20;
    null_move_value_limit = 3, 1..=8, 1;
    probcut_margin = 221, 80..=500, 35;
    probcut_reduction = 4, 2..=6, 1;
    table_probcut_margin = 432, 150..=1200, 70;
    siege_attacks = 2, 1..=5, 1;
    siege_flights = 1, 0..=4, 1;
    siege_futility_depth = 3, 0..=6, 1;
    forcing_check_replies = 2, 0..=4, 1;
    iir_depth = 3, 2..=8, 1;
    late_move_base = 4, 1..=10, 1;
    late_moves = 51, 20..=150, 8;
    late_moves_when_improving = 99, 40..=250, 14;
    noisy_futility_margin = 221, 40..=600, 35;
    noisy_futility_history_divisor = 31, 8..=128, 5;
    losing_noisy_futility_margin = 137, 40..=500, 25;
    material_percent = 243, 100..=400, 25;
    futility_depth = 8, 0..=16, 1;
    futility_base = 107, 0..=400, 30;
    futility_margin = 84, 20..=300, 16;
    futility_history_divisor = 8, 3..=24, 1;
    history_pruning_margin = 3530, 500..=10000, 600;
    quiet_exchange_margin = 24, 5..=100, 6;
    noisy_exchange_margin = 96, 20..=250, 18;
    noisy_exchange_history_divisor = 64, 16..=200, 9;
    good_noisy_history_divisor = 64, 16..=200, 9;
    quiescence_free_captures = 4, 1..=8, 1;
    quiescence_futility_margin = 213, 50..=500, 35;
    singular_depth = 6, 4..=12, 1;
    singular_entry_slack = 3, 1..=6, 1;
    singular_margin = 21, 4..=64, 3;
    double_extension_margin = 16, 0..=100, 4;
    triple_extension_margin = 81, 20..=300, 10;
    negative_extension = 2, 0..=3, 1;
    shallow_singular_margin = 14, 0..=300, 25;
    reduction_base = 968, 0..=2048, 170;
    reduction_slope = 446, 150..=900, 50;
    reduction_when_noisy = 1082, 0..=3072, 250;
    reduction_when_cut = 1330, 0..=3072, 250;
    reduction_when_worsening = 718, 0..=2048, 200;
    reduction_when_once_principal = 930, 0..=2048, 200;
    reduction_when_checking = 959, 0..=2048, 220;
    reduction_when_table_move_noisy = 894, 0..=2048, 220;
    reduction_when_refuted_often = 816, 0..=2048, 220;
    many_cutoffs = 3, 1..=8, 1;
    reduction_when_principal = 631, 0..=2048, 200;
    reduction_when_killer = 370, 0..=2048, 280;
    reduction_when_expected_low = 1095, 0..=2048, 280;
    reduction_when_stored_deep = 504, 0..=2048, 280;
    reduction_when_uncertain = 4, 0..=30, 3;
    uncertainty_limit = 2048, 512..=4096, 250;
    reduction_for_history = 112, 20..=300, 18;
    hindsight_extension_reduction = 3, 1..=6, 1;
    hindsight_extension_loss = -9, -300..=150, 30;
    hindsight_reduction_loss = 144, 20..=500, 30;
    deeper_margin = 37, 10..=150, 12;
    alpha_raise_reduction_depth = 3, 2..=20, 1;
    history_bonus_slope = 279, 50..=600, 55;
    history_bonus_limit = 2000, 500..=4000, 350;
    history_penalty_percent = 127, 20..=250, 18;
    noisy_history_percent = 90, 20..=250, 22;
    research_bonus_percent = 46, 0..=200, 25;
    refutation_bonus_percent = 25, 0..=200, 16;
    surprise_bonus_percent = 71, 0..=300, 25;
    surprise_margin = 62, 0..=300, 20;
    static_gain_bonus = 6, 0..=50, 5;
    static_gain_limit = 94, 30..=300, 15;
    tempo_swing = 35, 0..=150, 15;
    killer_bonus = 16955, 0..=60000, 5000;
    escape_bonus = 11145, 0..=40000, 3000;
    danger_penalty = 8624, 0..=40000, 3000;
    check_bonus = 10196, 0..=40000, 3000;
    victim_weight = 27, 4..=100, 7;
    pawn_correction_weight = 31, 0..=160, 12;
    piece_correction_weight = 38, 0..=160, 12;
    move_correction_weight = 20, 0..=160, 12;
    stage_correction_weight = 100, 0..=320, 20;
    correction_rate = 33, 4..=128, 8;
    correction_step_limit = 3853, 1024..=8192, 450;
    fifty_move_fading = 174, 120..=500, 20;

    drop_width_base = 4, 1..=40, 1;
    drop_width_slope = 2, 0..=20, 1;
    drop_principal_width = 2, 1..=6, 1;
    drop_futility_margin = 90, 20..=2000, 10;
    drop_reduction_base = 1900, -1024..=3072, 100;
    drop_reduction_slope = 500, 0..=1200, 40;
    root_drop_percent = 67, 20..=150, 10;
    drop_history_divisor = 32, 4..=4096, 4;
    exact_drops = 4, 0..=8, 1;
    exact_reduction_base = 450, -1024..=2048, 100;
    exact_reduction_slope = 750, 0..=1500, 60;
    handover_extension = 2, 0..=8, 1;

    moves_to_plan_for = 20, 10..=50, 2;
    drop_time_percent = 35, 5..=500, 8;
    hard_time_percent = 400, 150..=800, 40;
    time_effort_base = 155, 110..=220, 6;
    time_effort_scale = 135, 80..=200, 8;
    time_stability_base = 125, 100..=180, 6;
    time_stability_step = 6, 0..=12, 1;
    time_value_divisor = 150, 40..=500, 20;
}
