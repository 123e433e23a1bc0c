//! The net in plain Rust, for any processor.

use super::features::Features;
use super::net::{HIDDEN_MAX, HIDDEN_ONE, HIDDEN_SHIFT, INPUT_ONE, Net, PRODUCT_SHIFT, PRODUCTS};
use super::{Accumulator, total};
use crate::board::Board;

pub fn evaluate(net: &Net, accumulator: &mut Accumulator, board: &Board) -> i32 {
    let features = Features::of(board);
    for (row, added) in accumulator.changes(net, &features) {
        let sign = if added { 1 } else { -1 };
        for (sum, weight) in accumulator.sums.0.iter_mut().zip(&row.0) {
            *sum = sum.wrapping_add(weight.wrapping_mul(sign));
        }
    }
    let clipped = |nth: usize| i32::from(accumulator.sums.0[nth].clamp(0, INPUT_ONE));
    let products: [i32; PRODUCTS] =
        std::array::from_fn(|nth| (clipped(nth) * clipped(PRODUCTS + nth)) >> PRODUCT_SHIFT);

    let head = &net.heads[features.phase];
    let mut hidden = head.hidden_bias.map(|bias| i32::from(bias) << HIDDEN_SHIFT);
    for (&[a, b], weights) in products.as_chunks().0.iter().zip(&head.hidden) {
        for (sum, &[for_a, for_b]) in hidden.iter_mut().zip(weights) {
            *sum = sum.wrapping_add(a * i32::from(for_a) + b * i32::from(for_b));
        }
    }
    let mut output = i32::from(head.output_bias) * i32::from(HIDDEN_ONE);
    for (sum, &weight) in hidden.iter().zip(&head.output) {
        let unit = (sum >> HIDDEN_SHIFT).clamp(0, HIDDEN_MAX.into());
        output = output.wrapping_add(unit * i32::from(weight));
    }
    total(output, &features)
}
