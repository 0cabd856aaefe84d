//! The kernels for AVX2 and AVX-512, written once over either register width.

macro_rules! kernels {
    ($module:ident, $feature:literal, $vector:ident,
     $splat:ident, $add:ident, $sub:ident, $max:ident, $min:ident,
     $multiply:ident, $multiply_pairs:ident, $add_wide:ident,
     $splat_wide:ident, $shift_left:ident, $count:ty, $multiply_rounding:ident,
     $nonzero:expr, $add_products:expr) => {
        pub(super) mod $module {
            use std::arch::x86_64::{$vector as Vector, *};
            use std::iter::zip;

            use bytemuck::{cast, cast_slice, cast_slice_mut};

            use crate::eval::kernels::{ACTIVATION_SHIFT, Block, Change, L2, QA, WIDTH_STEP};
            use crate::eval::layer_stack::LayerStack;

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
                            wide = add_products(wide, activation, weight);
                        }
                    }
                    *sum = total(wide);
                }
            }

            /// Adds to each sum the products of four activations and four weights.
            #[inline]
            #[target_feature(enable = $feature)]
            fn add_products(sums: Vector, activations: Vector, weights: Vector) -> Vector {
                $add_products(sums, activations, weights)
            }

            /// The sums of L2, or a group's weights for them.
            type Row = [Vector; 2 * L2 / LANES];

            #[inline]
            #[target_feature(enable = $feature)]
            fn add_group(sums: &mut Row, group: i32, weights: &Row) {
                for (sum, &weights) in zip(sums, weights) {
                    *sum = add_products(*sum, $splat_wide(group), weights);
                }
            }

            /// Adds up sums that were kept apart so that no product waited for the one before.
            #[inline]
            #[target_feature(enable = $feature)]
            fn gathered<const N: usize>(parts: [Row; N]) -> [i32; L2] {
                let mut all: Row = [$splat(0); _];
                for part in parts {
                    zip(&mut all, part).for_each(|(all, sum)| *all = $add_wide(*all, sum));
                }
                cast(all)
            }

            #[target_feature(enable = $feature)]
            pub(crate) fn affine(activations: &[Block], weights: &[Block]) -> [i32; L2] {
                let (groups, weights): (&[i32], &[Row]) =
                    (cast_slice(activations), cast_slice(weights));
                let [mut a, mut b, mut c, mut d]: [Row; 4] = [[$splat(0); _]; _];
                for (chunk, vectors) in cast_slice(activations).chunks(128 / LANES).enumerate() {
                    let mut mask = 0;
                    for (at, &vector) in vectors.iter().enumerate() {
                        mask |= $nonzero(vector) << (at * LANES / 2);
                    }
                    while mask != 0 {
                        let at = 64 * chunk + u64::trailing_zeros(mask) as usize;
                        mask &= mask - 1;
                        add_group(&mut a, groups[at], &weights[at]);
                        (a, b, c, d) = (b, c, d, a);
                    }
                }
                gathered([a, b, c, d])
            }

            #[target_feature(enable = $feature)]
            pub(crate) fn stack_output(views: [&[Block]; 2], stack: &LayerStack) -> f32 {
                const PARTS: usize = LANES / 4;
                let activation = |value| {
                    let clipped = $min($max(value, $splat(0)), $splat(QA as i16));
                    $multiply_rounding(
                        $shift_left::<{ 15 - ACTIVATION_SHIFT as $count }>(clipped),
                        clipped,
                    )
                };
                let mut sums: [Row; PARTS] = [[$splat(0); _]; _];
                let [first, second] = views.map(tiles);
                let weights = stack.l1_weights.as_chunks::<{ WIDTH_STEP / 2 }>().0;
                for ((first, second), weights) in zip(first, second).zip(weights) {
                    // Side by side, the views need no shuffle to become bytes.
                    let mut pairs: Tile = *first;
                    for (pair, &second) in zip(&mut pairs, second) {
                        *pair = $add(activation(*pair), $shift_left::<8>(activation(second)));
                    }
                    // Spreading a group from memory is free, and from a register it is not.
                    let groups: &[[i32; PARTS]] = cast_slice(std::hint::black_box(&pairs));
                    for (groups, rows) in zip(groups, cast_slice::<_, [Row; PARTS]>(weights)) {
                        for part in 0..PARTS {
                            add_group(&mut sums[part], groups[part], &rows[part]);
                        }
                    }
                }
                stack.output(gathered(sums))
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
    _mm256_mullo_epi16, _mm256_madd_epi16, _mm256_add_epi32,
    _mm256_set1_epi32, _mm256_slli_epi16, i32, _mm256_mulhrs_epi16,
    |groups| _mm256_movemask_ps(cast(_mm256_cmpgt_epi32(groups, _mm256_setzero_si256()))) as u64,
    |sums, a, w| {
        _mm256_add_epi32(sums, _mm256_madd_epi16(_mm256_maddubs_epi16(a, w), _mm256_set1_epi16(1)))
    }
}

macro_rules! wide_kernels {
    ($module:ident, $feature:literal, $add_products:expr) => {
        kernels! {
            $module, $feature, __m512i,
            _mm512_set1_epi16, _mm512_add_epi16, _mm512_sub_epi16, _mm512_max_epi16,
            _mm512_min_epi16, _mm512_mullo_epi16, _mm512_madd_epi16, _mm512_add_epi32,
            _mm512_set1_epi32, _mm512_slli_epi16, u32, _mm512_mulhrs_epi16,
            |groups| u64::from(_mm512_test_epi32_mask(groups, groups)), $add_products
        }
    };
}

wide_kernels!(avx512, "avx512bw", |sums, a, w| {
    _mm512_add_epi32(sums, _mm512_madd_epi16(_mm512_maddubs_epi16(a, w), _mm512_set1_epi16(1)))
});
wide_kernels!(avx512_vnni, "avx512bw,avx512vnni", _mm512_dpbusd_epi32);
