//! The kernels for AVX2 and AVX-512, written once over either register width.

macro_rules! kernels {
    ($module:ident, $feature:literal, $vector:ident,
     $splat:ident, $add:ident, $sub:ident, $max:ident, $min:ident,
     $multiply:ident, $multiply_pairs:ident, $add_wide:ident, $multiply_byte_pairs:ident) => {
        pub(super) mod $module {
            use std::arch::x86_64::{$add, $add_wide, $max, $min, $multiply, $multiply_pairs};
            use std::arch::x86_64::{$multiply_byte_pairs, $splat, $sub, $vector as Vector};
            use std::iter::zip;

            use bytemuck::{cast, cast_slice, cast_slice_mut};

            use crate::eval::kernels::{Block, Change, QA, WIDTH_STEP};

            const LANES: usize = size_of::<Vector>() / size_of::<i16>();
            /// A stretch of a layer that stays in registers.
            type Tile = [Vector; WIDTH_STEP / LANES];

            fn tiles(blocks: &[Block]) -> &[Tile] {
                cast_slice(blocks)
            }

            #[target_feature(enable = $feature)]
            pub(crate) fn add_rows(
                layer: &mut [Block],
                table: &[Block],
                added: &[u16],
                removed: &[u16],
            ) {
                let (layer, table): (&mut [Tile], _) = (cast_slice_mut(layer), tiles(table));
                let stride = layer.len();
                for (column, tile) in layer.iter_mut().enumerate() {
                    let weights = |&row: &u16| &table[usize::from(row) * stride + column];
                    let mut sums = *tile;
                    for weights in added.iter().map(weights) {
                        zip(&mut sums, weights).for_each(|(sum, &row)| *sum = $add(*sum, row));
                    }
                    for weights in removed.iter().map(weights) {
                        zip(&mut sums, weights).for_each(|(sum, &row)| *sum = $sub(*sum, row));
                    }
                    *tile = sums;
                }
            }

            #[target_feature(enable = $feature)]
            pub(crate) fn update<const LAYERS: usize, const REMOVED: usize>(
                layers: &mut [Block],
                parents: &[Block],
                table: &[Block],
                changes: [Change<REMOVED>; LAYERS],
            ) {
                for change in changes {
                    let (layer, parent, added, removed) =
                        change.parts::<Tile>(layers, parents, table);
                    for column in 0..layer.len() {
                        let mut sums = parent[column];
                        zip(&mut sums, added[column]).for_each(|(sum, row)| *sum = $add(*sum, row));
                        for row in removed {
                            zip(&mut sums, row[column])
                                .for_each(|(sum, row)| *sum = $sub(*sum, row));
                        }
                        layer[column] = sums;
                    }
                }
            }

            #[target_feature(enable = $feature)]
            pub(crate) fn screlu_dot<const VIEWS: usize>(
                layers: [&[Block]; VIEWS],
                weights: &[Block],
            ) -> i32 {
                let (zero, one) = ($splat(0), $splat(QA as i16));
                // Several sums, so that no product waits for the one before.
                let mut sums: Tile = [zero; _];
                for (view, layer) in layers.into_iter().enumerate() {
                    for (values, weights) in
                        zip(tiles(layer), tiles(&weights[view * layer.len()..]))
                    {
                        for (sum, (&value, &weight)) in zip(&mut sums, zip(values, weights)) {
                            // The weight goes in first: that product fits 16 bits, a square does not.
                            let clipped = $min($max(value, zero), one);
                            let weighted = $multiply(clipped, weight);
                            *sum = $add_wide(*sum, $multiply_pairs(weighted, clipped));
                        }
                    }
                }
                total(sums.into_iter().fold(zero, |all, sum| $add_wide(all, sum)))
            }

            #[target_feature(enable = $feature)]
            pub(crate) fn dot_bytes(
                activations: &[Block],
                table: &[Block],
                chosen: &[u16],
                sums: &mut [i32],
            ) {
                type ByteTile = [Vector; WIDTH_STEP / size_of::<Vector>()];
                let (activations, table): (&[ByteTile], &[ByteTile]) =
                    (cast_slice(activations), cast_slice(table));
                for (&row, sum) in zip(chosen, sums) {
                    let mut wide = $splat(0);
                    for tiles in zip(activations, &table[usize::from(row) * activations.len()..]) {
                        for (&activation, &weight) in zip(tiles.0, tiles.1) {
                            let pairs = $multiply_byte_pairs(activation, weight);
                            wide = $add_wide(wide, $multiply_pairs(pairs, $splat(1)));
                        }
                    }
                    *sum = total(wide);
                }
            }

            #[inline]
            fn total(sums: Vector) -> i32 {
                cast::<_, [i32; LANES / 2]>(sums).into_iter().fold(0, i32::wrapping_add)
            }
        }
    };
}

kernels! {
    avx2, "avx2", __m256i,
    _mm256_set1_epi16, _mm256_add_epi16, _mm256_sub_epi16, _mm256_max_epi16, _mm256_min_epi16,
    _mm256_mullo_epi16, _mm256_madd_epi16, _mm256_add_epi32, _mm256_maddubs_epi16
}

kernels! {
    avx512, "avx512bw", __m512i,
    _mm512_set1_epi16, _mm512_add_epi16, _mm512_sub_epi16, _mm512_max_epi16, _mm512_min_epi16,
    _mm512_mullo_epi16, _mm512_madd_epi16, _mm512_add_epi32, _mm512_maddubs_epi16
}
