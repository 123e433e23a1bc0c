//! The net with AVX2. It gives exactly what [`super::portable`] gives.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_mut, cast_ref};

use super::features::Features;
use super::net::{
    HIDDEN_MAX, HIDDEN_ONE, HIDDEN_SHIFT, Head, INPUT_ONE, Net, PRODUCT_SHIFT, PRODUCTS, WIDTH,
};
use super::{Accumulator, total};
use crate::board::Board;

const LANES: usize = 16;
type Sums = [__m256i; WIDTH / LANES];

pub fn is_available() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub fn evaluate(net: &Net, accumulator: &mut Accumulator, board: &Board) -> i32 {
    let features = Features::of(board);
    let mut sums: Sums = cast(accumulator.sums);
    for (row, added) in accumulator.changes(net, &features) {
        let sign = _mm256_set1_epi16(if added { 1 } else { -1 });
        for (sum, &weights) in sums.iter_mut().zip(cast_ref::<_, Sums>(row)) {
            *sum = _mm256_add_epi16(*sum, _mm256_sign_epi16(weights, sign));
        }
    }
    *cast_mut(&mut accumulator.sums) = sums;
    total(output(&net.heads[features.phase], &sums), &features)
}

#[inline]
#[target_feature(enable = "avx2")]
fn output(head: &Head, sums: &Sums) -> i32 {
    let zero = _mm256_setzero_si256();
    let clip =
        |values, max| _mm256_min_epi16(_mm256_max_epi16(values, zero), _mm256_set1_epi16(max));
    let mut products = [zero; PRODUCTS / LANES];
    for (nth, product) in products.iter_mut().enumerate() {
        // The multiplication keeps its high 16 bits, so the factors are first shifted up.
        let a = _mm256_slli_epi16::<{ 16 - PRODUCT_SHIFT - 3 }>(clip(sums[nth], INPUT_ONE));
        let b = _mm256_slli_epi16::<3>(clip(sums[nth + PRODUCTS / LANES], INPUT_ONE));
        *product = _mm256_mulhi_epi16(a, b);
    }
    // Broadcasts from memory are free, whereas the compiler would shuffle registers.
    let pairs: &[i32; PRODUCTS / 2] = std::hint::black_box(cast_ref(&products));
    let weights: &[[__m256i; 2]; PRODUCTS / 2] = cast_ref(&head.hidden);
    let (mut low, mut high) = (zero, zero);
    for (&pair, weights) in pairs.iter().zip(weights) {
        let pair = _mm256_set1_epi32(pair);
        low = _mm256_add_epi32(low, _mm256_madd_epi16(pair, weights[0]));
        high = _mm256_add_epi32(high, _mm256_madd_epi16(pair, weights[1]));
    }
    let [low_bias, high_bias]: [__m128i; 2] = cast(head.hidden_bias);
    let biased = |sums, bias| {
        _mm256_add_epi32(_mm256_srai_epi32::<HIDDEN_SHIFT>(sums), _mm256_cvtepi16_epi32(bias))
    };
    // Packing interleaves the two vectors' halves, which the permutation undoes.
    let packed = _mm256_packs_epi32(biased(low, low_bias), biased(high, high_bias));
    let units = clip(_mm256_permute4x64_epi64::<0b11_01_10_00>(packed), HIDDEN_MAX);
    let terms: [i32; 8] = cast(_mm256_madd_epi16(units, cast(head.output)));
    terms.into_iter().fold(i32::from(head.output_bias) * i32::from(HIDDEN_ONE), i32::wrapping_add)
}
