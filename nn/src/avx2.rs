//! The kernels for AVX2.

use std::arch::x86_64::*;

use bytemuck::{Pod, cast};

use super::{
    DENSE_BITS, Dense, GATE_MAX, GATE_SHIFT, Input, Net, OUTPUTS, Sums, VALUE_SHIFT, logistic,
};

/// How many registers of sums are carried through a loop.
const TILE: usize = 8;
/// A layer with more inputs than this is quicker for skipping the ones that are zero.
const SPARSE_ABOVE: usize = 64;

/// The `index`-th 32 bytes of `numbers`.
#[inline(always)]
fn load<T: Pod>(numbers: &[T], index: usize) -> __m256i {
    cast(bytemuck::cast_slice::<T, u8>(numbers).as_chunks::<32>().0[index])
}

#[inline(always)]
fn store<T: Pod>(numbers: &mut [T], index: usize, vector: __m256i) {
    bytemuck::cast_slice_mut::<T, u8>(numbers).as_chunks_mut::<32>().0[index] = cast(vector);
}

#[target_feature(enable = "avx2")]
pub fn call<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[inline]
#[target_feature(enable = "avx2")]
pub fn add<const G: usize>(rows: &[Sums<G>], base: &Sums<G>, inputs: &[Input]) -> Sums<G> {
    let mut sums = Sums([[0; G]; 2]);
    let vectors = 2 * G / 16;
    let width = vectors.min(TILE);
    for start in (0..vectors / width).map(|tile| tile * width) {
        let mut tile = [_mm256_setzero_si256(); TILE];
        for (i, sum) in tile[..width].iter_mut().enumerate() {
            *sum = load(&base.0.as_flattened()[16 * start..], i);
        }
        for input in inputs {
            let row = &rows[usize::from(input.row)].0.as_flattened()[16 * start..][..16 * width];
            let value = _mm256_set1_epi16(input.value);
            for (i, sum) in tile[..width].iter_mut().enumerate() {
                *sum = _mm256_add_epi16(*sum, _mm256_mulhrs_epi16(load(row, i), value));
            }
        }
        for (i, &sum) in tile[..width].iter().enumerate() {
            store(sums.0.as_flattened_mut(), start + i, sum);
        }
    }
    sums
}

#[inline]
#[target_feature(enable = "avx2")]
fn gate<const G: usize>(Sums([gates, values]): &Sums<G>) -> [i16; G] {
    let clip = |x, least| {
        _mm256_min_epi16(_mm256_max_epi16(x, _mm256_set1_epi16(least)), _mm256_set1_epi16(GATE_MAX))
    };
    let mut outputs = [0; G];
    for i in 0..G / 16 {
        let gate = _mm256_slli_epi16::<GATE_SHIFT>(clip(load(gates, i), 0));
        let value = _mm256_slli_epi16::<VALUE_SHIFT>(clip(load(values, i), -GATE_MAX));
        store(&mut outputs, i, _mm256_mulhrs_epi16(gate, value));
    }
    outputs
}

/// A bit for each of 64 pairs of inputs, set unless both are zero.
#[inline]
#[target_feature(enable = "avx2")]
fn live_pairs(inputs: &[i16; 128]) -> u64 {
    let mut zeros = 0;
    for i in 0..8 {
        let equal = _mm256_cmpeq_epi32(load(inputs, i), _mm256_setzero_si256());
        zeros |= (_mm256_movemask_ps(_mm256_castsi256_ps(equal)) as u64) << (8 * i);
    }
    !zeros
}

#[inline]
#[target_feature(enable = "avx2")]
fn dense<const M: usize, const N: usize>(layer: &Dense<N>, inputs: &[i16; M]) -> [i32; N] {
    let rows = &layer.rows[..M / 2];
    let pairs = inputs.as_chunks::<2>().0;
    let mut sums = layer.bias;
    let mut add_pair = |pair: usize| {
        let both = _mm256_set1_epi32(cast(pairs[pair]));
        for i in 0..N / 8 {
            let product = _mm256_madd_epi16(load(&rows[pair].0, i), both);
            let sum = _mm256_add_epi32(load(&sums, i), product);
            store(&mut sums, i, sum);
        }
    };
    if M > SPARSE_ABOVE {
        for (block, inputs) in inputs.as_chunks().0.iter().enumerate() {
            let mut live = live_pairs(inputs);
            while live != 0 {
                add_pair(64 * block + live.trailing_zeros() as usize);
                live &= live - 1;
            }
        }
    } else {
        (0..M / 2).for_each(add_pair);
    }
    sums
}

#[inline]
#[target_feature(enable = "avx2")]
fn rectify<const N: usize>(sums: [i32; N]) -> [i16; N] {
    let mut outputs = [0; N];
    for i in 0..N / 16 {
        let low = _mm256_srai_epi32::<DENSE_BITS>(load(&sums, 2 * i));
        let high = _mm256_srai_epi32::<DENSE_BITS>(load(&sums, 2 * i + 1));
        // Packing works on each half of a register, so the middle quarters change places.
        let packed = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi32(low, high));
        store(&mut outputs, i, _mm256_max_epi16(packed, _mm256_setzero_si256()));
    }
    outputs
}

#[target_feature(enable = "avx2")]
pub fn run<const G: usize, const A: usize, const B: usize>(
    net: &Net<G, A, B>,
    base: &Sums<G>,
    inputs: &[Input],
) -> [f32; OUTPUTS] {
    let first = gate(&add(&net.rows, base, inputs));
    let second = rectify(dense(&net.second, &first));
    let third = rectify(dense(&net.third, &second));
    let mut outputs = [0.0; OUTPUTS];
    for (output, sum) in outputs.iter_mut().zip(dense(&net.last, &third)) {
        *output = logistic(sum);
    }
    outputs
}
