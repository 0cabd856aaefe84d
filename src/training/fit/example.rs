//! A sample as a network sees it: active inputs, and what its heads should say.

use shakmaty::{Color, Move};

use super::loss::expected_score;
use crate::eval::network::VIEWS;
use crate::eval::setup::{self, AttackMap, PriorHeads};
use crate::eval::{Purpose, play};
use crate::rules::{Setup, Variant};
use crate::training::data::Sample;

#[derive(Default)]
pub(super) struct Example {
    /// The active inputs of each view.
    pub inputs: [Vec<u16>; VIEWS],
    /// The view that the heads read first.
    pub first_view: usize,
    pub value_head: usize,
    /// What the sigmoid of the value head should say.
    pub score: f32,
    /// The heads of each legal drop, the best drop first. Empty if the prior is not being taught.
    pub drops: Vec<PriorHeads>,
}

impl Example {
    pub(super) fn set(&mut self, purpose: Purpose, sample: &Sample) {
        self.inputs.iter_mut().for_each(Vec::clear);
        self.drops.clear();
        match purpose {
            Purpose::Play => self.set_play(sample),
            _ => self.set_setup(purpose.variant(), sample),
        }
    }

    fn set_play(&mut self, sample: &Sample) {
        let board = sample.board();
        for side in Color::ALL {
            self.inputs[side as usize].extend_from_slice(&play::inputs(side, &board));
        }
        self.first_view = sample.turn() as usize;
        self.value_head = play::head(&board);
        self.score = expected_score(sample.score());
    }

    fn set_setup(&mut self, variant: Variant, sample: &Sample) {
        let setup = Setup::with_board(variant.into(), &sample.board());
        let map = AttackMap::of(&setup);
        let inputs = setup::inputs(&map);
        self.inputs[0].extend_from_slice(&inputs);
        self.inputs[1].extend_from_slice(&setup::mirrored(&inputs));
        self.value_head = setup::value_head(&setup);
        self.score = expected_score(setup.turn().fold_wb(1, -1) * sample.score());

        if let Some((role, to)) = sample.best_drop() {
            setup::for_each_drop(&map, |drop, heads| {
                let is_best = drop == Move::Put { role, to };
                self.drops.insert(if is_best { 0 } else { self.drops.len() }, heads);
            });
        }
    }
}
