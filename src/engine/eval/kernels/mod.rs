//! The vector arithmetic of the networks, chosen for the processor at run time.
//!
//! All of it wraps on overflow, so that every kernel gives exactly the same result.

#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(target_feature = "simd128")]
mod simd128;
#[cfg(target_arch = "x86_64")]
mod x86;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

pub(super) use portable::activation;

use super::layer_stack::LayerStack;

/// What 1.0 is in an accumulator.
pub const QA: i32 = 255;
/// The width of an accumulator is a multiple of this.
pub const WIDTH_STEP: usize = 128;
/// The widest accumulator of a network file.
pub const MAX_WIDTH: usize = 2048;
/// The outputs of [`Kernel::affine`]: as many 32-bit sums as fill a block.
pub const L2: usize = 16;
/// An activation is a byte once its square is shifted by this.
const ACTIVATION_SHIFT: u32 = 9;

/// A cache line of weights or hidden values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [i16; Block::LEN]);

impl Block {
    pub const LEN: usize = 32;
    pub const ZERO: Self = Self([0; Self::LEN]);
}

/// The rows by which one of a pair of layers differs from its parent.
#[derive(Clone, Copy)]
pub(crate) struct Change<const REMOVED: usize> {
    pub layer: usize,
    pub added: u16,
    pub removed: [u16; REMOVED],
}

/// The layer to write, its parent, the row to add and those to take away.
type Parts<'a, T, const REMOVED: usize> = (&'a mut [T], &'a [T], &'a [T], [&'a [T]; REMOVED]);

impl<const REMOVED: usize> Change<REMOVED> {
    /// In a kernel's own units. All are cut to one length, so that its loop checks no bounds.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "the loop must see that the lengths are equal")]
    fn parts<'a, T: Pod>(
        self,
        layers: &'a mut [Block],
        parents: &'a [Block],
        table: &'a [Block],
    ) -> Parts<'a, T, REMOVED> {
        let (layers, parents, table): (&mut [T], &[T], &[T]) =
            (cast_slice_mut(layers), cast_slice(parents), cast_slice(table));
        let length = layers.len() / 2;
        let row = |row: u16| &table[usize::from(row) * length..][..length];
        (
            &mut layers[self.layer * length..][..length],
            &parents[self.layer * length..][..length],
            row(self.added),
            self.removed.map(row),
        )
    }
}

/// A set of routines that this processor is known to support.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(InstructionSet);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum InstructionSet {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx512Vnni,
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(target_feature = "simd128")]
    Simd128,
}

macro_rules! dispatch {
    ($kernel:ident.$routine:ident($($argument:expr),*)) => {
        match $kernel.0 {
            InstructionSet::Portable => portable::$routine($($argument),*),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: only `Kernel::supported` makes this kernel, after detecting AVX2.
            InstructionSet::Avx2 => unsafe { x86::avx2::$routine($($argument),*) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: only `Kernel::supported` makes this kernel, after detecting AVX-512BW.
            InstructionSet::Avx512 => unsafe { x86::avx512::$routine($($argument),*) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: only `Kernel::supported` makes this kernel, after detecting VNNI as well.
            InstructionSet::Avx512Vnni => unsafe { x86::avx512_vnni::$routine($($argument),*) },
            #[cfg(target_arch = "aarch64")]
            // SAFETY: only `Kernel::supported` makes this kernel, after detecting NEON.
            InstructionSet::Neon => unsafe { neon::$routine($($argument),*) },
            #[cfg(target_feature = "simd128")]
            InstructionSet::Simd128 => simd128::$routine($($argument),*),
        }
    };
}

impl Kernel {
    /// Every kernel that runs here, slowest first.
    pub fn supported() -> impl Iterator<Item = Self> {
        let detected = [
            (InstructionSet::Portable, true),
            #[cfg(target_arch = "x86_64")]
            (InstructionSet::Avx2, is_x86_feature_detected!("avx2")),
            #[cfg(target_arch = "x86_64")]
            (InstructionSet::Avx512, is_x86_feature_detected!("avx512bw")),
            #[cfg(target_arch = "x86_64")]
            (
                InstructionSet::Avx512Vnni,
                is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vnni"),
            ),
            #[cfg(target_arch = "aarch64")]
            (InstructionSet::Neon, std::arch::is_aarch64_feature_detected!("neon")),
            #[cfg(target_feature = "simd128")]
            (InstructionSet::Simd128, true),
        ];
        detected.into_iter().filter_map(|(set, is_supported)| is_supported.then_some(Self(set)))
    }

    pub fn fastest() -> Self {
        Self::supported().last().unwrap_or(Self(InstructionSet::Portable))
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            InstructionSet::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => "avx512",
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512Vnni => "avx512vnni",
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon => "neon",
            #[cfg(target_feature = "simd128")]
            InstructionSet::Simd128 => "simd128",
        }
    }

    /// Adds some of the table's rows to `layer`, and takes others away. Rows are as long as `layer`.
    #[inline]
    pub fn add_rows(self, layer: &mut [Block], table: &[Block], added: &[u16], removed: &[u16]) {
        dispatch!(self.add_rows(layer, table, added, removed));
    }

    /// Makes some of a pair of layers from their parents and the table's rows.
    #[inline]
    pub(crate) fn update<const LAYERS: usize, const REMOVED: usize>(
        self,
        layers: &mut [Block],
        parents: &[Block],
        table: &[Block],
        changes: [Change<REMOVED>; LAYERS],
    ) {
        dispatch!(self.update(layers, parents, table, changes));
    }

    /// The sum over the layers, end to end, of each clipped value squared times its weight.
    #[inline]
    pub(crate) fn screlu_dot<const VIEWS: usize>(
        self,
        layers: [&[Block]; VIEWS],
        weights: &[Block],
    ) -> i32 {
        dispatch!(self.screlu_dot(layers, weights))
    }

    /// For each chosen row of the table, its dot product with `activations`. Here the blocks hold
    /// bytes: activations from 0 to 127, and signed weights.
    #[inline]
    pub(crate) fn dot_bytes(
        self,
        activations: &[Block],
        table: &[Block],
        chosen: &[u16],
        sums: &mut [i32],
    ) {
        dispatch!(self.dot_bytes(activations, table, chosen, sums));
    }

    /// A layer of bytes, most of them zero. Each four activations, from 0 to 127, have a block of
    /// signed weights, which holds four for each output.
    #[inline]
    pub fn affine(self, activations: &[Block], weights: &[Block]) -> [i32; L2] {
        dispatch!(self.affine(activations, weights))
    }

    /// What a stack makes of the two views' accumulators.
    #[inline]
    pub(crate) fn stack_output(self, views: [&[Block]; 2], stack: &LayerStack) -> f32 {
        dispatch!(self.stack_output(views, stack))
    }
}

/// Starts fetching the cache lines of a value that will soon be read.
#[inline]
pub fn prefetch<T: ?Sized>(value: &T) {
    const CACHE_LINE: usize = 64;
    for offset in (0..size_of_val(value)).step_by(CACHE_LINE) {
        let line = std::ptr::from_ref(value).cast::<i8>().wrapping_add(offset);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a prefetch is only a hint, and every x86-64 processor has the instruction.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(line);
        }
        let _ = line;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kernel_multiplies_bytes_alike() {
        const BLOCKS: usize = 6;
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut activations, mut table) = ([Block::ZERO; BLOCKS], [Block::ZERO; 3 * BLOCKS]);
        cast_slice_mut(&mut activations).fill_with(|| rng.i8(0..));
        cast_slice_mut(&mut table).fill_with(|| rng.i8(-127..));
        let bytes = |blocks| cast_slice::<Block, i8>(blocks).iter().map(|&byte| i32::from(byte));
        let plain = [2, 0].map(|row| {
            bytes(&activations).zip(bytes(&table[row * BLOCKS..])).map(|(a, w)| a * w).sum::<i32>()
        });
        for kernel in Kernel::supported() {
            let mut sums = [0; 2];
            kernel.dot_bytes(&activations, &table, &[2, 0], &mut sums);
            assert_eq!(sums, plain, "{kernel:?}");
        }
    }

    #[test]
    fn every_kernel_skips_only_the_zeros_of_a_sparse_layer() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut activations, mut weights) = ([Block::ZERO; 6], [Block::ZERO; 6 * 16]);
        cast_slice_mut(&mut activations)
            .fill_with(|| if rng.u8(..8) == 0 { rng.i8(0..) } else { 0 });
        cast_slice_mut(&mut weights).fill_with(|| rng.i8(..));
        let (inputs, table): (&[i8], &[[[i8; 4]; L2]]) =
            (cast_slice(&activations), cast_slice(&weights));
        let product =
            |at: usize, unit: usize| i32::from(inputs[at]) * i32::from(table[at / 4][unit][at % 4]);
        let plain = std::array::from_fn(|unit| (0..inputs.len()).map(|at| product(at, unit)).sum());
        for kernel in Kernel::supported() {
            assert_eq!(kernel.affine(&activations, &weights), plain, "{kernel:?}");
        }
    }

    #[test]
    fn every_kernel_gives_a_stack_the_output_of_plain_arithmetic() {
        const WIDTH: usize = 256;
        let mut rng = fastrand::Rng::with_seed(1);
        let mut stack = LayerStack {
            l1_weights: vec![Block::ZERO; WIDTH / 2],
            l1_scales: [4e-6; L2],
            dense: Zeroable::zeroed(),
        };
        cast_slice_mut(&mut stack.l1_weights).fill_with(|| rng.i8(..));
        cast_slice_mut(std::slice::from_mut(&mut stack.dense)).fill_with(|| rng.f32() - 0.4);
        let mut views = [[Block::ZERO; 2 * WIDTH / Block::LEN]; 2];
        cast_slice_mut(&mut views).fill_with(|| rng.i16(-200..400));

        let weights: &[[[[i8; 2]; 2]; L2]] = cast_slice(&stack.l1_weights);
        let product = |output: usize, unit: usize, view: usize| {
            let clipped = i32::from(cast_slice::<_, i16>(&views[view])[unit]).clamp(0, QA);
            (clipped * clipped + 256) / 512 * i32::from(weights[unit / 2][output][unit % 2][view])
        };
        let sums = std::array::from_fn(|output| {
            (0..WIDTH).map(|unit| product(output, unit, 0) + product(output, unit, 1)).sum()
        });
        for kernel in Kernel::supported() {
            let output = kernel.stack_output([&views[0], &views[1]], &stack);
            assert_eq!(output.to_bits(), stack.output(sums).to_bits(), "{kernel:?}");
        }
    }

    #[test]
    fn every_kernel_agrees_exactly_with_plain_arithmetic() {
        const BLOCKS: usize = 12;
        let mut rng = fastrand::Rng::with_seed(1);
        let mut random = |rows: usize, limit: i16| -> Vec<Block> {
            let block = |_| Block(std::array::from_fn(|_| rng.i16(-limit..=limit)));
            (0..rows * BLOCKS).map(block).collect()
        };
        let flat = |blocks: &[Block]| cast_slice::<Block, i16>(blocks).to_vec();
        for limit in [200, i16::MAX] {
            let (table, weights) = (random(6, limit), random(2, 127));
            let row = |index: usize| &table[index * BLOCKS..][..BLOCKS];
            let plain_sum = |rows: &[usize]| -> Vec<i16> {
                let at = |i| rows.iter().fold(0, |sum: i16, &r| sum.wrapping_add(flat(row(r))[i]));
                (0..BLOCKS * Block::LEN).map(at).collect()
            };
            let (first, second) = (plain_sum(&[5, 0, 2, 2]), plain_sum(&[5, 2, 4]));
            let products =
                first.iter().chain(&second).zip(flat(&weights)).map(|(&value, weight)| {
                    i32::from(value.clamp(0, 255)).pow(2) * i32::from(weight)
                });
            let dot = products.fold(0, i32::wrapping_add);

            for kernel in Kernel::supported() {
                let mut parent = row(5).to_vec();
                kernel.add_rows(&mut parent, &table, &[0, 1, 2, 2], &[1]);
                let mut pair = [Block::ZERO; 2 * BLOCKS];
                let change = Change { layer: 1, added: 4, removed: [0, 2] };
                kernel.update(&mut pair, &[row(3), &parent].concat(), &table, [change]);
                let child = &pair[BLOCKS..];
                assert_eq!((&flat(&parent), &flat(child)), (&first, &second), "{kernel:?}");
                assert_eq!(kernel.screlu_dot([&parent, child], &weights), dot, "{kernel:?}");
            }
        }
    }
}
