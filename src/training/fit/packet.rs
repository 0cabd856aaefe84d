//! Samples as a network sees them, laid out so that each slice of a model can stream through them.
//!
//! Neighbouring samples have most of their inputs in common. Those rows are summed once for a run
//! of neighbours, and their gradient is spread once, which makes training several times faster.

use std::array::from_fn;
use std::iter::zip;

use shakmaty::{Board, Color};
use tabiya_engine::eval::network::{OUTPUT_SCALE, Shape, VIEWS};
use tabiya_engine::eval::play::{self, KingBuckets, arrivals};
use tabiya_engine::eval::setup::{self, AttackMap, DropList, PriorHeads};
use tabiya_rules::Setup;

use crate::Scope;
use crate::data::Sample;

/// An input, and how often its row must be added.
pub(super) type Term = (u16, f32);

/// A part of one of a packet's lists.
#[derive(Clone, Copy, Default)]
pub(super) struct Span(u32, u32);

impl Span {
    fn since<T>(start: usize, list: &[T]) -> Self {
        Self(start as u32, list.len() as u32)
    }

    #[inline]
    pub(super) fn start(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(super) fn of<T>(self, list: &[T]) -> &[T] {
        &list[self.0 as usize..self.1 as usize]
    }

    #[inline]
    pub(super) fn of_mut<T>(self, list: &mut [T]) -> &mut [T] {
        &mut list[self.0 as usize..self.1 as usize]
    }
}

#[derive(Default)]
pub(super) struct Packet {
    pub runs: Vec<Run>,
    pub examples: Vec<Example>,
    pub terms: Vec<Term>,
    /// The heads to read.
    pub heads: Vec<u16>,
    /// For each drop, the places of its heads among those of its example.
    pub drops: Vec<PriorHeads>,
    /// An error in the expected score pulls no harder than one of this size.
    pub most_pull: f32,
}

pub(super) struct Run {
    /// For each view, the terms that most of the run has. The bias is one of them.
    pub common: [Span; VIEWS],
    pub examples: Span,
}

pub(super) struct Example {
    /// For each view, how it differs from its run.
    pub own: [Span; VIEWS],
    /// The value head comes first.
    pub heads: Span,
    /// The best drop comes first. There are none if the prior is not being taught.
    pub drops: Span,
    /// What the value head should say.
    pub target: f32,
    pub value_head: u16,
    /// The view that the heads read first.
    pub first_view: u8,
}

impl Packet {
    pub(super) fn new(shape: Shape, scope: &Scope, runs: &[&[Sample]]) -> Self {
        // In play, the labels furthest off are tactics that the search will find anyway. A setup's
        // label is noisy, and only the plain mean of many is right.
        let most_pull = if scope.has_drops() { 1.0 } else { 0.08 };
        let mut packet = Self { most_pull, ..Self::default() };
        if scope.has_drops() {
            let mut packer = SetupPacker::new(shape);
            for run in runs {
                packer.push(&mut packet, scope, run);
            }
        } else {
            let (buckets, mut boards) = (king_buckets(shape), Vec::new());
            for &run in runs {
                boards.clear();
                boards.extend(run.iter().map(Sample::board));
                let mut start = 0;
                while start < run.len() {
                    let end = start + kindred(buckets, &boards[start..]);
                    packet.push_play(buckets, &run[start..end], &boards[start..end]);
                    start = end;
                }
            }
        }
        packet
    }

    /// What a run has in common is its first position, of which the others are mostly children.
    fn push_play(&mut self, buckets: KingBuckets, run: &[Sample], boards: &[Board]) {
        let (base, first) = (&boards[0], self.examples.len());
        let views = Color::ALL.map(|side| buckets.view(side, base));
        let common = views.map(|view| {
            let start = self.terms.len();
            self.terms.push((buckets.inputs() as u16, 1.0));
            Span(start as u32, self.push_terms(&view.inputs(base), &[]).1)
        });
        for (sample, board) in zip(run, boards) {
            let (came, went) = (arrivals(base, board), arrivals(board, base));
            let own = from_fn(|at| {
                let (old, new) = (views[at], buckets.view(Color::ALL[at], board));
                if old == new {
                    self.push_terms(&old.of_men(&came), &old.of_men(&went))
                } else {
                    self.push_terms(&new.inputs(board), &old.inputs(base))
                }
            });
            let value_head = play::head(board) as u16;
            self.heads.push(value_head);
            self.examples.push(Example {
                own,
                heads: Span::since(self.heads.len() - 1, &self.heads),
                drops: Span::default(),
                target: sample.score() as f32 / OUTPUT_SCALE as f32,
                value_head,
                first_view: u8::from(sample.turn() != Color::ALL[0]),
            });
        }
        self.runs.push(Run { common, examples: Span::since(first, &self.examples) });
    }

    fn push_terms(&mut self, added: &[u16], removed: &[u16]) -> Span {
        let start = self.terms.len();
        self.terms.extend(added.iter().map(|&input| (input, 1.0)));
        self.terms.extend(removed.iter().map(|&input| (input, -1.0)));
        Span::since(start, &self.terms)
    }
}

/// How many boards are best told as changes to the first. A stranger alone costs less than a new
/// start, but two in a row mean that the game has moved on, or that another has begun.
fn kindred(buckets: KingBuckets, boards: &[Board]) -> usize {
    const MOST_CHANGES: usize = 12;
    let base = &boards[0];
    let is_stranger = |board: &Board| {
        (base.occupied() ^ board.occupied()).count() > MOST_CHANGES
            || Color::ALL.iter().any(|&side| buckets.view(side, base) != buckets.view(side, board))
    };
    boards.windows(2).position(|pair| pair.iter().all(is_stranger)).unwrap_or(boards.len())
}

fn king_buckets(shape: Shape) -> KingBuckets {
    KingBuckets::with_inputs(shape.inputs).expect("a play model has the shape of some file")
}

/// Runs with the same key use the same rows, which then stay in the cache.
pub(super) fn locality(shape: Shape, board: &Board) -> impl Ord + use<> {
    let [white, black] = Color::ALL.map(|side| king_buckets(shape).view(side, board).bucket);
    (white.max(black), white.min(black), play::head(board))
}

/// A drop changes many inputs, so what a run of setups has in common is found by counting.
struct SetupPacker {
    /// For each input. They are zero between calls.
    counts: Vec<i16>,
}

impl SetupPacker {
    fn new(shape: Shape) -> Self {
        Self { counts: vec![0; shape.inputs] }
    }

    fn push(&mut self, packet: &mut Packet, scope: &Scope, run: &[Sample]) {
        let first = packet.examples.len();
        let mut inputs = [Vec::new(), Vec::new()];
        for sample in run {
            let (rules, of_rules) = scope.rules(sample.rules());
            let setup = Setup::with_board(rules, &sample.board());
            let map = AttackMap::of(&setup);
            let plain = setup::inputs(&map);
            inputs[1].push([&setup::mirrored(&plain), of_rules].concat());
            inputs[0].push([&plain, of_rules].concat());
            let value_head = setup::value_head(&setup) as u16;
            let (heads, drops) = push_heads(packet, value_head, &map, sample);
            let for_white = setup.turn().fold_wb(1, -1) * sample.score();
            let known = setup::head_start(&rules) + setup::peril(&map);
            let target = (for_white - known) as f32 / OUTPUT_SCALE as f32;
            let own = Default::default();
            packet.examples.push(Example { own, heads, drops, target, value_head, first_view: 0 });
        }
        let common = from_fn(|view| {
            let all = inputs[view].iter().flatten();
            let common = self.push_common(&mut packet.terms, all, run.len());
            for (example, active) in packet.examples[first..].iter_mut().zip(&inputs[view]) {
                example.own[view] = self.push_own(&mut packet.terms, active, common);
            }
            common
        });
        packet.runs.push(Run { common, examples: Span::since(first, &packet.examples) });
    }

    fn push_common<'a>(
        &mut self,
        terms: &mut Vec<Term>,
        all: impl Iterator<Item = &'a u16> + Clone,
        examples: usize,
    ) -> Span {
        let (start, counts) = (terms.len(), &mut self.counts[..]);
        terms.push((counts.len() as u16, 1.0));
        all.clone().for_each(|&input| counts[usize::from(input)] += 1);
        all.for_each(|&input| {
            if 2 * std::mem::take(&mut counts[usize::from(input)]) as usize > examples {
                terms.push((input, 1.0));
            }
        });
        Span::since(start, terms)
    }

    fn push_own(&mut self, terms: &mut Vec<Term>, active: &[u16], common: Span) -> Span {
        let (start, counts) = (terms.len(), &mut self.counts[..]);
        for &input in active {
            counts[usize::from(input)] += 1;
        }
        let without_bias = common.start() + 1..common.1 as usize;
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
        Span::since(start, terms)
    }
}

/// The value head, and after it those of the drops.
fn push_heads(
    Packet { heads, drops, .. }: &mut Packet,
    value_head: u16,
    map: &AttackMap,
    sample: &Sample,
) -> (Span, Span) {
    let (first_head, first_drop) = (heads.len(), drops.len());
    heads.push(value_head);
    if let Some(best) = sample.best_drop() {
        let mut list = DropList::default();
        setup::list_drops(map, &mut list);
        heads.extend(list.heads);
        for (role, to, places) in list.drops {
            drops.push(places.map(|place| place + 1));
            if (role, to) == best {
                drops[first_drop..].rotate_right(1);
            }
        }
    }
    (Span::since(first_head, heads), Span::since(first_drop, drops))
}
