//! A sample as a network sees it: active inputs, and what its heads should say.

use shakmaty::{Color, Move};
use tabiya_engine::eval::network::{OUTPUT_SCALE, VIEWS};
use tabiya_engine::eval::play;
use tabiya_engine::eval::setup::{self, AttackMap, PriorHeads};
use tabiya_rules::{RuleSet, Setup};

use crate::data::Sample;

#[derive(Default)]
pub(super) struct Example {
    /// The active inputs of each view.
    pub inputs: [Vec<u16>; VIEWS],
    /// The view that the heads read first.
    pub first_view: usize,
    pub value_head: usize,
    /// What the value head should say.
    pub value: f32,
    /// The heads of each legal drop, the best drop first. Empty if the prior is not being taught.
    pub drops: Vec<PriorHeads>,
}

impl Example {
    pub(super) fn set(&mut self, rules: RuleSet, sample: &Sample) {
        self.inputs.iter_mut().for_each(Vec::clear);
        self.drops.clear();
        self.value = sample.score() as f32 / OUTPUT_SCALE as f32;
        if rules.has_drops() { self.set_setup(rules, sample) } else { self.set_play(sample) }
    }

    fn set_play(&mut self, sample: &Sample) {
        let board = sample.board();
        for side in Color::ALL {
            self.inputs[side as usize].extend_from_slice(&play::inputs(side, &board));
        }
        self.first_view = sample.turn() as usize;
        self.value_head = play::head(&board);
    }

    fn set_setup(&mut self, rules: RuleSet, sample: &Sample) {
        let setup = Setup::with_board(rules, &sample.board());
        let map = AttackMap::of(&setup);
        let inputs = setup::inputs(&map);
        self.inputs[0].extend_from_slice(&inputs);
        self.inputs[1].extend_from_slice(&setup::mirrored(&inputs));
        self.value_head = setup::value_head(&setup);
        self.value *= setup.turn().fold_wb(1.0, -1.0);

        if let Some((role, to)) = sample.best_drop() {
            setup::for_each_drop(&map, |drop, heads| {
                let is_best = drop == Move::Put { role, to };
                self.drops.insert(if is_best { 0 } else { self.drops.len() }, heads);
            });
        }
    }
}
