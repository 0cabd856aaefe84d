//! The value of an unfinished setup, and a prior over its drops.
//!
//! One view is of the setup and the other of its mirror image. The trainer gives a head the same
//! weights for both, so that left and right are exactly alike unless castling is possible. In a
//! game whose zones or start tell left from right, it leaves the weights free.
//!
//! Nearly every drop changes who attacks whom, so the inputs are listed afresh. Setups that follow
//! each other in a search share most of them, and only the rest are added or taken away.

mod attack_map;
mod dead_ends;
mod drops;
mod general;
mod inputs;
mod layout;

use shakmaty::{Bitboard, ByRole, Move, Role};
use tabiya_rules::{RuleSet, Setup, SetupIdentity};

pub use attack_map::AttackMap;
pub use dead_ends::peril;
pub use drops::{DropList, PriorHeads, list_drops};
pub use general::rule_inputs;
pub(crate) use general::specialised;
pub use inputs::inputs;
pub(crate) use layout::{GENERAL_INPUTS, HEADS, INPUTS, VERSION_1_HEADS, VERSION_1_INPUTS};
pub use layout::{VALUE_HEADS, mirrored_head};

use self::drops::MOST_HEADS;
use self::inputs::Inputs;
use self::layout::{MIRRORED_INPUT, VALUE};
use crate::eval::kernels::{Block, Kernel};
use crate::eval::network::{Network, VIEWS};
use crate::eval::value::{MAX_EVAL, Score};

/// The head that gives White's value. Each pair of drops left has one for either side's turn.
pub fn value_head(setup: &Setup) -> usize {
    VALUE.at([(setup.drops_left() - 1) / 2 * 2 + usize::from(setup.turn().is_white())]).into()
}

/// What unequal armies are worth to White. A network gives only the rest of the value.
///
/// It follows the play network, which sees odds of a pawn, knight, rook and queen in the usual
/// array as about 110, 330, 400 and 550 centipawns.
pub fn head_start(rules: &RuleSet) -> i32 {
    let lead = material_lead(rules);
    Score::from_centipawns(36 * lead + 74 * lead.clamp(-3, 3)).0
}

/// White's, in pawns.
fn material_lead(rules: &RuleSet) -> i32 {
    const PAWNS: ByRole<i32> = ByRole { pawn: 1, knight: 3, bishop: 3, rook: 5, queen: 9, king: 0 };
    let men = rules.drops().sides.map(|side| side.men());
    let surplus = |role| i32::from(men.white.count(role)) - i32::from(men.black.count(role));
    Role::ALL.into_iter().map(|role| PAWNS[role] * surplus(role)).sum()
}

/// The same inputs in the second view.
pub fn mirrored(inputs: &[u16]) -> Inputs {
    inputs.iter().map(|&input| MIRRORED_INPUT[usize::from(input)]).collect()
}

/// It must always be used with the same network and armies.
#[derive(Default)]
pub(crate) struct SetupAccumulator {
    /// What the rest stands for.
    setup: Option<SetupIdentity>,
    head_start: i32,
    needs_havens: bool,
    inputs: Inputs,
    /// How often each input is among those.
    counts: Vec<u8>,
    /// Zeros, for the next setup's counts.
    spare_counts: Vec<u8>,
    /// Both, end to end.
    views: Vec<Block>,
}

impl SetupAccumulator {
    /// The value for the side to drop.
    pub fn evaluate(&mut self, network: &Network, kernel: Kernel, setup: &Setup) -> i32 {
        let map = AttackMap::of(setup);
        self.update(network, kernel, &map);
        let views = self.views.split_at(network.blocks).into();
        let for_white = network.output(kernel, value_head(setup), views)
            + self.head_start
            + dead_ends::balance(&map, self.needs_havens);
        setup.turn().fold_wb(for_white, -for_white).clamp(-MAX_EVAL, MAX_EVAL)
    }

    pub fn rate_drops(
        &mut self,
        network: &Network,
        kernel: Kernel,
        setup: &Setup,
        mut visit: impl FnMut(Move, i32),
    ) {
        let map = AttackMap::of(setup);
        self.update(network, kernel, &map);
        let (mut list, mut outputs) = (DropList::default(), [0; MOST_HEADS]);
        list_drops(&map, &mut list);
        network.rough_outputs(kernel, &self.views, &list.heads, &mut outputs);
        for &(role, to, places) in &list.drops {
            let prior = places.iter().map(|&place| outputs[usize::from(place)]).sum();
            visit(Move::Put { role, to }, prior);
        }
    }

    fn update(&mut self, network: &Network, kernel: Kernel, map: &AttackMap) {
        match self.setup.replace(map.setup.identity()) {
            Some(last) if Some(&last) == self.setup.as_ref() => return,
            Some(_) => {}
            None => {
                (self.counts, self.spare_counts) = (vec![0; INPUTS], vec![0; INPUTS]);
                self.views = network.bias().repeat(VIEWS);
                let rules = map.setup.rules();
                self.head_start = head_start(rules);
                self.needs_havens = dead_ends::needs_havens(rules);
            }
        }
        let new = inputs(map);
        let (old_counts, new_counts) =
            (&mut self.counts[..INPUTS], &mut self.spare_counts[..INPUTS]);
        let (mut added, mut removed) = (Inputs::new(), Inputs::new());
        sift(&new, &mut added, |input| {
            new_counts[input] += 1;
            new_counts[input] > old_counts[input]
        });
        sift(&self.inputs, &mut removed, |input| {
            old_counts[input] -= 1;
            old_counts[input] >= new_counts[input]
        });
        std::mem::swap(&mut self.counts, &mut self.spare_counts);
        self.inputs = new;

        let (plain, image) = self.views.split_at_mut(network.blocks);
        kernel.add_rows(plain, &network.rows, &added, &removed);
        for input in added.iter_mut().chain(&mut removed) {
            *input = MIRRORED_INPUT[usize::from(*input)];
        }
        kernel.add_rows(image, &network.rows, &added, &removed);
    }
}

/// Keeps the inputs that pass the test. Which do is hard to predict, so the answers go into a mask,
/// and neither a branch nor an address waits for them.
#[inline]
fn sift(inputs: &[u16], kept: &mut Inputs, mut passes: impl FnMut(usize) -> bool) {
    for chunk in inputs.chunks(64) {
        let answers = chunk.iter().rev().map(|&input| u64::from(passes(input.into())));
        for place in Bitboard(answers.fold(0, |mask, answer| 2 * mask + answer)) {
            kept.push(chunk[place as usize]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::{Networks, Purpose};
    use tabiya_rules::random_positions;

    #[test]
    fn updates_equal_a_fresh_evaluation() {
        let (networks, kernel) = (Networks::embedded(), Kernel::fastest());
        let network = networks.get(Purpose::RandomOpening);
        let mut updated = SetupAccumulator::default();
        let setups = random_positions(5).filter_map(|position| position.setup().cloned());
        for setup in setups.take(2000) {
            let mut fresh = SetupAccumulator::default();
            let value = fresh.evaluate(network, kernel, &setup);
            assert_eq!(updated.evaluate(network, kernel, &setup), value);
            assert!(updated.views == fresh.views);
        }
    }

    #[test]
    fn the_second_view_sees_the_mirror_image() {
        let sorted = |mut inputs: Inputs| {
            inputs.sort_unstable();
            inputs
        };
        let setups = random_positions(6).filter_map(|position| position.setup().cloned());
        for mut setup in setups.take(2000) {
            setup.set_earns_castling(false);
            let seen = mirrored(&inputs(&AttackMap::of(&setup)));
            assert_eq!(sorted(seen), sorted(inputs(&AttackMap::of(&setup.mirrored()))));
        }
    }
}
