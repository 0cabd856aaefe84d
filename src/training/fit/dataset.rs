//! The samples to learn from, and those that show whether what was learned carries over.

use fastrand::Rng;
use tabiya_files::Fallible;
use tabiya_rules::RuleSet;

use crate::data::Sample;
use crate::data::chunks::Chunk;

/// Unless told otherwise, one chunk in so many is held out, and never more than the second number.
const HELD_OUT_SHARE: usize = 100;
const MOST_HELD_OUT: usize = 2;

pub(crate) struct Dataset {
    pub(super) rules: RuleSet,
    trained: Vec<Chunk>,
    /// Whole chunks, so that no game is on both sides.
    held_out: Vec<Chunk>,
}

impl Dataset {
    /// The last chunks are held out, unless there is only one.
    pub fn new(rules: RuleSet, mut chunks: Vec<Chunk>, held_out: Option<usize>) -> Fallible<Self> {
        chunks.retain(|chunk| !chunk.is_empty());
        // Only the drop phase has best drops, and each of its games has some.
        let is_of_drops = |chunk: &Chunk| chunk.iter().any(|sample| sample.best_drop().is_some());
        if chunks.iter().any(|chunk| is_of_drops(chunk) != rules.has_drops()) {
            return Err("the data folders hold samples of the other phase".into());
        }
        let spare = chunks.len().checked_sub(1).ok_or("the data folders hold too few samples")?;
        let held_out = held_out.unwrap_or(spare.div_ceil(HELD_OUT_SHARE).min(MOST_HELD_OUT));
        let held_out = chunks.split_off(chunks.len() - held_out.min(spare));
        Ok(Self { rules, trained: chunks, held_out })
    }

    /// Deals every run of neighbours once, in a random order, before it deals any again.
    pub(super) fn shuffled(&self, run: usize, rng: &mut Rng) -> impl Iterator<Item = &[Sample]> {
        let mut runs: Vec<_> = self.trained.iter().flat_map(|chunk| chunk.chunks(run)).collect();
        (0..runs.len()).cycle().map(move |next| {
            let drawn = rng.usize(next..runs.len());
            runs.swap(next, drawn);
            runs[next]
        })
    }

    pub(super) fn held_out(&self, run: usize) -> impl Iterator<Item = &[Sample]> {
        self.held_out.iter().flat_map(move |chunk| chunk.chunks(run))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tabiya_rules::Position;
    use tabiya_rules::Variant;

    #[test]
    fn whole_chunks_are_held_out_and_the_rest_is_dealt_once_a_round() {
        let position = Position::start(Variant::Chess);
        let chunk = |first| (first..first + 5).map(|n| Sample::new(&position, n, None)).collect();
        let dataset =
            Dataset::new(Variant::Chess.into(), [0, 5, 10].map(chunk).into(), None).unwrap();
        assert!(dataset.held_out(2).flatten().map(Sample::score).eq(10..15));

        let mut rng = Rng::with_seed(1);
        let mut runs = dataset.shuffled(2, &mut rng);
        for _ in 0..2 {
            let mut round: Vec<i32> = runs.by_ref().take(6).flatten().map(Sample::score).collect();
            assert!(!round.is_sorted());
            round.sort_unstable();
            assert!(round.into_iter().eq(0..10));
        }
    }
}
