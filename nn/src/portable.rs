//! The kernels in plain Rust. They define what the SIMD ones must compute.

use std::array::from_fn;

use super::{
    DENSE_BITS, Dense, GATE_MAX, GATE_SHIFT, Input, Net, OUTPUTS, Sums, VALUE_SHIFT, logistic,
};

/// The product of two fractions with 15 binary places, rounded.
#[inline]
fn multiply(a: i16, b: i16) -> i16 {
    ((i32::from(a) * i32::from(b) + (1 << 14)) >> 15) as i16
}

pub fn add<const G: usize>(rows: &[Sums<G>], base: &Sums<G>, inputs: &[Input]) -> Sums<G> {
    let mut sums = *base;
    for input in inputs {
        let row = rows[usize::from(input.row)].0.as_flattened();
        for (sum, &weight) in sums.0.as_flattened_mut().iter_mut().zip(row) {
            *sum = sum.wrapping_add(multiply(weight, input.value));
        }
    }
    sums
}

fn gate<const G: usize>(Sums([gates, values]): &Sums<G>) -> [i16; G] {
    from_fn(|i| {
        let (gate, value) = (gates[i].clamp(0, GATE_MAX), values[i].clamp(-GATE_MAX, GATE_MAX));
        multiply(gate << GATE_SHIFT, value << VALUE_SHIFT)
    })
}

fn dense<const N: usize>(layer: &Dense<N>, inputs: &[i16]) -> [i32; N] {
    let mut sums = layer.bias;
    for (row, pair) in layer.rows.iter().zip(inputs.as_chunks::<2>().0) {
        if *pair != [0, 0] {
            for (sum, weights) in sums.iter_mut().zip(row.0) {
                let [a, b] = from_fn(|i| i32::from(weights[i]) * i32::from(pair[i]));
                *sum = sum.wrapping_add(a).wrapping_add(b);
            }
        }
    }
    sums
}

fn rectify<const N: usize>(sums: [i32; N]) -> [i16; N] {
    sums.map(|sum| (sum >> DENSE_BITS).clamp(0, i16::MAX.into()) as i16)
}

pub fn run<const G: usize, const A: usize, const B: usize>(
    net: &Net<G, A, B>,
    base: &Sums<G>,
    inputs: &[Input],
) -> [f32; OUTPUTS] {
    let first = gate(&add(&net.rows, base, inputs));
    let second = rectify(dense(&net.second, &first));
    let third = rectify(dense(&net.third, &second));
    dense(&net.last, &third).map(logistic)
}
