//! A sample as a network sees it: active inputs, and what its heads should say.

use fastrand::Rng;
use shakmaty::{Board, Color, Move, Square};

use super::sample::Sample;
use crate::eval::network::{OUTPUT_SCALE, Purpose};
use crate::eval::play;
use crate::eval::setup::{self, Survey};
use crate::rules::{Setup, Variant};

/// The prior has hundreds of heads to train, so it learns from one sample in this many.
const PRIOR_SHARE: u8 = 4;

#[derive(Default)]
pub(super) struct Example {
    /// The active inputs of each view, by colour.
    pub inputs: [Vec<u16>; 2],
    /// The view that the heads read first.
    pub first_view: usize,
    pub value_head: usize,
    /// What the value head should say.
    pub value: f32,
    /// The heads of each legal drop, the best drop first. Empty if the prior is not being taught.
    pub drops: Vec<[usize; 2]>,
}

impl Example {
    pub(super) fn set(&mut self, purpose: Purpose, sample: &Sample, rng: &mut Rng) {
        self.inputs.iter_mut().for_each(Vec::clear);
        self.drops.clear();
        self.value = sample.score() as f32 / OUTPUT_SCALE as f32;
        match purpose {
            Purpose::Play => self.set_play(sample),
            Purpose::RandomOpening => self.set_setup(Variant::RandomOpening, sample, rng),
            Purpose::Equinox => self.set_setup(Variant::Equinox, sample, rng),
            Purpose::Placement => self.set_setup(Variant::Placement, sample, rng),
        }
    }

    fn set_play(&mut self, sample: &Sample) {
        let board = sample.board();
        for side in Color::ALL {
            self.inputs[side as usize].extend_from_slice(&play::inputs(side, &board));
        }
        self.first_view = sample.turn() as usize;
        self.value_head = play::head(&board);
    }

    fn set_setup(&mut self, variant: Variant, sample: &Sample, rng: &mut Rng) {
        let (mut board, mut best) = (sample.board(), sample.best_drop());
        if is_worth_its_mirror_image(variant, &board) && rng.bool() {
            board.flip_horizontal();
            best = best.map(|(role, square)| (role, square.flip_horizontal()));
        }
        let setup = Setup::with_board(variant, &board);
        let survey = Survey::of(&setup);
        self.inputs[0].extend_from_slice(&survey.inputs());
        self.value_head = setup::value_head(&setup);
        self.value *= setup.turn().fold_wb(1.0, -1.0);

        if let Some((role, to)) = best.filter(|_| rng.u8(..PRIOR_SHARE) == 0) {
            setup::for_each_prior(&survey, |drop, heads| {
                self.drops.insert(
                    if drop == (Move::Put { role, to }) { 0 } else { self.drops.len() },
                    heads,
                );
            });
        }
    }
}

/// Only castling tells left from right. In Placement it matters long before the king lands.
fn is_worth_its_mirror_image(variant: Variant, board: &Board) -> bool {
    let central = [Square::D1, Square::E1, Square::D8, Square::E8];
    variant != Variant::Placement
        && !central.into_iter().any(|square| board.kings().contains(square))
}
