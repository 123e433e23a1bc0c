//! The one product that the compiler does not vectorise well by itself.

use super::network::Vector;

/// The product of a rectified vector and some weights.
#[inline(always)]
pub fn rectified_product(vector: &Vector, weights: &Vector) -> i32 {
    let terms = vector.0.iter().zip(weights.0);
    terms.fold(0, |total, (&a, b)| total.wrapping_add(i32::from(a.max(0)) * i32::from(b)))
}

/// As [`rectified_product`].
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
pub fn rectified_product_avx2(vector: &Vector, weights: &Vector) -> i32 {
    use std::arch::x86_64::*;
    let [vector, weights] = [vector, weights].map(|of| bytemuck::cast::<_, [__m256i; 4]>(of.0));
    let zero = _mm256_setzero_si256();
    let mut total = zero;
    for (part, weights) in vector.into_iter().zip(weights) {
        total = _mm256_add_epi32(total, _mm256_madd_epi16(_mm256_max_epi16(part, zero), weights));
    }
    let four = _mm_add_epi32(_mm256_castsi256_si128(total), _mm256_extracti128_si256::<1>(total));
    let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
    _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two)))
}
