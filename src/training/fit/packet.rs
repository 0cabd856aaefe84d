//! Examples, laid out so that each slice of a model can stream through them.
//!
//! Neighbouring samples have most of their inputs in common. Those rows are summed once for a run
//! of neighbours, and their gradient is spread once, which makes training several times faster.

use std::ops::Range;

use tabiya_engine::eval::network::{Shape, VIEWS};
use tabiya_engine::eval::setup::PriorHeads;

use super::example::Example;

#[derive(Default)]
pub(super) struct Packet {
    pub runs: Vec<Run>,
    pub lessons: Vec<Lesson>,
    /// Inputs, and how often each must be added.
    pub terms: Vec<(u16, f32)>,
    /// The heads to read. Outputs and their slopes are listed in the same order.
    pub heads: Vec<u16>,
    /// For each drop, the places of its heads among those of its lesson.
    pub drops: Vec<PriorHeads>,
}

pub(super) struct Run {
    /// For each view, the terms that most of the run has. The bias is one of them.
    pub common: [Range<usize>; VIEWS],
    pub lessons: Range<usize>,
}

/// One example's part of each list.
pub(super) struct Lesson {
    /// For each view, how it differs from its run.
    pub own: [Range<usize>; VIEWS],
    pub first_view: usize,
    /// The value head comes first.
    pub heads: Range<usize>,
    /// The best drop comes first.
    pub drops: Range<usize>,
    pub value: f32,
}

/// Fills a packet, run by run.
pub(super) struct Packer {
    pub packet: Packet,
    /// For each input. They are zero between calls.
    counts: Vec<i16>,
    /// For each head. They are `None` between calls.
    places: Vec<Option<u16>>,
}

impl Packer {
    pub(super) fn new(shape: Shape) -> Self {
        let (counts, places) = (vec![0; shape.inputs], vec![None; shape.heads]);
        Self { packet: Packet::default(), counts, places }
    }

    pub(super) fn push(&mut self, run: &[Example]) {
        let common: [_; VIEWS] = std::array::from_fn(|view| self.push_common(run, view));
        let first_lesson = self.packet.lessons.len();
        for example in run {
            let own =
                std::array::from_fn(|view| self.push_own(&example.inputs[view], &common[view]));
            let (heads, drops) = self.push_heads(example);
            let Example { first_view, value, .. } = *example;
            self.packet.lessons.push(Lesson { own, first_view, heads, drops, value });
        }
        self.packet.runs.push(Run { common, lessons: first_lesson..self.packet.lessons.len() });
    }

    fn push_common(&mut self, run: &[Example], view: usize) -> Range<usize> {
        let (terms, counts) = (&mut self.packet.terms, &mut self.counts[..]);
        let start = terms.len();
        terms.push((counts.len() as u16, 1.0));
        let all = || run.iter().flat_map(|example| &example.inputs[view]);
        all().for_each(|&input| counts[usize::from(input)] += 1);
        all().for_each(|&input| {
            if 2 * std::mem::take(&mut counts[usize::from(input)]) as usize > run.len() {
                terms.push((input, 1.0));
            }
        });
        start..terms.len()
    }

    fn push_own(&mut self, active: &[u16], common: &Range<usize>) -> Range<usize> {
        let (terms, counts) = (&mut self.packet.terms, &mut self.counts[..]);
        let (start, without_bias) = (terms.len(), common.start + 1..common.end);
        for &input in active {
            counts[usize::from(input)] += 1;
        }
        for index in without_bias {
            let input = terms[index].0;
            let surplus = std::mem::take(&mut counts[usize::from(input)]) - 1;
            if surplus != 0 {
                terms.push((input, surplus.into()));
            }
        }
        for &input in active {
            let count = std::mem::take(&mut counts[usize::from(input)]);
            if count != 0 {
                terms.push((input, count.into()));
            }
        }
        start..terms.len()
    }

    /// Many drops share a head, which is then read and taught only once.
    fn push_heads(&mut self, example: &Example) -> (Range<usize>, Range<usize>) {
        let Packet { heads, drops, .. } = &mut self.packet;
        let (first_head, first_drop) = (heads.len(), drops.len());
        heads.push(example.value_head as u16);
        let mut place_of = |head: u16| {
            *self.places[usize::from(head)].get_or_insert_with(|| {
                heads.push(head);
                (heads.len() - 1 - first_head) as u16
            })
        };
        drops.extend(example.drops.iter().map(|its_heads| its_heads.map(&mut place_of)));
        heads[first_head..].iter().for_each(|&head| self.places[usize::from(head)] = None);
        (first_head..heads.len(), first_drop..drops.len())
    }
}
